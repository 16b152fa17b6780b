import { get } from "./api.js";
import { scoredChart } from "./charts.js";
import { badge, field, fill, h, labels, loaded, message, pager, select } from "./dom.js";
import * as format from "./format.js";
import { go, note } from "./route.js";

const PAGE = 6;
const SORTS = [
  ["anomalies", "Most anomalies"],
  ["peak", "Highest score"],
  ["labels", "Labels"],
];

/** The server ranks, pages and thins, so a change of view asks it again and scores nothing. */
export function results(path, question, again) {
  const state = {
    sort: "anomalies",
    ...question,
    threshold: Math.min(10, Math.round(10 * (question.threshold ?? 1)) / 10),
    offset: Number(question.offset) || 0,
  };
  const summary = h("p.soft", { id: "summary", role: "status" });
  const shown = h("b", state.threshold.toFixed(1));
  const exported = h(".stack");
  const list = loaded(
    () =>
      get(path, {
        offset: state.offset,
        limit: PAGE,
        sort: state.sort,
        search: state.search,
        threshold: state.threshold,
      }).catch((error) => (error.status === 404 ? again() : Promise.reject(error))),
    ({ result_data: { data, stats } }) => {
      fill(
        summary,
        `${format.count(stats.anomalies, "anomalous point")} in ${stats.anomalous_series.toLocaleString()} of ${format.count(stats.series, "series", "series")}; ${format.count(stats.points, "point")} scored. Drag across a chart to zoom.`,
      );
      if (data.total === 0) {
        return stats.series
          ? message("No series has that text in its labels")
          : message("The query returned no data", "Check its names and labels, or choose a longer range.");
      }
      return [
        data.series.map((series) => card(series, stats.threshold)),
        pager(state.offset, PAGE, data.total, (offset) => view({ offset })),
      ];
    },
  );

  function view(changes) {
    note({ offset: null, ...changes });
    Object.assign(state, { offset: 0 }, changes);
    fill(shown, Number(state.threshold).toFixed(1));
    fill(exported, state.export && exports(state));
    if (!("export" in changes)) {
      list.reload();
    }
  }

  fill(exported, state.export && exports(state));
  return [
    h(
      ".row.fields",
      field(
        h("span", "Threshold ", shown),
        h("input", {
          id: "threshold",
          type: "range",
          min: 0.1,
          max: 10,
          step: 0.1,
          value: state.threshold,
          oninput: (event) => view({ threshold: event.target.value }),
        }),
      ),
      field(
        "Sort by",
        select({ id: "sort", onchange: (event) => view({ sort: event.target.value }) }, SORTS, state.sort),
      ),
      field(
        "Filter",
        h("input", {
          id: "search",
          type: "search",
          placeholder: "Any label",
          value: state.search,
          oninput: (event) => view({ search: event.target.value }),
        }),
      ),
      h(
        "button.push",
        { id: "export", onclick: () => view({ export: state.export ? null : 1, offset: state.offset }) },
        "Export config and alert",
      ),
    ),
    exported,
    summary,
    list,
  ];
}

function card(series, threshold) {
  const onzoom = (start, end) => go({ start: Math.floor(start), end: Math.ceil(end) });
  return h(
    "article.card.stack.tight",
    h(
      ".row",
      h("h3", Object.keys(series.labels).length ? labels(series.labels) : "The query's one series"),
      h(
        "span.soft.push",
        `${series.thinned ? `Thinned to the extremes of each ${format.duration(series.resolution_seconds)} · ` : ""}Highest score ${format.number(series.peak)}`,
      ),
      badge(format.count(series.anomalies, "anomaly", "anomalies"), series.anomalies ? "bad" : ""),
    ),
    scoredChart(series, threshold, onzoom),
  );
}

function exports({ query, step, alias, fit_window, fit_every, model, datasource, tenant, threshold }) {
  const files = () =>
    Promise.all([
      get("api/vmanomaly/config.yaml", {
        query,
        step,
        alias,
        fit_window,
        fit_every,
        model_spec: model,
        datasource_url: datasource,
        tenant_id: tenant,
      }),
      get("api/vmanomaly/example-alert-rule.yaml", { query, step, alias, anomaly_threshold: threshold }),
    ]);
  const file = (id, name, text) =>
    h(
      ".card.stack.tight",
      h(
        ".row",
        h("h3", name),
        h("a.push", { href: `data:application/yaml,${encodeURIComponent(text)}`, download: name }, "Download"),
      ),
      h("pre", { id }, text),
    );
  return loaded(files, ([config, rule]) =>
    h(".grid", file("config", "tallywatch.yaml", config), file("rule", "alerts.yaml", rule)),
  );
}
