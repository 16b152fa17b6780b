import { get } from "./api.js";
import { PALETTE, spendChart } from "./charts.js";
import { badge, h, labels, loaded, message, table } from "./dom.js";
import * as format from "./format.js";
import { changed } from "./route.js";

export function spend(context) {
  const { state, question, zone, pages } = context;
  const by = state.type && !state.scope ? "scope" : state.scope ? "type" : (state.by ?? "scope");
  const leaf = state.scope && state.type;
  const overTime = loaded(
    () => get("api/v1/costs/spend", { ...question, ...(leaf && { offset: 0 }), type: state.type, by }),
    (data) => {
      if (data.count === 0) {
        return message("Nothing was billed in this range", "A period appears here once it has ended and been rated.");
      }
      const groups = data.groups.map((group, place) => ({
        ...group,
        colour: PALETTE[Math.min(place, PALETTE.length - 1)],
      }));
      const other = !state.scope && !state.type && (by === "scope" ? "type" : "scope");
      return [
        h(
          ".card.stack.tight",
          h(
            ".row",
            h("span.figure", { id: "total" }, format.money(data.total, data.currency)),
            h("span.soft", `${format.span(data.range, zone)}, by ${data.step} (${zone})`),
            other && h("a.push", { id: "by", href: changed({ by: other, offset: null }) }, `Show by ${other}`),
          ),
          spendChart(data, stacked(groups, data), zone),
        ),
        !leaf && [shares(groups, by, data), pages(data.count)],
      ];
    },
  );
  return [overTime, leaf && resources(context)];
}

/** As many groups as there are colours, the last of which stands for all others. */
function stacked(groups, { count, totals }) {
  if (count <= PALETTE.length && count === groups.length) {
    return groups;
  }
  const own = groups.slice(0, PALETTE.length - 1);
  const costs = totals.map((total, i) => own.reduce((rest, group) => rest - group.costs[i], Number(total)));
  return [...own, { name: "Others", colour: PALETTE.at(-1), costs }];
}

function shares(groups, by, { total, currency }) {
  const name = (group) =>
    group.name ? h("a", { href: changed({ [by]: group.name, offset: null }) }, group.name) : "(none)";
  return table(
    [
      [
        by === "scope" ? "Scope" : "Type",
        (group) => [h("span.key", { style: { background: group.colour } }), name(group)],
      ],
      [
        "",
        (group) =>
          h(".bar", { style: { width: `${(100 * group.total) / groups[0].total}%`, background: group.colour } }),
        "wide",
      ],
      ["Share", (group) => (Number(total) ? `${((100 * group.total) / total).toFixed(1)}%` : "–"), "number"],
      ["Cost", (group) => format.money(group.total, currency), "number"],
    ],
    groups,
  );
}

function resources({ state, question, pages }) {
  return loaded(
    () => get("api/v1/costs/resources", { ...question, type: state.type }),
    ({ resources: rows, count, currency }) => {
      const charge = (one, index, all) =>
        h(
          "",
          one.rules.length ? one.rules.join("; ") : badge("no rule prices this", "warn"),
          all.length > 1 && h("span.soft", ` · ${format.money(one.cost, currency)}`),
        );
      const columns = [
        ["Resource", (row) => labels(row.labels, state.scope)],
        ["Priced by", (row) => row.charges.map(charge)],
        ["Quantity", (row) => [format.number(row.qty), h("span.soft", ` ${row.unit}`)], "number"],
        ["Cost", (row) => format.money(row.cost, currency), "number"],
      ];
      return count > 0 && [table(columns, rows), pages(count)];
    },
  );
}
