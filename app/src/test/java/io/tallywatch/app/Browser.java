package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Chromium, with no window. */
final class Browser implements AutoCloseable {
  private static final Path SHOTS = Shared.projectRoot().resolve("app/target/screenshots");

  final ChromeDriver driver;

  Browser() {
    ChromeOptions options = new ChromeOptions().setBinary(Program.find("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--window-size=1280,1100",
        "--lang=en-US");
    options.addArguments(
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Program.find("chromedriver").toFile())
                .build(),
            options);
  }

  /** Loads the page afresh, even if only the fragment differs. */
  void open(String url) {
    driver.get("about:blank");
    driver.get(url);
  }

  /** Waits until the page has loaded all its parts, and shows all these words. */
  void shows(String... words) {
    Eventually.holds(
        () ->
            assertThat(driver.findElement(By.tagName("body")).getText())
                .contains(words)
                .doesNotContain("Loading…"));
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  WebElement one(String selector) {
    Eventually.holds(() -> assertThat(all(selector)).as(selector).isNotEmpty());
    return all(selector).get(0);
  }

  void follow(String link) {
    Eventually.holds(() -> driver.findElement(By.linkText(link)).click());
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Presses Tab until the element with this id has the focus. */
  void tabTo(String id) {
    one("#" + id);
    for (int presses = 0;
        !id.equals(driver.switchTo().activeElement().getDomAttribute("id"));
        presses++) {
      assertThat(presses).as("presses of Tab to reach " + id).isLessThan(60);
      press(Keys.TAB);
    }
  }

  /** What the console has logged since the last call: script errors and blocked requests. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(Object::toString)
        .toList();
  }

  /** Leaves a picture for people to look at. */
  void shoot(String name) throws IOException {
    Files.write(
        Files.createDirectories(SHOTS).resolve(name + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
