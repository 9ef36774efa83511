// A long history of many series: reading it, beside a flame graph, and storing one more build.
import { noisyRuns, resultsJson } from "../../support/results.js";
import { startServer } from "../../support/server.js";
import { median, timeRequest, timeUpload } from "../measure.js";
import { printTable, progress, size, time, times } from "../report.js";

const BENCHMARKS = 200;
const METRICS = 10;
const SERIES = BENCHMARKS * METRICS;
const SAMPLED_BUILDS = 15;
/** As in static/trends/series-table.js. */
const PAGE_ROWS = 40;

/** Each series steps by a tenth, up and then down, every 250 builds. */
function resultsOf(build) {
  const runsOf = (series) => {
    const level = (50 + (series % 400)) * (Math.floor((build + series) / 250) % 2 ? 1.1 : 1);
    return noisyRuns(level, { seed: build * SERIES + series });
  };
  const benchmarks = Array.from({ length: BENCHMARKS }, (_, benchmark) => ({
    className: `com.example.shop.benchmark.Screen${benchmark >> 2}Benchmark`,
    name: `case${benchmark % 4}`,
    metrics: Object.fromEntries(
      Array.from({ length: METRICS }, (_, i) => [`part${i}SumMs`, runsOf(benchmark * METRICS + i)]),
    ),
  }));
  return resultsJson({ benchmarks });
}

/** Resolves to the time of each upload. */
async function storeBuilds(server, count) {
  const uploadsMs = [];
  for (let build = 1; build <= count; build++) {
    if (build % 100 === 1) progress(`trends: build ${build} of ${count}`);
    const text = resultsOf(build);
    const startMs = performance.now();
    await server.upload(text, {
      labels: { build, branch: "main", commit: `commit${build}`, suite: "nightly" },
      recorded_at: new Date(Date.now() - (count - build) * 86400e3).toISOString(),
    });
    uploadsMs.push(performance.now() - startMs);
  }
  return uploadsMs;
}

/** `urlOf` takes the number of the run. */
async function timeRuns(urlOf, runs) {
  const results = [];
  for (let run = 1; run <= runs; run++) results.push(await timeRequest(urlOf(run)));
  const failed = results.find(({ status }) => status !== 200);
  if (failed) throw new Error(`${urlOf(1)} answered ${failed.status}`);
  return { ms: median(results.map(({ ms }) => ms)), bytes: results[0].bytes };
}

async function readingRows(server, trace, runs) {
  const { reply, failure } = await timeUpload(server.url, trace.path);
  if (failure) throw new Error(failure);
  // Another `interval` changes no work but misses the cache of replies, which trends do not use.
  const flameUrl = `${server.url}/api/v1/traces/${reply.id}/flame?width=1500&inverted=true`;
  const flame = await timeRuns((run) => `${flameUrl}&interval=${run}ms`, runs);
  const url = `${server.url}/api/v1/trends`;
  const { series } = await (await fetch(`${url}?summary=true&limit=${runs}`)).json();
  const requests = {
    "What `/trends` asks for": () => `${url}?summary=true&limit=${PAGE_ROWS}&steps_status=open`,
    "Its last page": () =>
      `${url}?summary=true&limit=${PAGE_ROWS}&offset=${SERIES - PAGE_ROWS}&steps_limit=1`,
    "With a label and a search": () =>
      `${url}?summary=true&limit=${PAGE_ROWS}&label=suite=nightly&q=case1`,
    "One series, with every run": (run) => `${url}?series=${series[run - 1].id}`,
    "Its chart": (run) => `${url}?series=${series[run - 1].id}&format=svg`,
  };
  const rowOf = (name, { ms, bytes }) => [name, time(ms), size(bytes), times(ms / flame.ms)];
  const rows = [rowOf(`Inverted flame graph of ${trace.name}`, flame)];
  for (const [name, urlOf] of Object.entries(requests))
    rows.push(rowOf(name, await timeRuns(urlOf, runs)));
  return rows;
}

export async function trends(bench) {
  const trace = bench.generate("app", bench.sizes.at(-1));
  const server = await startServer({ args: ["--quiet"] });
  try {
    const uploadsMs = await storeBuilds(server, bench.builds);
    const lengths = [15, 120, 250, 500].filter((length) => length < bench.builds);
    printTable(
      `Storing one more build of ${SERIES} series`,
      ["Builds so far", `Median of the last ${SAMPLED_BUILDS}`],
      [...lengths, bench.builds].map((length) => [
        length,
        time(median(uploadsMs.slice(0, length).slice(-SAMPLED_BUILDS))),
      ]),
    );
    printTable(
      `Reading ${SERIES} series of ${bench.builds} builds`,
      ["Request", "Time", "Reply", "Share of the flame graph's time"],
      await readingRows(server, trace, bench.runs),
    );
  } finally {
    await server.stop();
  }
}
