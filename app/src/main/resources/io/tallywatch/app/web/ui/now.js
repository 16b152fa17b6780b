import { get } from "./api.js";
import { sparkChart } from "./charts.js";
import { anomalyCard } from "./cost-anomalies.js";
import { badge, field, h, labels, loaded, message, notice, pager, table } from "./dom.js";
import * as format from "./format.js";
import { go, link } from "./route.js";

const PAGE = 10;
const REFRESH_MILLIS = 60_000;

export function now(state, session, signal) {
  const parts = [session.costs && costly(session), session.watch && watched(state)].filter(Boolean);
  const timer = setInterval(() => document.hidden || parts.forEach((part) => part.reload()), REFRESH_MILLIS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h(".stack", h("h1", "Now"), parts);
}

function costly(session) {
  return loaded(
    () => get("api/v1/costs/anomalies", { from: "yesterday" }),
    ({ anomalies, note }) => {
      const ongoing = anomalies.filter((one) => one.ongoing);
      return [
        h(
          ".row",
          h("h2", "Costing more than expected"),
          h("a.push", { href: link("costs", { view: "anomalies" }) }, "All cost anomalies"),
        ),
        notice(note),
        ongoing.length
          ? ongoing.slice(0, 3).map((one) => anomalyCard(one, session.zone, true))
          : h("p.card.soft", "No scope is using more than usual."),
      ];
    },
  );
}

function watched(state) {
  const offset = Number(state.offset) || 0;
  return loaded(
    () => get("api/v1/now", { offset, limit: PAGE, search: state.search, charts: true }),
    (board) => {
      const filter = h("input", {
        id: "search",
        type: "search",
        "aria-label": "Filter by label",
        placeholder: "Filter by label",
        value: state.search,
        onchange: () => go({ search: filter.value, offset: null }),
      });
      if (board.jobs.length === 0) {
        const rating = board.rating && jobs(board);
        return [
          message("No series are being watched", [
            "Try a query in ",
            h("a", { href: link("explore") }, "Explore"),
            ", and export its config.",
          ]),
          rating,
        ];
      }
      return [
        h(
          ".row.heading",
          h("h2", "Anomalous series"),
          h("span.soft", `${board.ongoing} now, ${board.total - board.ongoing} ended in the last day`),
          h(".push", filter),
        ),
        board.anomalies.length ? board.anomalies.map(anomaly) : quiet(board, state),
        pager(offset, PAGE, board.total, (to) => go({ offset: to })),
        jobs(board),
      ];
    },
  );
}

function quiet(board, state) {
  if (state.search) {
    return message("Nothing matches", "No anomaly has that text in its query or labels.");
  }
  return board.jobs.every((job) => job.ready)
    ? message("All quiet", "No series has scored above 1 in the last day, or since the service started.")
    : message("Nothing found so far", "Some jobs are not ready, so their series are not being judged. See below.");
}

function anomaly(one) {
  const target = link("explore", { alias: one.query, of_model: one.model, match: JSON.stringify(one.labels) });
  const expected =
    one.yhat_lower != null &&
    `, where ${format.number(one.yhat_lower)} to ${format.number(one.yhat_upper)} was expected`;
  const when = one.ongoing
    ? `Flagged since ${format.moment(one.begin)}`
    : `${format.moment(one.begin)} to ${format.clock(one.last)}`;
  return h(
    "article.card.split",
    h(
      ".stack.tight",
      h(".row", h("h3", h("a", { href: target }, one.query)), labels(one.labels)),
      h(
        "p",
        h("b", one.reason[0].toUpperCase() + one.reason.slice(1)),
        one.y != null && [`: ${format.number(one.y)}`, expected],
      ),
      h(
        ".row.soft",
        badge(`score ${format.number(one.score)}`, one.ongoing ? "bad" : ""),
        `${when} · model ${one.model}`,
      ),
    ),
    one.chart && sparkChart(one),
  );
}

function jobs({ jobs: all, rating }) {
  const health = (job) => {
    if (job.error) {
      return [badge("failing", "bad"), h(".soft", job.error)];
    }
    return job.progress < 1
      ? badge(`${job.state} ${Math.round(100 * job.progress)}%`, "warn")
      : job.ready
        ? badge(job.live ? "ready" : job.state, "good")
        : badge("behind", "bad");
  };
  const rows = all.toSorted((a, b) => a.ready - b.ready || b.lag_seconds - a.lag_seconds);
  if (rating) {
    rows.unshift({
      ...rating,
      query: "Rating",
      models: [],
      live: true,
      progress: 1,
      size: format.count(rating.scopes, "scope"),
    });
  }
  const columns = [
    ["Job", (job) => [job.query, job.scheduler && h("span.soft", ` · ${job.scheduler}`)]],
    ["Models", (job) => job.models.join(", ")],
    ["Health", health],
    ["Size", (job) => job.size ?? format.count(job.series, "series", "series"), "number"],
    ["Lag", (job) => (job.lag_seconds ? format.duration(job.lag_seconds) : "none"), "number"],
    ["Scored until", (job) => job.scored_until && format.moment(job.scored_until), "number"],
  ];
  return [
    h("h2.heading", "Jobs"),
    table(columns, rows.slice(0, 200)),
    rows.length > 200 && h("p.soft", `The 200 least healthy of ${rows.length} are shown.`),
  ];
}
