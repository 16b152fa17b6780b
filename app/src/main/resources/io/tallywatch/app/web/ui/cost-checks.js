import { get } from "./api.js";
import { badge, h, loaded, message, sentence, table } from "./dom.js";
import * as format from "./format.js";
import { changed } from "./route.js";

const KINDS = {
  quiet: ["meter quiet", "bad"],
  gap: ["gap", "warn"],
  reset: ["counter reset"],
  unpriced: ["unpriced", "warn"],
  not_rated: ["not rated", "bad"],
};

export function checks({ question, zone, pages }) {
  return loaded(
    () => get("api/v1/costs/checks", question),
    ({ flags, count, currency }) => {
      const columns = [
        ["Check", (flag) => badge(...KINDS[flag.kind])],
        [
          "Scope and type",
          (flag) =>
            h(
              "a",
              { href: changed({ view: "spend", scope: flag.scope, type: flag.type, offset: null }) },
              [flag.scope, flag.type].filter(Boolean).join(" / "),
            ),
          "time",
        ],
        [
          "When",
          (flag) => [
            `${format.moment(flag.begin, zone)} to ${format.moment(flag.end, zone)}`,
            flag.periods > 0 && h(".soft", format.count(flag.periods, "period")),
          ],
          "time",
        ],
        ["What was seen", (flag) => sentence(flag.detail), "text"],
        ["Unbilled", (flag) => flag.missing && format.about(flag.missing, currency), "number"],
      ];
      return count
        ? [
            table(columns, flags),
            h(
              "p.soft",
              "A check never alters a bill. Once the data or the prices are mended, rate those periods again.",
            ),
            pages(count),
          ]
        : message(
            "Every period passes",
            "There is no gap, counter reset, quiet meter or unpriced usage in this range.",
          );
    },
  );
}
