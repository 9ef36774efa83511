// What a state means for one trace: its threads, range and clock, and the API's parameters for them.

import { counted, formatSpan } from "./format.js";
import { nameInId, splitName } from "./names.js";
import { toParams } from "./state.js";

/** @import { Clock, Thread, Trace } from "../api/types.js" */
/** @import { State } from "./state.js" */
/** @import { Span } from "./viewport.js" */

/** @type {Record<Clock, string>} */
export const CLOCK_LABELS = { wall: "Wall", cpu: "CPU", waiting: "Waiting" };

/** @type {Record<string, { action: string, done: string, hint: string }>} */
export const TRANSFORMS = {
  focus: { action: "Focus", done: "Focus", hint: "Keep only this method and what it calls" },
  merge: {
    action: "Merge into caller",
    done: "Merged",
    hint: "Give its time and callees to its caller",
  },
  collapse: { action: "Collapse", done: "Collapsed", hint: "Count what it calls as its self time" },
  drop: { action: "Drop", done: "Dropped", hint: "Leave out all time in and below it" },
  recursion: {
    action: "Fold recursion",
    done: "Recursion folded",
    hint: "Fold its calls to itself into one",
  },
};

/**
 * "focus:a.b.C.d()V" as "Focus: C.d".
 * @param {string} transform
 */
export function describeTransform(transform) {
  const [kind, ...method] = transform.split(":");
  return `${TRANSFORMS[kind]?.done ?? kind}: ${splitName(nameInId(method.join(":"))).short}`;
}

/** @param {Thread} thread */
function work({ cpu_ns, records }) {
  return cpu_ns ?? records;
}

/**
 * How many threads to show at first: main, and those with a hundredth of the busiest one's work.
 * @param {Thread[]} threads
 */
export function countBusy(threads) {
  const most = threads.reduce((max, thread) => Math.max(max, work(thread)), 0);
  return threads.filter((thread) => thread.main || work(thread) >= most / 100).length;
}

/**
 * Main first, then the busiest.
 * @param {Thread[]} threads
 */
export function rankThreads(threads) {
  return [...threads].sort(
    (a, b) => Number(b.main) - Number(a.main) || work(b) - work(a) || a.id - b.id,
  );
}

/**
 * @param {Trace} trace
 * @param {State} state
 */
export function selectedThreads(trace, { threads }) {
  const names = threads.length ? threads : [String(trace.default_thread)];
  return rankThreads(trace.threads).filter(({ id, name }) =>
    names.some((each) => each === "all" || each === String(id) || each === name),
  );
}

/**
 * How a URL names a thread: by name where that is unambiguous, since names carry over to other runs.
 * @param {Trace} trace
 * @param {Thread} thread
 */
export function threadSelector(trace, { id, name }) {
  const unique = trace.threads.filter((other) => other.name === name).length === 1;
  return unique && !/^(\d*|all)$/.test(name) ? name : String(id);
}

/**
 * @param {Trace} trace
 * @param {State} state
 */
export function describeThreads(trace, state) {
  const threads = selectedThreads(trace, state);
  if (threads.length === 1) return threads[0].name;
  return state.threads.includes("all") ? "All threads" : counted(threads.length, "thread");
}

/**
 * @param {Trace} trace
 * @returns {Clock[]}
 */
export function availableClocks({ clocks }) {
  return clocks.length > 1 ? ["wall", "cpu", "waiting"] : clocks;
}

/**
 * @param {Trace} trace
 * @param {State} state
 */
export function selectedClock(trace, { clock }) {
  const available = availableClocks(trace);
  return clock && available.includes(clock) ? clock : available[0];
}

/** @param {Clock} clock */
export function clockTime(clock) {
  return `${clock === "cpu" ? "CPU" : clock} time`;
}

/**
 * What the percentages of a merged view are of.
 * @param {Clock} clock
 */
export function timeShown(clock) {
  return `${clockTime(clock)} shown`;
}

/**
 * @param {Trace} trace
 * @param {State} state
 * @returns {Span}
 */
export function selectedRange(trace, { fromNs, toNs }) {
  const leftNs = fromNs ?? 0;
  return { leftNs, rightNs: Math.max(toNs ?? trace.duration_ns, leftNs + 1) };
}

/** @param {State} state */
export function hasRange({ fromNs, toNs }) {
  return fromNs !== null || toNs !== null;
}

/**
 * The threads, clock and range in a few words.
 * @param {Trace} trace
 * @param {State} state
 */
export function describeScope(trace, state) {
  const scope = [describeThreads(trace, state), clockTime(selectedClock(trace, state))];
  if (hasRange(state)) scope.push(formatSpan(selectedRange(trace, state)));
  return scope.join(" · ");
}

/**
 * The parameters that decide the numbers.
 * @param {Trace} trace
 * @param {State} state
 */
export function queryParams(trace, state) {
  return toParams({
    thread: state.threads,
    clock: selectedClock(trace, state),
    from_ns: state.fromNs,
    to_ns: state.toNs,
    hide_idle: state.hideIdle,
    hide_assumed: state.hideAssumed,
    transform: state.transforms,
    category: state.categories.join(","),
    search: state.search,
  }).concat(state.overrides);
}
