import { get } from "./api.js";
import { outlookChart } from "./charts.js";
import { badge, h, loaded, message, notice } from "./dom.js";
import * as format from "./format.js";
import { changed } from "./route.js";

export function budgets({ question, pages }) {
  return loaded(
    () => get("api/v1/costs/budgets", question),
    ({ outlooks, count, note }) => [
      notice(note),
      count ? h(".grid", outlooks.map(card)) : message("Nothing is rated in this month yet"),
      count > 0 &&
        outlooks.every((one) => one.budget == null) &&
        h("p.soft", "Give scopes a budget with ", h("code", "rating.budgets"), " in the config."),
      pages(count),
    ],
  );
}

function card(one) {
  const amount = (value) => format.about(value, one.currency);
  const day = one.overrun && format.day(one.overrun, "UTC");
  const verdicts = {
    over: [`over since ${day}`, "bad"],
    likely: [`likely over on ${day}`, "warn"],
    possible: ["may go over", "warn"],
    within: ["within budget", "good"],
  };
  const month = new Date(one.month).toLocaleDateString(undefined, { month: "long", timeZone: "UTC" });
  return h(
    "article.card.stack.tight",
    h(
      ".row",
      h("h3", h("a", { href: changed({ view: "spend", scope: one.scope, offset: null }) }, one.scope)),
      h(".push", badge(...(verdicts[one.state] ?? ["no budget"]))),
    ),
    h(
      "p",
      h("span.figure", amount(one.forecast)),
      ` forecast for ${month}`,
      one.lower != null && h("span.soft", ` (${amount(one.lower)} to ${amount(one.upper)})`),
    ),
    h(
      ".row.soft",
      `${amount(one.spent)} spent`,
      one.budget != null && h("span.push", h("span.dash"), `Budget ${amount(one.budget)}`),
    ),
    outlookChart(one),
  );
}
