import { get } from "./api.js";
import { h, labels, loaded, message, table, tile } from "./dom.js";
import * as format from "./format.js";
import { changed } from "./route.js";

const PARTS = [
  ["prices", "Prices"],
  ["added", "New resources"],
  ["ended", "Ended resources"],
  ["usage", "Changed usage"],
];

export function change({ state, question, zone, pages }) {
  return loaded(
    () => get("api/v1/costs/change", { ...question, before_from: state.before_from, before_to: state.before_to }),
    ({ before, after, currency, total, lines, count }) => {
      if (count === 0) {
        return message("Nothing was billed in either range");
      }
      const part = (amount) => (Number(amount) ? format.signed(amount, currency) : h("span.soft", "–"));
      const mover = (line) => (one) =>
        h(
          ".row",
          labels(one.labels, line.scope),
          h("span.soft.number", format.signed(one.after - one.before, currency)),
        );
      const name = (line) =>
        line === total
          ? "Total"
          : [
              h(
                "a",
                { href: changed({ view: "spend", scope: line.scope, type: line.type, offset: null }) },
                `${line.scope} / ${line.type}`,
              ),
              line.resources.length > 0 &&
                h("details", h("summary.soft", "Resources"), line.resources.map(mover(line))),
            ];
      return [
        h(
          ".tiles",
          tile("Before", format.about(total.before, currency), format.span(before, zone)),
          PARTS.map(([key, title]) =>
            tile(
              title,
              `${total[key] > 0 ? "+" : ""}${format.about(total[key], currency)}`,
              Number(total.before) ? `${((100 * total[key]) / total.before).toFixed(1)}% of the bill` : "",
              total[key] > 0 ? "bad" : total[key] < 0 ? "good" : "",
            ),
          ),
          tile("After", format.about(total.after, currency), format.span(after, zone)),
        ),
        table(
          [
            ["Scope and type", name],
            ["Before", (line) => format.money(line.before, currency), "number"],
            ...PARTS.map(([key, title]) => [title, (line) => part(line[key]), "number"]),
            ["After", (line) => format.money(line.after, currency), "number"],
          ],
          lines,
          total,
        ),
        pages(count),
      ];
    },
  );
}
