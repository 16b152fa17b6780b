package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.app.cloudkitty.EndToEnd;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Shared;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HorizonIT {
  @TempDir Path folder;

  @Test
  void eachCallOfTheDashboardWorks() throws Exception {
    Path script = Shared.projectRoot().resolve("app/src/test/resources/horizon_calls.py");
    try (EndToEnd scene = new EndToEnd();
        Program service =
            Program.start(
                folder,
                "--listen",
                "127.0.0.1:0",
                scene.conf(
                    folder,
                    "[orchestrator]\nmax_workers = 0\n[tallywatch]\nundated_mappings = true\n"));
        CloudKittyShell shell = new CloudKittyShell(folder, service.url(), 1)) {
      EndToEnd.createRules(new ApiClient(service.url()));

      assertThat(shell.run("run_pyscript " + script)).containsExactly("all calls work");
    }
  }
}
