// Synthetic nightly builds, for the tests of trends, budgets and webhooks. Nights count from 1.
import { launch } from "./builds.js";
import { noisyRuns, outputFiles, resultsJson } from "./results.js";

export const TRENDS = "/api/v1/trends";
export const METRIC = "timeToInitialDisplayMs";
export const BENCHMARK = "com.example.StartupBenchmark.cold";

const DAY_MS = 86_400_000;
const START_MS = Date.now() - 61 * DAY_MS;

/** Night 60 was a day ago. */
export const dateOf = (night) => new Date(START_MS + night * DAY_MS).toISOString();
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
export const nights = (count = 30) => range(1, count);

/** Each pair is a number of nights and their level. */
export const levelsOf = (...stretches) => stretches.flatMap(([count, ms]) => Array(count).fill(ms));

/**
 * One result file, with a benchmark for each of `names`. `levels` has the value about which each
 * metric's runs scatter, or is that of METRIC.
 */
export function resultsOf(night, levels, { names = ["cold"], ...run } = {}) {
  const entries = Object.entries(typeof levels === "number" ? { [METRIC]: levels } : levels);
  const runsOf = (level, i) => noisyRuns(level, { count: 5, noise: 0.01, seed: 1000 * i + night });
  const metrics = Object.fromEntries(entries.map(([name, level], i) => [name, runsOf(level, i)]));
  return resultsJson({ benchmarks: names.map((name) => ({ name, metrics })), ...run });
}

/** Stores such a file as the build `night`. */
export function uploadNight(server, night, levels, { labels, date = dateOf(night), ...run } = {}) {
  return server.upload(resultsOf(night, levels, run), {
    fileName: "benchmarkData.json",
    labels: { build: night, branch: "main", commit: `c${night}`, ...labels },
    recorded_at: date,
  });
}

/** Stores a build for each level that is not null, up to the night `last`. */
export async function uploadNights(server, levels, { last = 60, ...options } = {}) {
  for (const [i, ms] of levels.entries())
    if (ms !== null) await uploadNight(server, last - levels.length + 1 + i, ms, options);
}

/** Nights whose start-up takes a third longer from the eleventh on. The thirteenth reveals that. */
export async function uploadSlowdown(server, { nights = range(1, 14), ...options } = {}) {
  for (const night of nights) await uploadNight(server, night, night > 10 ? 400 : 300, options);
}

// The rest gives whole output folders, in which one method gets slower from this night on.
export const SLOW_NIGHT = 21;

/** A night's one method trace, in which Catalog.parse takes about 40 ms, and later 90 ms. */
export const nightTrace = (night) =>
  launch({ run: night, parseUs: night >= SLOW_NIGHT ? 90000 : 40000 });

/** A night's files by their paths. The launch takes about 300 ms, and later 345 ms. */
export function nightFiles(night, benchmark = {}, run = {}) {
  const runs = noisyRuns(night >= SLOW_NIGHT ? 345 : 300, { seed: night });
  const metrics = { [METRIC]: runs };
  return outputFiles({
    benchmarks: [{ metrics, methodTraces: [nightTrace(night)], ...benchmark }],
    ...run,
  });
}
