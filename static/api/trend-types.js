// The replies of /api/v1/trends and /api/v1/budgets.

/**
 * @typedef {object} SeriesName
 * @property {string} id
 * @property {string} title
 * @property {string | null} project
 * @property {string | null} branch
 * @property {string | null} device
 * @property {string | null} variant What else tells it from a series of the same names.
 * @property {string | null} benchmark
 * @property {string} metric
 * @property {string | null} unit
 */

/**
 * @typedef {object} Build
 * @property {string} build
 * @property {string | null} recorded_at
 * @property {number} median
 * @property {number[]} runs
 * @property {Record<string, string>} labels
 * @property {string | null} [restart] What changed on the device since the build before.
 * @property {string[]} [traces] Those that are still stored. Only with `series`.
 */

/**
 * @typedef {object} StepSize
 * @property {string | null} id Null for a step of a method's chart, which is not stored.
 * @property {string} build The first at the new level.
 * @property {"worse" | "better" | null} direction
 * @property {string} change Such as "+9.8%".
 * @property {number} before
 * @property {number} after
 * @property {string | null} [cause] Names stand between backticks.
 * @property {"open" | "expected" | "fixed"} status
 * @property {string | null} comment
 * @property {string | null} triaged_at
 * @property {string | null} undone_by The build of the later step that undid it.
 * @property {{ base: string, head: string, url: string | null } | null} commits
 */

/**
 * @typedef {object} StepPlace Positions among the series' builds.
 * @property {number} index
 * @property {number} first_suspect
 * @property {number} last_suspect
 * @property {{ base: string[], head: string[], thread?: string } | null} [compare] Only with `series`.
 */

/** @typedef {StepSize & StepPlace} Step */

/** @typedef {{ id: string, budget: string, max: number, exceeded: boolean }} SeriesBudget */

/**
 * @typedef {object} SeriesHistory
 * @property {SeriesBudget[]} budgets The lowest first.
 * @property {boolean} stopped
 * @property {boolean} has_earlier_builds
 * @property {boolean} only_for_budgets It is not searched for steps.
 * @property {Build[]} builds
 * @property {Step[]} steps
 */

/** @typedef {SeriesName & SeriesHistory} Series */

/**
 * @typedef {object} SeriesState
 * @property {SeriesBudget[]} budgets The lowest first.
 * @property {boolean} stopped
 * @property {number} build_count
 * @property {{ build: string, recorded_at: string, median: number }} latest
 * @property {number[]} recent The newest medians.
 * @property {Step[]} steps The newest step among those, if there is one.
 */

/** @typedef {SeriesName & SeriesState} SeriesSummary */

/**
 * @typedef {object} StepOrigin
 * @property {SeriesName} series
 * @property {string} recorded_at
 * @property {string} first_suspect_build
 * @property {string} last_suspect_build
 * @property {Record<string, string>} [labels]
 */

/** @typedef {StepSize & StepOrigin} ListedStep */

/**
 * The reply to `summary=true`.
 * @typedef {object} Summary
 * @property {number} total
 * @property {number} stopped_total
 * @property {SeriesSummary[]} series
 * @property {number} steps_total
 * @property {ListedStep[]} steps The newest build first.
 * @property {Record<string, (string | null)[]>} choices The values that each filter can take.
 */

/**
 * A series at a build that exceeds a budget. Its `id` is the budget's.
 * @typedef {SeriesName & { series: string, stopped: boolean, build: string, median: number, max: number }} ExceededBudget
 */

/**
 * @typedef {object} Budget
 * @property {string} id
 * @property {string} budget As it was written.
 * @property {string | null} project Null stands for any, as it does for the next two.
 * @property {string | null} branch
 * @property {string | null} device
 * @property {"exceeded" | "unmatched" | "stopped" | "met"} status
 * @property {number} series_count
 * @property {ExceededBudget[]} exceeded At each series' newest build.
 */

export {};
