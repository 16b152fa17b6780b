import { get } from "./api.js";
import { field, h, labels, loaded, select } from "./dom.js";
import * as format from "./format.js";
import { changed, go } from "./route.js";

const RANGES = [
  ["1h", "Last hour"],
  ["6h", "Last 6 hours"],
  ["1d", "Last day"],
  ["3d", "Last 3 days"],
  ["7d", "Last week"],
  ["30d", "Last 30 days"],
];

/** What any model takes, beside its own keys. */
const COMMON = {
  detection_direction: { enum: ["both", "above_expected", "below_expected"], default: "both" },
  min_dev_from_expected: { default: 0 },
  min_rel_dev_from_expected: { default: 0 },
  data_range: { default: "[low, high]" },
  tz: { default: "UTC" },
};

function parsed(text, fallback) {
  try {
    return JSON.parse(text) ?? fallback;
  } catch {
    return fallback;
  }
}

export function exploreForm(state, models, datasources, again) {
  let spec = parsed(state.model, {});
  const query = h(
    "textarea.code",
    {
      id: "query",
      name: "query",
      rows: 2,
      required: true,
      spellcheck: "false",
      placeholder: "sum by (job) (rate(http_requests_total[5m]))",
    },
    state.query,
  );
  const model = select(
    { id: "model" },
    models.map((name) => [name, name]),
    spec.class ?? "adaptive",
  );
  const keys = loaded(
    () => get("api/v1/model/schema", { model_class: model.value }),
    ({ properties }) =>
      h(
        ".keys",
        Object.entries({ ...spec, ...properties, ...COMMON }).map(
          ([key, shape]) => key !== "class" && keyField(key, shape ?? {}, spec),
        ),
      ),
  );
  model.addEventListener("change", () => {
    spec = Object.fromEntries(Object.entries(spec).filter(([key]) => key in COMMON));
    keys.reload();
  });
  const zoomed = state.start
    ? [["", `${format.moment(state.start * 1000)} to ${format.moment(state.end * 1000)}`]]
    : [];
  const text = (name) => h("input.short", { id: name, name, value: state[name], required: true });
  const tenants = datasources.flatMap((one) => one.tenants);

  function onsubmit(event) {
    event.preventDefault();
    const typed = Object.fromEntries(new FormData(form));
    const moved = typed.query !== state.query && { match: null, alias: null };
    const next = {
      ...typed,
      ...moved,
      ...(typed.range && { start: null, end: null }),
      model: JSON.stringify({ ...spec, class: model.value }),
      offset: null,
    };
    return changed(next) === location.hash ? again() : go(next);
  }

  query.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  const form = h(
    "form.card.stack",
    { onsubmit },
    field("Query", query),
    state.match &&
      h(
        ".row",
        h("span.soft", "Only series with"),
        labels(parsed(state.match, {})),
        h("a", { href: changed({ match: null }) }, "Show all"),
      ),
    h(
      ".row.fields",
      datasources.length > 1 &&
        field(
          "Datasource",
          select(
            { name: "datasource" },
            datasources.map(({ url }) => [url, url]),
            state.datasource ?? datasources[0].url,
          ),
        ),
      (tenants.length > 1 || tenants.includes("multitenant")) &&
        field("Tenant", h("input.short", { name: "tenant", value: state.tenant, placeholder: tenants[0] })),
      field("Model", model),
      field("Range", select({ id: "range", name: "range" }, [...zoomed, ...RANGES], state.start ? "" : state.range)),
      field("Step", text("step")),
      field("Fit window", text("fit_window")),
      field("Fit every", text("fit_every")),
      h("button.primary.push", { id: "run" }, "Run"),
    ),
    h("details", { open: Object.keys(spec).length > 1 }, h("summary", "Model settings"), keys),
  );
  return form;
}

/** An empty field leaves the key to its default. Lists and maps are typed as JSON. */
function keyField(key, shape, spec) {
  const oninput = ({ target: { value } }) => {
    spec[key] = value.trim() === "" ? undefined : parsed(value, value.trim());
  };
  const value = typeof spec[key] === "object" ? JSON.stringify(spec[key]) : String(spec[key] ?? "");
  const choices = shape.enum ?? (shape.type === "boolean" ? ["true", "false"] : null);
  const id = `key-${key}`;
  return field(
    key,
    choices
      ? select({ id, oninput }, [["", `${shape.default} (default)`], ...choices.map((one) => [one, one])], value)
      : h("input", { id, oninput, value, size: 14, placeholder: shape.type === "object" ? "{JSON}" : shape.default }),
  );
}
