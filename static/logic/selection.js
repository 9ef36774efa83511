// What a state means for one trace: its threads, range and clock, and the API's parameters for them.

import { counted, formatDuration, formatSpan } from "./format.js";
import { nameInId, splitName } from "./names.js";
import { toParams } from "./state.js";
import { isInPool } from "./trace-set.js";

/** @import { Clock, Thread, Trace } from "../api/types.js" */
/** @import { State } from "./state.js" */
/** @import { Span } from "./viewport.js" */

/** @type {Record<Clock, string>} */
export const CLOCK_LABELS = { wall: "Wall", cpu: "CPU", waiting: "Waiting" };

/** @typedef {[forMethods: string, forSections: string]} Wordings */

/** @type {Record<string, { action: Wordings, done: string, hint: Wordings }>} */
export const TRANSFORMS = {
  focus: {
    action: ["Focus", "Focus"],
    done: "Focus",
    hint: ["Keep only this method and what it calls", "Keep only this section and those inside it"],
  },
  merge: {
    action: ["Merge into caller", "Merge into parent"],
    done: "Merged",
    hint: ["Give its time and callees to its caller", "Give its time and children to its parent"],
  },
  collapse: {
    action: ["Collapse", "Collapse"],
    done: "Collapsed",
    hint: ["Count what it calls as its self time", "Count its children as its self time"],
  },
  drop: {
    action: ["Drop", "Drop"],
    done: "Dropped",
    hint: ["Leave out all time in and below it", "Leave out all time inside it"],
  },
  recursion: {
    action: ["Fold recursion", "Fold recursion"],
    done: "Recursion folded",
    hint: ["Fold its calls to itself into one", "Fold it into one where it is inside itself"],
  },
};

/** @param {Trace} trace */
export function isSystemTrace({ other_apps }) {
  return other_apps !== undefined;
}

/** @param {Trace} trace */
export function hasThreadStates({ threads }) {
  return threads.some(({ running_ns }) => typeof running_ns === "number");
}

/**
 * The app that a system trace was read for.
 * @param {Trace} trace
 */
export function shownApp({ properties, pids }) {
  return properties["app-package"] || `Process ${pids?.[0]}`;
}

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
 * How many threads to show at first: main, RenderThread, and those with 1% of the busiest one's work.
 * @param {Thread[]} threads
 */
export function countBusy(threads) {
  const most = threads.reduce((max, thread) => Math.max(max, work(thread)), 0);
  return threads.filter((each) => each.main || each.render || work(each) >= most / 100).length;
}

/**
 * Main first, then RenderThread, then the busiest.
 * @param {Thread[]} threads
 */
export function rankThreads(threads) {
  return [...threads].sort(
    (a, b) =>
      Number(b.main) - Number(a.main) ||
      Number(b.render ?? false) - Number(a.render ?? false) ||
      work(b) - work(a) ||
      a.id - b.id,
  );
}

/**
 * The state's threads, or none where the server's default applies. A frame spans the main thread
 * and RenderThread, so a timeline of sections has both unless the user has chosen.
 * @param {Trace} trace
 * @param {State} state
 */
function threadNames(trace, { threads, tab }) {
  if (threads.length || tab !== "timeline" || trace.source !== "sections") return threads;
  const render = trace.threads.find((thread) => thread.render);
  return render ? [String(trace.default_thread), String(render.id)] : [];
}

/**
 * @param {Trace} trace
 * @param {State} state
 */
export function selectedThreads(trace, state) {
  const named = threadNames(trace, state);
  const names = named.length ? named : [String(trace.default_thread)];
  /** @type {(thread: Thread, name: string) => boolean} */
  const isNamed = (thread, name) =>
    ["all", String(thread.id), thread.name].includes(name) ||
    (trace.set !== undefined && isInPool(thread, name));
  return rankThreads(trace.threads).filter((thread) => names.some((name) => isNamed(thread, name)));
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
  if (threads.length && !state.threads.length) return threads.map(({ name }) => name).join(" and ");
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
function clockTime(clock) {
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
export function selectedRange(trace, { range, fromNs, toNs }) {
  const launch = range && trace.launch;
  const leftNs = Math.max(fromNs ?? 0, launch?.from_ns ?? 0);
  const rightNs = Math.min(toNs ?? trace.duration_ns, launch?.to_ns ?? Infinity);
  return { leftNs, rightNs: Math.max(rightNs, leftNs + 1) };
}

/** @param {State} state */
export function hasRange({ range, fromNs, toNs }) {
  return range !== null || fromNs !== null || toNs !== null;
}

/**
 * Such as "Start-up: 1.15 s", or "0.2 s – 0.5 s (300 ms)".
 * @param {Trace} trace
 * @param {State} state
 */
export function describeRange(trace, state) {
  const span = selectedRange(trace, state);
  const length = formatDuration(span.rightNs - span.leftNs);
  // The traces of a set end at different times.
  if (trace.set && !state.range && state.toNs === null) return `From ${formatDuration(span.leftNs)}`;
  if (!state.range) return `${formatSpan(span)} (${length})`;
  return trace.launch ? `Start-up: ${length}` : "Start-up";
}

/**
 * The threads, clock and range in a few words.
 * @param {Trace} trace
 * @param {State} state
 */
export function describeScope(trace, state) {
  const scope = [describeThreads(trace, state), clockTime(selectedClock(trace, state))];
  if (hasRange(state)) scope.push(describeRange(trace, state));
  return scope.join(" · ");
}

/**
 * The parameters that decide the numbers.
 * @param {Trace} trace
 * @param {State} state
 */
export function queryParams(trace, state) {
  return toParams({
    thread: threadNames(trace, state),
    clock: selectedClock(trace, state),
    range: state.range,
    from_ns: state.fromNs,
    to_ns: state.toNs,
    hide_idle: state.hideIdle,
    hide_assumed: state.hideAssumed,
    transform: state.transforms,
    category: state.categories.join(","),
    search: state.search,
  }).concat(state.overrides);
}

/**
 * The parameters that decide the paths of the Flame and Tree tabs.
 * @param {Trace} trace
 * @param {State} state
 */
export function flameParams(trace, state) {
  return queryParams(trace, state).concat(toParams({ inverted: state.inverted || null }));
}
