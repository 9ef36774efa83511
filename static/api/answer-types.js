// The replies of `findings` and `compare`.

/** @import { Clock, Method } from "./types.js" */

/** @typedef {{ code: string, message: string }} Note */
/** @typedef {{ from_ns: number, to_ns: number, viewer_query: string }} Place */
/** @typedef {{ wall_ns: number | null, cpu_ns: number | null }} Times */
/** @typedef {{ name: string, signature: string, time_ns: number }} Share */

/**
 * Its place and times are null if it is missing.
 * @typedef {Place & Times & { title: string, status: "recorded" | "partial" | "missing" }} Phase
 */

/**
 * @typedef {Place & Times & {
 *   rule: string,
 *   title: string,
 *   time_ns: number,
 *   calls: number | null,
 *   advice: string,
 *   blame: (Share & Place)[],
 *   longest: (Times & Place)[],
 * }} Finding
 */

/**
 * @typedef {object} FindingsReply
 * @property {{ id: number, name: string } | null} thread
 * @property {number} busy_ns
 * @property {Note[]} notes
 * @property {Phase[]} startup
 * @property {Finding[]} findings
 */

/** @typedef {"regressed" | "improved" | "moved" | "unchanged" | "untested"} Outcome */
/** @typedef {"calls" | "self" | "total"} Measure */
/** @typedef {"base" | "head"} Side */

/**
 * @typedef {object} TimeChange
 * @property {Outcome} outcome
 * @property {number} base_ns
 * @property {number} head_ns
 * @property {number | null} low_ns
 * @property {number | null} high_ns
 * @property {number[]} base_runs_ns
 * @property {number[]} head_runs_ns
 */

/** @typedef {{ outcome: Outcome, base: number, head: number, base_runs: number[], head_runs: number[] }} CallsChange */
/** @typedef {{ calls: CallsChange | null, self?: TimeChange, total: TimeChange }} Changes */
/** @typedef {Method & Changes} ComparedMethod */
/** @typedef {{ name: string, id: string, warnings: Note[] }} Run */

/**
 * A call path, with the means of each side's runs. `outcome` is that of its method's times.
 * @typedef {Method & {
 *   parent: number,
 *   outcome: Outcome,
 *   base_ns: number,
 *   head_ns: number,
 *   base_calls: number | null,
 *   head_calls: number | null,
 * }} ComparedPath
 */

/**
 * @typedef {Changes & {
 *   verdict: "regressed" | "no regression" | "inconclusive",
 *   reason: string,
 *   runs_needed: number | null,
 *   clock: Clock,
 *   mode: string,
 *   gate: { min_time_ns: number, min_time_percent: number },
 *   base: Run[],
 *   head: Run[],
 *   causes: (ComparedMethod & { measure: Measure, app_caller: string | null })[],
 *   method_count: number,
 *   methods: ComparedMethod[],
 *   new_count: number,
 *   new: ComparedMethod[],
 *   vanished_count: number,
 *   vanished: ComparedMethod[],
 *   flame: ComparedPath[],
 * }} Comparison
 */

export {};
