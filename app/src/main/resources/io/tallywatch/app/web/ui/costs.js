import { anomalies } from "./cost-anomalies.js";
import { budgets } from "./cost-budgets.js";
import { change } from "./cost-change.js";
import { checks } from "./cost-checks.js";
import { spend } from "./cost-spend.js";
import { whatIf } from "./cost-what-if.js";
import { field, h, message, pager, select } from "./dom.js";
import { changed, go } from "./route.js";

const PAGE = 50;
const VIEWS = {
  spend: ["Spend", spend],
  anomalies: ["Anomalies", anomalies],
  change: ["Why it moved", change],
  budgets: ["Budgets", budgets],
  checks: ["Checks", checks],
  "what-if": ["What if", whatIf],
};

/** Each value is the range's from and to. A number of days counts back from today's start. */
const RANGES = [
  ["yesterday ", "Since yesterday"],
  ["6d ", "Last 7 days"],
  [" ", "Last 14 days"],
  ["29d ", "Last 30 days"],
  ["this-month ", "This month"],
  ["last-month this-month", "Last month"],
  ["364d ", "Last year"],
];

export function costs(state, session) {
  if (!session.costs) {
    return session.costs_elsewhere
      ? message(
          "Costs are on the rating API's port",
          "Open this page there: it is the port that [api] names in cloudkitty.conf.",
        )
      : message("This service has no bills to show", [
          "Add a ",
          h("code", "rating"),
          " section to its config, or open the service that has the rating API.",
        ]);
  }
  const chosen = Object.hasOwn(VIEWS, state.view) ? state.view : "spend";
  const offset = Number(state.offset) || 0;
  const context = {
    state,
    zone: session.zone,
    question: { from: state.from, to: state.to, scope: state.scope, offset, limit: PAGE },
    pages: (count) => pager(offset, PAGE, count, (to) => go({ offset: to })),
  };
  const tab = ([view, [title]]) =>
    h(
      "a",
      {
        id: `view-${view}`,
        href: changed({ view, type: null, offset: null }),
        "aria-current": view === chosen && "page",
      },
      title,
    );
  return h(
    ".stack",
    h(".row.fields", heading(state), h(".row.fields.push", range(state))),
    h("nav", { "aria-label": "Views" }, Object.entries(VIEWS).map(tab)),
    VIEWS[chosen][1](context),
  );
}

function heading({ scope, type }) {
  const steps = [["Costs", { scope: null, type: null }], scope && [scope, { type: null }], type && [type]].filter(
    Boolean,
  );
  return h(
    "h1",
    steps.map(([text, up], i) =>
      i < steps.length - 1 ? [h("a", { href: changed({ ...up, offset: null }) }, text), h("span.soft", " / ")] : text,
    ),
  );
}

function range({ from = "", to = "" }) {
  const known = RANGES.some(([value]) => value === `${from} ${to}`);
  const onchange = ({ target: { value } }) => {
    const [begin, end] = value === "dates" ? [new Date().toISOString().replace(/\d\dT.*/, "01"), ""] : value.split(" ");
    go({ from: begin, to: end, offset: null });
  };
  const date = (name, value) => h("input", { id: name, name, type: "date", value });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ ...Object.fromEntries(new FormData(event.target)), offset: null });
  };
  return [
    select(
      { id: "range", "aria-label": "Range", onchange },
      [...RANGES, ["dates", "Other dates"]],
      known ? `${from} ${to}` : "dates",
    ),
    !known &&
      h(
        "form.row.fields",
        { onsubmit },
        field("From", date("from", from)),
        field("Up to, without", date("to", to)),
        h("button", "Show"),
      ),
  ];
}
