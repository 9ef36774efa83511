// The replies of `findings` and `compare`.

/** @import { Clock, FlameNodes, FlameReply, Method, StateTimes } from "./types.js" */

/** @typedef {{ code: string, message: string }} Note */
/** @typedef {{ from_ns: number, to_ns: number, viewer_query: string }} Place */
/** @typedef {{ wall_ns: number | null, cpu_ns: number | null }} Times */
/** @typedef {{ states: StateTimes | null }} Split */
/** @typedef {{ id: number, name: string }} NamedThread */
/** @typedef {Method & { time_ns: number, by_framework?: boolean }} Share */
/** @typedef {Share & Place & Split & { caller: string | null }} HeavySection */
/** @typedef {Place & { id: number | null, name: string | null, method: string | null, wall_ns: number }} Peer */

/**
 * Its place and times are null if it is missing.
 * @typedef {Place & Times & Split & { status: "recorded" | "partial" | "missing" }} Step
 */
/** @typedef {Step & { phase: string, title: string }} Phase */

/**
 * @typedef {Step & {
 *   activities: { name: string | null, launch: Step, resume: Step }[],
 *   kind: string | null,
 *   time_to_full_display_ns: number | null,
 *   costs: HeavySection[],
 * }} Launch
 */

/**
 * @typedef {Place & {
 *   start_ns: number,
 *   duration_ns: number,
 *   overrun_ns: number | null,
 *   thread: NamedThread | null,
 *   cause: HeavySection | null,
 * }} LateFrame
 */

/**
 * @typedef {Place & Times & Split & {
 *   rule: string,
 *   thread: NamedThread,
 *   peers: Peer[],
 *   title: string,
 *   time_ns: number,
 *   calls: number | null,
 *   advice: string,
 *   blame: (Share & Place & { inner: (Share & Place) | null })[],
 *   shared_caller: (Share & Place) | null,
 *   methods: Share[],
 *   frame_count?: number | null,
 *   overrun_count?: number,
 *   longest: (Times & Place)[],
 * }} Finding
 */

/**
 * @typedef {object} FindingsReply
 * @property {NamedThread | null} thread
 * @property {string} source
 * @property {{ count: number, late_count: number, worst: LateFrame[] } | null} frames
 * @property {number} busy_ns
 * @property {Note[]} notes
 * @property {Launch | null} launch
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
/** @typedef {Method & Changes & { measure: Measure }} ComparedMethod */
/** @typedef {ComparedMethod & { app_caller: string | null }} Cause */
/** @typedef {{ name: string, id: string, left_out: boolean, warnings: Note[] }} Run */

/**
 * A flame graph's columns, with the means of each side's runs. `outcome` is that of the method's times.
 * @typedef {FlameNodes & Record<"base_ns" | "head_ns", number[]>
 *   & Record<"base_calls" | "head_calls", number[] | null> & { outcome: Outcome[] }} ComparedNodes
 */

/**
 * @typedef {Changes & {
 *   verdict: "regressed" | "no regression" | "inconclusive",
 *   reason: string,
 *   scope: string,
 *   warnings: Note[],
 *   runs_needed: number | null,
 *   clock: Clock,
 *   mode: string,
 *   gate: { min_time_ns: number, min_time_percent: number },
 *   base: Run[],
 *   head: Run[],
 *   query: string,
 *   located_offset?: number | null,
 *   new_located_offset?: number | null,
 *   vanished_located_offset?: number | null,
 *   source: string,
 *   launch: TimeChange | null,
 *   full_display: TimeChange | null,
 *   frame_duration_p50: TimeChange | null,
 *   frame_duration_p90: TimeChange | null,
 *   frame_duration_p99: TimeChange | null,
 *   frame_overrun_p95: TimeChange | null,
 *   causes: Cause[],
 *   improvements: Cause[],
 *   largest_changes: Cause[],
 *   method_count: number,
 *   methods: ComparedMethod[],
 *   new_count: number,
 *   new: ComparedMethod[],
 *   vanished_count: number,
 *   vanished: ComparedMethod[],
 *   flame: Omit<FlameReply, "nodes"> & { nodes: ComparedNodes },
 * }} Comparison
 */

export {};
