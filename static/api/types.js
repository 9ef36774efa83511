// The shapes of the server's replies. docs/queries.md gives their meaning.

/** @import { Spread, TraceSet } from "./set-types.js" */

/** @typedef {"wall" | "cpu" | "waiting"} Clock */
/** @typedef {[name: string, value: string | number | boolean][]} Params */

/**
 * @typedef {object} Thread
 * @property {number} id
 * @property {string} name
 * @property {boolean} main
 * @property {number} records
 * @property {number | null} wall_ns
 * @property {number | null} cpu_ns
 * @property {number} assumed_ns
 * @property {number} [traces] In a set: how many traces have it.
 * @property {boolean} [render] In a system trace: it draws the frames, whatever its name.
 * @property {number | null} [running_ns] In a system trace; null without scheduler events.
 */

/**
 * What users can set on a stored trace or compilation profile.
 * @typedef {object} Fields
 * @property {string | null} title
 * @property {Record<string, string>} labels
 * @property {Record<string, string>[]} [other_labels] A mapping's further sets of labels.
 * @property {string | null} [app]
 * @property {string | null} [mapping] Its own.
 * @property {boolean} pinned
 */

/** @typedef {string | boolean | Record<string, string>[] | null} FieldValue */

/**
 * A field that has another value than the one sent. A label's field is "labels.KEY".
 * @typedef {{ field: string, stored: FieldValue, sent: FieldValue }} Difference
 */

/** @typedef {{ id: string, file_name: string | null, size_bytes: number, uploaded_at: string, recorded_at: string }} StoredFile */

/** @typedef {StoredFile & Fields & { kind: "mapping", trace_count: number, warnings?: undefined, differences?: Difference[] }} Mapping */

/**
 * The mapping that a trace has because it has all of that mapping's labels.
 * @typedef {{ id: string, title: string, labels: Record<string, string> }} MappingByLabels
 */

/**
 * What the list knows of a stored trace.
 * @typedef {StoredFile & Required<Fields> & {
 *   kind: "trace",
 *   mapping_by_labels?: MappingByLabels | null,
 *   title: string,
 *   layout: string,
 *   mode: string,
 *   duration_ns: number,
 *   records: number,
 *   app_packages: string[],
 * }} Entry
 */

/**
 * @typedef {Entry & {
 *   differences?: Difference[],
 *   build?: UploadedBuild,
 *   not_measured?: { message: string },
 *   mapping_result: { methods: number, resolved: number } | null,
 *   launch: { from_ns: number, to_ns: number } | null,
 *   mode_evidence: string,
 *   interval_ns: number | null,
 *   clocks: Clock[],
 *   default_thread: number | null,
 *   threads: Thread[],
 *   properties: Record<string, string>,
 *   set?: TraceSet,
 *   source?: string,
 *   sources?: string[],
 *   pids?: number[],
 *   other_apps?: { name: string, pid: number }[],
 *   warnings: { code: string, count: number, message: string }[],
 * }} Trace
 */

/**
 * The build that an upload gave measurements.
 * @typedef {{ name: string, has_changed: boolean, url: string, new_steps: { direction: string | null }[], exceeded_budgets: import("./trend-types.js").ExceededBudget[] }} UploadedBuild
 */

/**
 * A benchmark's result file.
 * @typedef {StoredFile & Fields & {
 *   kind: "results",
 *   device: string | null,
 *   benchmark_count: number,
 *   metric_count: number,
 *   differences?: Difference[],
 *   build?: UploadedBuild,
 * }} Results
 */

/**
 * The reply to a zip of traces and result files.
 * @typedef {object} Archive
 * @property {"archive"} kind
 * @property {(Trace | Results)[]} items
 * @property {UploadedBuild} [build]
 * @property {{ name: string, message: string }[]} skipped
 * @property {number} skipped_count
 */

/** @typedef {{ name: string, signature: string, category: string }} Method */
/** @typedef {Method & Partial<Spread> & { source_file?: string | null, source_url?: string | null, calls: number | null, self_ns: number, total_ns: number }} MethodRow */
/** @typedef {{ clock: Clock, total_ns: number, method_count: number, trace_count?: number, located_offset?: number | null, methods: MethodRow[] }} MethodsReply */

/**
 * @typedef {object} ClockTimes
 * @property {number | null} self_wall_ns
 * @property {number | null} total_wall_ns
 * @property {number | null} self_cpu_ns
 * @property {number | null} total_cpu_ns
 * @property {number | null} [self_waiting_ns] Only in a set, and null unless that is the clock.
 * @property {number | null} [total_waiting_ns]
 */

/**
 * @typedef {object} MethodReply
 * @property {Clock} clock
 * @property {number} total_ns
 * @property {(MethodRow & ClockTimes) | null} method
 * @property {number} caller_count
 * @property {MethodRow[]} callers
 * @property {number} callee_count
 * @property {MethodRow[]} callees
 */

/** @typedef {{ name: string[], signature: string[], category: string[], match: number[] }} Frames */

/**
 * @typedef {Record<"parent" | "depth" | "frame" | "key" | "flags" | "start_ns" | "width_ns" | "children", number[]>
 *   & { [Name in keyof ClockTimes]: number[] | null } & { calls: number[] | null }} FlameNodes
 */

/** @typedef {Record<"row_count" | "max_depth", number> & Record<"row" | "end_row" | "open_key" | "open_row", number[]>} TablePage */

/**
 * @typedef {object} FlameReply
 * @property {Clock} clock
 * @property {number} total_ns
 * @property {number} idle_ns
 * @property {number} assumed_ns
 * @property {number} filtered_ns
 * @property {Record<string, number>} categories
 * @property {{ methods: number, total_ns: number } | null} matches
 * @property {number} min_ns Narrower nodes are merged into blocks.
 * @property {boolean} deeper
 * @property {Frames} frames
 * @property {FlameNodes} nodes
 * @property {number | null} selected
 * @property {TablePage} [table] With `width=0`.
 */

/**
 * @typedef {object} TimelineReply
 * @property {number | null} thread Null for the asynchronous sections.
 * @property {number | null} assumed_from_ns
 * @property {boolean} deeper
 * @property {Frames} frames
 * @property {string[]} category_names
 * @property {Record<"row" | "start_ns" | "duration_ns" | "frame" | "key" | "flags", number[]>
 *   & { cpu_ns: number[] | null }} calls
 * @property {Record<"row" | "start_ns" | "duration_ns" | "category" | "match", number[]>} blocks
 * @property {Record<"start_ns" | "duration_ns" | "state" | "merged", number[]> | null} [states]
 */

/** @typedef {Record<"running_ns" | "runnable_ns" | "sleeping_ns" | "io_ns", number>} StateTimes */
/** @typedef {{ kind: string, from_ns: number, initial_display_ns: number, full_display_ns: number | null }} LaunchMark */
/** @typedef {{ from_ns: number, to_ns: number, duration_ns: number, overrun_ns: number | null, late: boolean }} FrameMark */

/**
 * @typedef {Record<"launch_count" | "frame_count" | "late_count", number>
 *   & Record<"worst_late" | "next_late" | "previous_late", FrameMark | null>
 *   & { launches: LaunchMark[], frames: FrameMark[] }} FramesReply
 */

/** @typedef {{ thread: number, categories: string, cpu: string | null }} Track */
/** @typedef {{ category_names: string[], tracks: Track[] }} TracksReply */

export {};
