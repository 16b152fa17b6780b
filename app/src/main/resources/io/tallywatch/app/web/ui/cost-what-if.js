import { get, post } from "./api.js";
import { badge, field, h, loaded, message, notice, table, tile } from "./dom.js";
import * as format from "./format.js";
import { go } from "./route.js";

export function whatIf({ state, question, zone, pages }) {
  const editor = loaded(
    async () => state.prices ?? (await get("api/v1/costs/prices")).prices,
    (text) => {
      const prices = h(
        "textarea.code",
        { id: "prices", rows: Math.min(16, text.split("\n").length + 1), required: true, spellcheck: "false" },
        text,
      );
      const onsubmit = (event) => {
        event.preventDefault();
        go({ prices: prices.value, offset: null });
      };
      return h(
        "form.card.stack",
        { onsubmit },
        field("Another price list", prices),
        h(
          ".row",
          h("span.soft", "It alone prices the types that it names. The ledger stays as it is."),
          h("button.primary.push", { id: "compare" }, "Compare"),
        ),
      );
    },
  );
  return [
    editor,
    state.prices &&
      loaded(
        () => post("api/v1/costs/what-if", { ...question, prices: state.prices }),
        (trial) => comparison(trial, zone, pages),
      ),
  ];
}

function comparison({ currency, total, lines, count, warnings, range }, zone, pages) {
  if (count === 0) {
    return message("Nothing was billed in this range");
  }
  const columns = [
    [
      "Scope and type",
      (line) =>
        line === total
          ? "Total"
          : [
              `${line.scope} / ${line.type} `,
              line.unpriced > 0 && badge(`${format.count(line.unpriced, "point")} unpriced`, "warn"),
            ],
    ],
    ["As billed", (line) => format.money(line.stored, currency), "number"],
    ["At these prices", (line) => format.money(line.other, currency), "number"],
    [
      "Difference",
      (line) => (Number(line.difference) ? format.signed(line.difference, currency) : h("span.soft", "–")),
      "number",
    ],
  ];
  return [
    warnings.map(notice),
    h(
      ".tiles",
      tile("As billed", format.money(total.stored, currency), format.span(range, zone)),
      tile("At these prices", format.money(total.other, currency), "The same usage"),
      tile(
        "Difference",
        format.signed(total.difference, currency),
        Number(total.stored) ? `${((100 * total.difference) / total.stored).toFixed(1)}%` : "",
      ),
    ),
    table(columns, lines, total),
    pages(count),
  ];
}
