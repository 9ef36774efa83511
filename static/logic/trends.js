// Series and steps as people read them. No DOM here, so Node can test it.

import { formatCount } from "./format.js";
import { clamp } from "./viewport.js";

/** @import { ListedStep, Series, SeriesName, Summary } from "../api/trend-types.js" */

/** @type {Map<string, [larger: string, factor: number]>} */
const LARGER_UNITS = new Map([
  ["ns", ["µs", 1000]],
  ["µs", ["ms", 1000]],
  ["kB", ["MB", 1024]],
  ["uW", ["mW", 1000]],
  ["uWs", ["mWs", 1000]],
]);
/** As many as the server's summary has of each series. */
export const RECENT_BUILDS = 30;
/** A sparkline spans at least this share of its level, so that noise does not look like change. */
const MIN_SPARK_SPAN = 0.15;

/**
 * As the chart writes it.
 * @param {number} value
 * @param {string | null} unit
 * @returns {string}
 */
export function formatValue(value, unit) {
  const size = Math.abs(value);
  const larger = LARGER_UNITS.get(unit ?? "");
  if (larger && size >= larger[1]) return formatValue(value / larger[1], larger[0]);
  const digits =
    size >= 999.95 && size < 1e12
      ? formatCount(Math.round(size))
      : Number(size.toPrecision(size < 100 ? 3 : 4));
  return `${value < 0 ? "-" : ""}${digits}${unit && unit !== "count" ? ` ${unit}` : ""}`;
}

/**
 * "+12.5 ms (+4.1%)". A share of a value that is not above zero would mislead, and is left out.
 * @param {number} from
 * @param {number} to
 * @param {string | null} unit
 */
export function formatDifference(from, to, unit) {
  const sign = to > from ? "+" : "";
  const share = from > 0 && to > 0 ? ` (${sign}${((100 * (to - from)) / from).toFixed(1)}%)` : "";
  return `${sign}${formatValue(to - from, unit)}${share}`;
}

/** @param {string} commit A hash is cut to its usual length. A tag stays whole. */
export function shortCommit(commit) {
  return /^[0-9a-f]{12,}$/i.test(commit) ? commit.slice(0, 8) : commit;
}

/** @param {string} benchmark It loses the package that it starts with. */
export function shortBenchmark(benchmark) {
  return benchmark.replace(/^([a-z0-9_]+\.)+(?=[A-Z])/, "");
}

/**
 * "StartupBenchmark.cold": the title without the metric.
 * @param {SeriesName} series
 */
export function benchmarkName({ title, metric, benchmark }) {
  return title.endsWith(` ${metric}`) ? title.slice(0, -metric.length - 1) : (benchmark ?? "");
}

/** @param {Partial<SeriesName>} series */
export function placeOf({ project, branch, device, variant }) {
  return [project, branch, device, variant].filter(Boolean).join(", ");
}

/**
 * @param {string} first
 * @param {string} last
 */
export function describeSuspects(first, last) {
  return first === last ? `at build ${first}` : `at one of builds ${first} to ${last}`;
}

/**
 * The steps of each build, in the order in which the builds first occur. Two projects or branches
 * may each have a build of the same name. Within a build, what got worse comes first, and of that,
 * what has a cause.
 * @param {ListedStep[]} steps
 */
export function groupByBuild(steps) {
  /** @type {Map<string, ListedStep[]>} */
  const groups = new Map();
  for (const step of steps) {
    const key = JSON.stringify([step.series.project, step.series.branch, step.build]);
    groups.set(key, groups.get(key) ?? []).get(key)?.push(step);
  }
  /** @param {ListedStep} step */
  const rank = (step) => 2 * ["worse", "better", null].indexOf(step.direction) + Number(!step.cause);
  return [...groups].map(([key, group]) => ({
    key,
    steps: group.sort((a, b) => rank(a) - rank(b)),
  }));
}

/**
 * The summary of series that are not stored, such as those of a method.
 * @param {Series[]} series
 * @returns {Summary}
 */
export function summaryOf(series) {
  const rows = series.map(({ builds, steps, ...name }) => {
    const recent = builds.slice(-RECENT_BUILDS).map(({ median }) => median);
    const skipped = builds.length - recent.length;
    const newest = steps.slice(-1).map((step) => ({ ...step, index: step.index - skipped }));
    const { build, recorded_at, median } = builds[builds.length - 1];
    const latest = { build, recorded_at: recorded_at ?? "", median };
    const recentSteps = newest.filter(({ index }) => index >= 0);
    return { ...name, build_count: builds.length, latest, recent, steps: recentSteps };
  });
  const steps = series.flatMap((each) =>
    each.steps.map((step) => ({
      ...step,
      series: each,
      recorded_at: each.builds[step.index].recorded_at ?? "",
      labels: each.builds[step.index].labels,
      first_suspect_build: each.builds[step.first_suspect].build,
      last_suspect_build: each.builds[step.last_suspect].build,
    })),
  );
  return {
    total: rows.length,
    stopped_total: rows.filter(({ stopped }) => stopped).length,
    series: rows,
    steps_total: steps.length,
    steps: steps.sort((a, b) => b.recorded_at.localeCompare(a.recorded_at)),
    choices: {},
  };
}

/**
 * The points of a small line, with the newest at the right edge.
 * @param {number[]} values
 * @param {{ widthPx: number, heightPx: number, slots: number }} box `slots` values fill its width.
 * @returns {[xPx: number, yPx: number][]}
 */
export function sparkPoints(values, { widthPx, heightPx, slots }) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(high - low, MIN_SPARK_SPAN * Math.max(-low, high)) || 1;
  const gapPx = widthPx / (Math.max(slots, values.length) - 1);
  return values.map((value, index) => [
    widthPx - (values.length - 1 - index) * gapPx,
    heightPx * (0.5 - (value - (low + high) / 2) / span),
  ]);
}

/** Where a chart has drawn its builds. parser/write/trends_svg.h describes the attributes. */
export class Plot {
  /** @param {Record<string, string | undefined>} dataset */
  constructor({ plot = "", range = "", builds }) {
    const [leftPx, topPx, rightPx, bottomPx, low, high] = `${plot} ${range}`.split(" ").map(Number);
    this.leftPx = leftPx;
    this.topPx = topPx;
    this.rightPx = rightPx;
    this.bottomPx = bottomPx;
    this.low = low;
    this.high = high;
    this.count = Number(builds);
  }

  /** @param {number} build */
  xPx(build) {
    return this.leftPx + ((build + 0.5) * (this.rightPx - this.leftPx)) / this.count;
  }

  /** @param {number} value */
  yPx(value) {
    const share = clamp((value - this.low) / (this.high - this.low), 0, 1);
    return this.bottomPx - share * (this.bottomPx - this.topPx);
  }

  /** @param {number} xPx */
  buildAt(xPx) {
    const share = (xPx - this.leftPx) / (this.rightPx - this.leftPx);
    return clamp(Math.floor(share * this.count), 0, this.count - 1);
  }
}
