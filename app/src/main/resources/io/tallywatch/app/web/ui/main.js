import { get, token } from "./api.js";
import { costs } from "./costs.js";
import { failure, field, fill, h, keepingFocus, message, sentence } from "./dom.js";
import { explore } from "./explore.js";
import { now } from "./now.js";
import { reference } from "./reference.js";
import { current, go, link } from "./route.js";

const PAGES = { now: ["Now", now], explore: ["Explore", explore], costs: ["Costs", costs], api: ["API", reference] };
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const page = document.getElementById("page");

let session;
let shown;
let leave = new AbortController();

function header(chosen) {
  const dark = (current().state.theme ?? (prefersDark.matches ? "dark" : "light")) === "dark";
  const names = Object.keys(PAGES).filter((name) => session && (name !== "explore" || session.watch));
  fill(
    document.getElementById("top"),
    h("a.brand", { href: link("now") }, h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), "tallywatch"),
    h(
      "nav",
      { "aria-label": "Pages" },
      names.map((name) =>
        h("a", { id: `to-${name}`, href: link(name), "aria-current": name === chosen && "page" }, PAGES[name][0]),
      ),
    ),
    h(
      ".row.push",
      session?.project && h("span.soft", `Project ${session.project}`),
      token.get() && h("button", { onclick: () => enter(null) }, "Sign out"),
      h(
        "button",
        { id: "theme", onclick: () => go({ theme: dark ? "light" : "dark" }) },
        dark ? "Light theme" : "Dark theme",
      ),
    ),
  );
}

function signIn(refusal) {
  const keystone = refusal.challenge.startsWith("Keystone");
  const input = h("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~][ -~]*",
    size: 40,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    enter(input.value.trim());
  };
  queueMicrotask(() => input.focus());
  return h(
    "form.card.message.stack",
    { onsubmit },
    h("h1", "Sign in"),
    h(
      "p.soft",
      keystone
        ? ["Paste a Keystone token, such as from ", h("code", "openstack token issue -f value -c id"), "."]
        : ["Paste the service's ", h("code", "server.access_token"), "."],
    ),
    token.get() && h("p.bad", { role: "alert" }, keystone ? sentence(refusal.message) : "That is not the token."),
    h(".row.fields", field("Token", input), h("button.primary", "Sign in")),
  );
}

function enter(secret) {
  token.set(secret);
  session = undefined;
  render();
}

async function render() {
  leave.abort();
  leave = new AbortController();
  const { signal } = leave;
  document.documentElement.dataset.theme = current().state.theme ?? "";
  try {
    session ??= await get("api/v1/session");
  } catch (error) {
    header();
    fill(page, error.status === 401 ? signIn(error) : failure(error, render));
    return;
  }
  if (location.hash.length < 3 && session.default_state.length > 2) {
    history.replaceState(null, "", session.default_state);
  }
  const { page: named, state } = current();
  const name = named || "now";
  const [title, view] = Object.hasOwn(PAGES, name)
    ? PAGES[name]
    : ["Not found", () => message("There is no such page", h("a", { href: link("now") }, "Go to Now"))];
  document.title = `${title} · tallywatch`;
  keepingFocus(() => {
    header(name);
    fill(page, view(state, session, signal));
  });
  if (shown && (shown !== name || document.activeElement === document.body)) {
    page.focus({ preventScroll: true });
  }
  shown = name;
}

addEventListener("hashchange", render);
prefersDark.addEventListener("change", render);
render();
