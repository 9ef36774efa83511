// The shapes of the server's replies. docs/queries.md gives their meaning.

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
 */

/**
 * What the list knows of a stored trace.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} title
 * @property {string | null} file_name
 * @property {Record<string, string>} labels
 * @property {string | null} app
 * @property {string | null} mapping
 * @property {boolean} pinned
 * @property {number} size_bytes
 * @property {string} uploaded_at
 * @property {string} layout
 * @property {string} mode
 * @property {number} duration_ns
 * @property {number} records
 * @property {string[]} app_packages
 */

/**
 * @typedef {Entry & {
 *   kind: "trace",
 *   mapping_result: { methods: number, resolved: number } | null,
 *   mode_evidence: string,
 *   interval_ns: number | null,
 *   clocks: Clock[],
 *   default_thread: number | null,
 *   threads: Thread[],
 *   properties: Record<string, string>,
 *   warnings: { code: string, count: number, message: string }[],
 * }} Trace
 */

/**
 * The reply to a zip of traces.
 * @typedef {object} Archive
 * @property {"archive"} kind
 * @property {Trace[]} items
 * @property {{ name: string, message: string }[]} skipped
 * @property {number} skipped_count
 */

/** @typedef {{ id: string, file_name: string | null, size_bytes: number, uploaded_at: string }} Artifact */

/** @typedef {{ name: string, signature: string, category: string }} Method */
/** @typedef {Method & { calls: number | null, self_ns: number, total_ns: number }} MethodRow */
/** @typedef {{ clock: Clock, total_ns: number, method_count: number, methods: MethodRow[] }} MethodsReply */

/**
 * @typedef {object} ClockTimes
 * @property {number | null} self_wall_ns
 * @property {number | null} total_wall_ns
 * @property {number | null} self_cpu_ns
 * @property {number | null} total_cpu_ns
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
 *   & Record<keyof ClockTimes | 'calls', number[] | null>} FlameNodes
 */

/**
 * @typedef {object} FlameReply
 * @property {Clock} clock
 * @property {number} total_ns
 * @property {number} idle_ns
 * @property {number} assumed_ns
 * @property {number} filtered_ns
 * @property {Record<string, number>} categories
 * @property {{ methods: number, total_ns: number } | null} matches
 * @property {boolean} deeper
 * @property {Frames} frames
 * @property {FlameNodes} nodes
 */

/**
 * @typedef {object} TimelineReply
 * @property {number} thread
 * @property {number | null} assumed_from_ns
 * @property {boolean} deeper
 * @property {Frames} frames
 * @property {string[]} category_names
 * @property {Record<"row" | "start_ns" | "duration_ns" | "frame" | "key" | "flags", number[]>
 *   & { cpu_ns: number[] | null }} calls
 * @property {Record<"row" | "start_ns" | "duration_ns" | "category" | "match", number[]>} blocks
 */

/** @typedef {{ thread: number, categories: string, cpu: string | null }} Track */
/** @typedef {{ category_names: string[], tracks: Track[] }} TracksReply */

export {};
