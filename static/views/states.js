// How a stretch of time splits into the scheduler's states.

import { formatDuration, formatPercent } from "../logic/format.js";
import { STATE_NAMES, THREAD_STATES } from "../logic/thread-states.js";
import { element } from "../ui/dom.js";

/** @import { StateTimes } from "../api/types.js" */

/** @param {string} state */
function stateSwatch(state) {
  const node = element("span", { class: "swatch" });
  node.style.setProperty("--colour", `var(--state-${state})`);
  return node;
}

/** @param {StateTimes} times */
export function stateBar(times) {
  const parts = STATE_NAMES.filter((state) => times[`${state}_ns`]).map((state) => {
    const part = stateSwatch(state);
    part.style.flexGrow = String(times[`${state}_ns`]);
    part.title = `${THREAD_STATES[state].label}: ${formatDuration(times[`${state}_ns`])}`;
    return part;
  });
  return element("div", { class: "state-bar" }, parts);
}

/**
 * The bar, and under it each state's time. Null if no state is known.
 * @param {StateTimes & { unknown_ns: number }} times
 */
export function stateSplit(times) {
  const knownNs = STATE_NAMES.reduce((sum, state) => sum + times[`${state}_ns`], 0);
  if (!knownNs) return null;
  /** @type {(state: string, label: string, title: string, ns: number) => HTMLElement} */
  const row = (state, label, title, ns) =>
    element(
      "tr",
      { class: ns ? null : "muted", title },
      element("th", { scope: "row" }, stateSwatch(state), label),
      element("td", {}, formatDuration(ns)),
      element("td", { class: "muted" }, formatPercent(ns, knownNs + times.unknown_ns)),
    );
  const rows = STATE_NAMES.map((state) =>
    row(state, THREAD_STATES[state].label, THREAD_STATES[state].meaning, times[`${state}_ns`]),
  );
  if (times.unknown_ns)
    rows.push(row("unknown", "Unknown", "No scheduler event covers it", times.unknown_ns));
  return element(
    "div",
    { class: "state-split" },
    stateBar(times),
    element("table", { "aria-label": "Thread states" }, rows),
  );
}

/** The four colours with their names. */
export function stateKey() {
  return STATE_NAMES.map((state) =>
    element(
      "span",
      { class: "row", title: THREAD_STATES[state].meaning },
      stateSwatch(state),
      THREAD_STATES[state].label,
    ),
  );
}
