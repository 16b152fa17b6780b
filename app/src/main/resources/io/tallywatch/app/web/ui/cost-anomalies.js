import { get } from "./api.js";
import { excessChart } from "./charts.js";
import { badge, h, labels, loaded, message, notice } from "./dom.js";
import * as format from "./format.js";
import { current, link } from "./route.js";

export function anomalies({ question, zone, pages }) {
  return loaded(
    () => get("api/v1/costs/anomalies", question),
    ({ anomalies: found, count, note }) => [
      notice(note),
      count
        ? found.map((one) => anomalyCard(one, zone))
        : message(
            "No usage was above the usual",
            "A scope needs about a week of rated periods before it can be judged.",
          ),
      pages(count),
    ],
  );
}

export function anomalyCard(one, zone, brief) {
  const { scope, type, currency } = one;
  const { from, to } = current().state;
  const when = one.ongoing
    ? `since ${format.moment(one.begin, zone)}`
    : `from ${format.moment(one.begin, zone)} to ${format.moment(one.end, zone)}`;
  const culprit = (resource) =>
    h(".row", labels(resource.labels, scope), h("span.number.push", `+${format.about(resource.excess, currency)}`));
  const estimate =
    Number(one.estimated) !== 0 &&
    ` ${format.about(one.estimated, currency)} of that is an estimate for the open period.`;
  return h(
    "article.card.split",
    h(
      ".stack.tight",
      h(
        ".row",
        h("h3", h("a", { href: link("costs", { scope, type, from, to }) }, `${scope} / ${type}`)),
        badge(one.kind === "surge" ? "sudden" : "gradual"),
        one.ongoing && badge("going on", "bad"),
      ),
      h("p", h("span.figure", format.about(one.excess, currency)), ` more than expected ${when}`),
      h(
        "p.soft",
        `It cost ${format.about(one.actual, currency)}, where usual usage would have cost ${format.about(one.expected, currency)}.`,
        estimate,
      ),
      one.resources.slice(0, brief ? 3 : undefined).map(culprit),
    ),
    excessChart(one, zone, brief ? 140 : 170),
  );
}
