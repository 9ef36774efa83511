// What the replies for many traces as one add. docs/merging.md gives their meaning.

/** @import { Method, MethodReply, Params } from "./types.js" */

/** @typedef {{ code: string, count: number, message: string, examples: string[] }} SetNote */
/** @typedef {{ trace_count: number, left_out_count: number, left_out: SetNote[] }} SetCounts */

/**
 * @typedef {SetCounts & {
 *   choice: Params,
 *   set_revision?: string,
 *   label_keys: string[],
 *   warnings: SetNote[],
 * }} TraceSet
 */

/**
 * A time in the traces that have it. The times are 0 or null if there are none.
 * @typedef {Record<"traces" | "p50_ns" | "p90_ns" | "slowest_ns", number> & { slowest_trace: string | null }} Spread
 */

/** @typedef {Spread & { value: string | null, trace_count: number, total_ns: number }} LabelGroup */

/**
 * @typedef {SetCounts & {
 *   method: (MethodReply["method"] & Spread) | null,
 *   group_count?: number,
 *   groups?: LabelGroup[],
 * }} SetMethodReply
 */

/** @typedef {Method & Spread & { time_ns: number }} SetShare */
/** @typedef {Spread & { phase: string, title: string, partial_traces: number }} SetPhase */

/**
 * @typedef {Spread & {
 *   rule: string,
 *   title: string,
 *   time_ns: number,
 *   advice: string,
 *   blame: SetShare[],
 *   methods: SetShare[],
 * }} SetFinding
 */

/** @typedef {SetCounts & { launch: SetPhase | null, startup: SetPhase[], findings: SetFinding[] }} SetFindingsReply */

export {};
