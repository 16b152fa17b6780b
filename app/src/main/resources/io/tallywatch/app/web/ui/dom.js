// Elements are built here alone, and every string becomes a text node, so no label can be markup.

export function h(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(Infinity)) {
    if (part?.constructor === Object) {
      Object.entries(part).forEach(([name, value]) => set(element, name, value));
    } else if (part != null && part !== false) {
      element.append(part);
    }
  }
  return element;
}

function set(element, name, value) {
  if (name === "style") {
    Object.assign(element.style, value);
  } else if (name.startsWith("on")) {
    element.addEventListener(name.slice(2), value);
  } else if (value != null && value !== false) {
    element.setAttribute(name, value === true ? "" : value);
  }
}

export function fill(element, ...parts) {
  element.replaceChildren(...h("", parts).childNodes);
  return element;
}

export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);

export const notice = (text) => !!text && h("p.notice", { role: "status" }, sentence(text));

export const message = (title, ...text) =>
  h(
    ".card.message.stack.tight",
    h("h2", title),
    text.map((one) => h(".soft", one)),
  );

export const tile = (name, figure, note, tone = "") =>
  h(".card", h(".soft", name), h(`.figure.${tone}`, figure), h(".soft", note));

export const sentence = (text) =>
  text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/([^.?])$/, "$1.");

/** Leaves out the labels whose value is `known`, such as the scope that a page is about. */
export function labels(all, known) {
  const shown = Object.entries(all).filter(([, value]) => value !== known);
  const pair = ([name, value]) => h("span.label", name !== "__name__" && h("span.soft", `${name} `), value);
  return h("span.labels", shown.map(pair));
}

export function failure(error, retry) {
  return h(
    ".card.message.error.stack.tight",
    { role: "alert" },
    h("h2", "That did not work"),
    h(".soft", sentence(error.message)),
    retry && h("", h("button", { onclick: retry }, "Try again")),
  );
}

/** A part of a page that waits for data. Its `reload` keeps what it shows until there is more. */
export function loaded(load, show) {
  const box = h(".stack", h(".loading", { role: "status" }, "Loading…"));
  let latest = 0;
  box.reload = async () => {
    const mine = ++latest;
    box.setAttribute("aria-busy", "true");
    let content;
    try {
      content = show(await load());
    } catch (error) {
      content = failure(error, box.reload);
    }
    if (mine === latest) {
      keepingFocus(() => fill(box, content));
      box.removeAttribute("aria-busy");
    }
  };
  box.reload();
  return box;
}

export function keepingFocus(change) {
  const { id, href } = document.activeElement ?? {};
  change();
  if (document.activeElement === document.body) {
    const again = id ? document.getElementById(id) : href && [...document.links].find((link) => link.href === href);
    again?.focus({ preventScroll: true });
  }
}

/** Each column is [title, cell of a row, class]. */
export function table(columns, rows, total) {
  const line = (row) =>
    h(
      "tr",
      columns.map(([, cell, kind = ""]) => h(`td.${kind}`, cell(row))),
    );
  const head = columns.map(([title, , kind = ""]) => h(`th.${kind}`, { scope: "col" }, title));
  return h(
    ".card.flush",
    h("table", h("thead", h("tr", head)), h("tbody", rows.map(line)), total && h("tfoot", line(total))),
  );
}

export const field = (title, control) => h("label", title, control);

/** Options are [value, text]. A value that is none of them is added, so a URL can hold any. */
export function select(attributes, options, chosen) {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return h(
    "select",
    attributes,
    all.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

export function pager(offset, size, count, turn) {
  const button = (id, text, to, disabled) => h("button", { id, disabled, onclick: () => turn(to) }, text);
  return (
    (count > size || offset > 0) &&
    h(
      ".row",
      h(
        "span.soft",
        `${Math.min(count, offset + 1)} to ${Math.min(count, offset + size)} of ${count.toLocaleString()}`,
      ),
      button("previous", "Previous", Math.max(0, offset - size), offset === 0),
      button("next", "Next", offset + size, offset + size >= count),
    )
  );
}
