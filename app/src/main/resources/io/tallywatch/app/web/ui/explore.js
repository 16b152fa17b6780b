import { get, post, remove } from "./api.js";
import { failure, fill, h, loaded, message, notice } from "./dom.js";
import { exploreForm } from "./explore-form.js";
import { results } from "./explore-results.js";
import * as format from "./format.js";
import { current, link, note } from "./route.js";

const TASKS = "api/v1/anomaly_detection/tasks";
const POLICIES = ["tz", "data_range", "detection_direction", "min_dev_from_expected", "min_rel_dev_from_expected"];
const DEFAULTS = {
  query: "",
  range: "1d",
  step: "5m",
  fit_window: "7d",
  fit_every: "1000d",
  model: '{"class":"adaptive"}',
};
const QUESTION = [...Object.keys(DEFAULTS), "start", "end", "match", "datasource", "tenant"];

/** The last backtest that finished, which a change of theme or view need not run again. */
let finished = {};

export function explore(given, session, signal) {
  if (!session.watch) {
    return message("Only an administrator may query series");
  }
  const setting = () =>
    Promise.all([get("api/v1/models"), get("api/v1/server/models"), get("api/v1/server/datasource")]);
  return h(
    ".stack",
    h("h1", "Explore"),
    loaded(setting, ([{ models }, { models: running }, { datasources }]) => {
      if (datasources.length === 0) {
        return message("There is no datasource to query", [
          "List one in the config, as ",
          h("code", "server: {datasources: ['http://localhost:8428']}"),
          ".",
        ]);
      }
      if (signal.aborted) {
        return [];
      }
      const starts = startingPoints(running);
      if (given.alias && !given.query) {
        const named = starts.filter((start) => start.state.alias === given.alias);
        note({
          ...(named.find((start) => start.model === given.of_model) ?? named[0])?.state,
          ...given,
          of_model: null,
        });
      }
      const state = { ...DEFAULTS, ...current().state };
      const output = h(".stack");
      const again = () => {
        finished = {};
        dispatchEvent(new HashChangeEvent("hashchange"));
      };
      if (state.query) {
        run(state, output, signal, again);
      } else {
        fill(output, introduction(starts));
      }
      return [exploreForm(state, models, datasources, again), output];
    }),
  );
}

/** The running queries, each with the model and the policies that production gives it. */
function startingPoints(running) {
  return Object.entries(running).flatMap(
    ([model, { queries, model_configuration, is_ui_selectable, fit_window, fit_every }]) =>
      Object.entries(is_ui_selectable ? queries : {}).map(([alias, query]) => {
        const { queries: ofModel, schedulers, provide_series, ttl, ...keys } = model_configuration;
        const policies = POLICIES.filter((key) => key in query && query[key] !== "UTC").map((key) => [key, query[key]]);
        const spec = JSON.stringify({ ...keys, ...Object.fromEntries(policies) });
        // Live, the default is a fit for each point. Over days of history that would take hours.
        const refit = fit_every && format.seconds(fit_every) < 3600 ? "1h" : fit_every;
        return {
          model,
          state: {
            alias,
            query: query.expr,
            step: query.step,
            tenant: query.tenant_id,
            fit_window,
            fit_every: refit,
            model: spec,
          },
        };
      }),
  );
}

function introduction(starts) {
  const button = ({ model, state }) =>
    h("a.button", { href: link("explore", state), title: `${state.query} with ${model}` }, state.alias);
  return message(
    "Try a model on any query",
    "It runs through the same code as a live job, and writes nothing.",
    starts.length > 0 &&
      h(".stack.tight", "Or begin with one that is running:", h(".row", starts.slice(0, 40).map(button))),
  );
}

async function run(state, output, signal, again) {
  const question = JSON.stringify(QUESTION.map((name) => state[name]));
  const bar = h("progress", { max: 100, "aria-label": "Progress" });
  const cancel = new AbortController();
  const stopped = AbortSignal.any([signal, cancel.signal]);
  try {
    if (finished.question !== question) {
      fill(
        output,
        h(
          ".card.row",
          { role: "status" },
          "Scoring…",
          bar,
          h("button", { id: "cancel", onclick: () => cancel.abort() }, "Cancel"),
        ),
      );
      const started = await post(TASKS, request(state));
      const path = `${TASKS}/${started.task_id}`;
      if (!(await finish(path, bar, stopped))) {
        fill(output, message("Cancelled", h("button", { onclick: again }, "Run again")));
        return;
      }
      finished = { question, path, warnings: started.warnings };
    }
    fill(output, finished.warnings.map(notice), results(finished.path, state, again));
  } catch (error) {
    fill(output, failure(error, again));
  }
}

/** False if it was stopped first. */
async function finish(path, bar, stopped) {
  while (!stopped.aborted) {
    const task = await get(path, { limit: 1, points: 9 });
    if (task.status === "error") {
      throw new Error(task.error);
    }
    if (task.status !== "running") {
      return task.status === "done";
    }
    if (task.progress > 0) {
      bar.value = task.progress;
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  await remove(path);
  return false;
}

function request(state) {
  const end = Number(state.end) || Math.floor(Date.now() / 1000);
  return {
    query: state.query,
    step: state.step,
    start_infer_s: Number(state.start) || end - format.seconds(state.range),
    end_infer_s: end,
    fit_window: state.fit_window,
    fit_every: state.fit_every,
    model_spec: JSON.parse(state.model),
    match: state.match && JSON.parse(state.match),
    datasource_url: state.datasource,
    tenant_id: state.tenant,
  };
}
