// All state is in the URL's fragment: #/page?name=value.

/** vmanomaly's names in a fragment that begins #/?, and ours. */
const INHERITED = {
  "g0.expr": "query",
  "g0.range_input": "range",
  "g0.step_input": "step",
  "g0.tenantID": "tenant",
  anomaly_model: "model",
  anomaly_threshold: "threshold",
  fit_window: "fit_window",
  fit_every: "fit_every",
};

export function current() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const state = Object.fromEntries(new URLSearchParams(query));
  const inherited = Object.keys(INHERITED).filter((name) => name in state);
  if (page === "" && inherited.length > 0) {
    return { page: "explore", state: Object.fromEntries(inherited.map((name) => [INHERITED[name], state[name]])) };
  }
  return { page, state };
}

export function search(state) {
  const query = new URLSearchParams(
    Object.entries(state).filter(([, value]) => value != null && value !== ""),
  ).toString();
  return query && `?${query}`;
}

export const link = (page, state = {}) => `#/${page}${search({ theme: current().state.theme, ...state })}`;

/** The present page with some of its state changed. */
export const changed = (changes) => link(current().page, { ...current().state, ...changes });

export function go(changes) {
  location.hash = changed(changes);
}

/** Changes the URL, and leaves it to the caller to show the change. */
export const note = (changes) => history.replaceState(null, "", changed(changes));
