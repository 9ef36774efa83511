// Many traces as one: how they are chosen, and what a state means for them.

import { counted, formatCount } from "./format.js";
import { nameInId } from "./names.js";
import { parseState, stateParams, toParams } from "./state.js";

/** @import { SetCounts, TraceSet } from "../api/set-types.js" */
/** @import { Params, Thread, Trace } from "../api/types.js" */
/** @import { State } from "./state.js" */

export const MERGED_ID = "merged";
export const CHOICE_PARAMS = ["label", "q", "since", "until", "trace"];

/** Where merging has put `*` into a method's name. Any other is its own, such as a C++ pointer's. */
const WILDCARD = /\$(\w*Synthetic\w*)?\*|\/data\/app\/\*|<unknown method ID \*>/;

/**
 * The parameters of a query string that choose the traces.
 * @param {string} query
 * @returns {Params}
 */
export function choiceIn(query) {
  return [...new URLSearchParams(query)].filter(([name]) => CHOICE_PARAMS.includes(name));
}

/**
 * @param {Params} choice
 * @param {string} wanted
 */
export function valuesOf(choice, wanted) {
  return choice.flatMap(([name, value]) => (name === wanted ? String(value) : []));
}

/** @param {Params} choice */
export function listedIds(choice) {
  return valuesOf(choice, "trace").flatMap((list) => list.split(","));
}

/**
 * The path and query of a trace's or a set's page.
 * @param {"t" | "embed"} kind
 * @param {Pick<Trace, "id" | "set">} trace
 * @param {Params} view
 */
export function pagePath(kind, { id, set }, view) {
  const params = [...(set?.choice ?? []), ...view].map(([name, value]) => [name, String(value)]);
  return `/${kind}/${id}${params.length ? "?" : ""}${new URLSearchParams(params)}`;
}

/**
 * The description of a set, in the shape that the views take.
 * @param {Trace & Omit<TraceSet, "choice"> & { url: string }} info
 * @returns {Trace}
 */
export function traceOfSet(info) {
  const { trace_count, left_out_count, left_out, label_keys, set_revision } = info;
  const { warnings } = /** @type {Pick<TraceSet, "warnings">} */ (info);
  // A signature covers the choice as the server spells it.
  const choice = choiceIn(info.url.split("?")[1] ?? "");
  // Its threads have only names. No link can name these ids, since they are negative.
  const threads = info.threads
    .filter(({ records }) => records > 0)
    .map((thread, index) => ({ ...thread, id: -1 - index }));
  return {
    ...info,
    threads,
    default_thread: threads[0]?.id ?? null,
    labels: {},
    properties: {},
    warnings: warnings.map((note) => ({
      ...note,
      message: `In ${counted(note.count, "trace")}: ${note.message}`,
    })),
    set: { choice, trace_count, left_out_count, left_out, label_keys, set_revision, warnings },
  };
}

/**
 * The parameters that the server applies to each trace, so that a change means another merge.
 * @param {State} state
 */
export function mergeParams({ threads, range, fromNs, toNs, overrides }) {
  const values = { thread: threads, range, from_ns: fromNs, to_ns: toNs };
  return toParams(values).concat(overrides);
}

/**
 * A pattern for the names that a merged one stands for, in which `*` has replaced numbers.
 * @param {string} name
 * @param {string} wildcard
 */
function patternOf(name, wildcard) {
  return name.replace(/[\\^$.|?+()[\]{}]/g, "\\$&").replaceAll("*", wildcard);
}

/**
 * @param {Thread} thread Of a set.
 * @param {string} name
 */
export function isInPool(thread, name) {
  return thread.name.includes("*") && new RegExp(`^${patternOf(thread.name, "\\d+")}$`).test(name);
}

/** @param {Pick<SetCounts, "trace_count" | "left_out_count">} counts */
export function describeCounts({ trace_count, left_out_count }) {
  const leftOut = left_out_count ? `, ${formatCount(left_out_count)} left out` : "";
  return counted(trace_count, "trace") + leftOut;
}

/**
 * The parameters that show the same selection in one of the set's traces. There, a merged name
 * matches nothing, so a method is searched for instead, and a pool becomes all threads.
 * @param {State} state
 * @param {Partial<State>} view
 */
export function memberParams(state, view) {
  const { range, fromNs, toNs, clock, hideIdle, hideAssumed, categories, theme, overrides } = state;
  /** @param {string} name */
  const isMerged = (name) => WILDCARD.test(name);
  const method = view.method ?? "";
  return stateParams({
    ...parseState(""),
    ...{ range, fromNs, toNs, clock, hideIdle, hideAssumed, categories, theme, overrides },
    threads: state.threads.some((name) => name.includes("*")) ? ["all"] : state.threads,
    transforms: state.transforms.filter((transform) => !isMerged(transform)),
    ...view,
    ...(isMerged(method) && { method: null, search: patternOf(nameInId(method), ".+") }),
  });
}

/**
 * What `POST /api/v1/links` needs to know of a trace or a set.
 * @param {Trace} trace
 * @throws {Error} If no link can be signed for the set.
 */
export function linkTarget({ id, set }) {
  if (!set) return { trace: id };
  const traces = listedIds(set.choice);
  if (traces.length) return { trace: id, traces };
  const labels = valuesOf(set.choice, "label").map((label) => label.split(/=(.*)/s, 2));
  if (!labels.length || labels.some(([, value]) => value === undefined))
    throw new Error(
      "A link without a sign-in must not show whatever anyone uploads. In the list, tick the traces or give a label with its value, such as version=4.2.",
    );
  const others = set.choice.filter(([name]) => name !== "label");
  return { trace: id, labels: Object.fromEntries(labels), ...Object.fromEntries(others) };
}
