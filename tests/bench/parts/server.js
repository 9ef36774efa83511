// The server: an upload until it is ready to view, then queries on the stored trace.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "../../support/server.js";
import { measure, median, summarize, timeRequest, timeUpload, watchMemory } from "../measure.js";
import { costCells, printTable, progress, size, speedup, time } from "../report.js";

const QUERIES = [
  "flame?width=1500",
  "flame?width=1500&thread=all",
  "flame?width=1500&inverted=true",
  "timeline?width=1500",
  "timeline?width=1500&tracks=true&thread=all",
  "methods?limit=50",
  "methods?limit=50&thread=all",
];

// As shares of the trace's duration.
const RANGES = [
  [0.013, 0.987],
  [0.21, 0.73],
  [0.57, 0.67],
  [0.333, 0.343],
  [0.8, 0.8001],
];

function bytesUnder(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.size;
  return readdirSync(path).reduce((sum, name) => sum + bytesUnder(join(path, name)), 0);
}

/** Each run names another `interval`, which changes no work but misses the cache of replies. */
async function timeQuery(url, runs) {
  const results = [];
  for (let run = 1; run <= runs; run++) results.push(await timeRequest(`${url}&interval=${run}ms`));
  const failed = results.find(({ status }) => status !== 200);
  if (failed) throw new Error(`${url} answered ${failed.status}`);
  return { ms: median(results.map(({ ms }) => ms)), bytes: results[0].bytes };
}

async function queryRows(bench, trace, traceUrl, durationNs) {
  const peer = await bench.peer(trace);
  const rows = [];
  for (const query of QUERIES) {
    const whole = await timeQuery(`${traceUrl}/${query}`, bench.runs);
    const parts = [];
    for (const range of RANGES) {
      const [from, to] = range.map((share) => Math.ceil(share * durationNs));
      parts.push(
        await timeQuery(`${traceUrl}/${query}&from_ns=${from}&to_ns=${to + 1}`, bench.runs),
      );
    }
    const slowestMs = Math.max(...parts.map(({ ms }) => ms));
    rows.push([
      rows.length ? "" : trace.name,
      query,
      time(whole.ms),
      time(slowestMs),
      size(Math.max(whole.bytes, ...parts.map(({ bytes }) => bytes))),
      speedup({ ms: Math.max(whole.ms, slowestMs) }, peer),
    ]);
  }
  return rows;
}

/** No upload can be safely stored sooner than the disk takes its bytes. */
async function timeDisk(trace, folder) {
  const copy = join(folder, "copy");
  const result = await measure(["dd", `if=${trace.path}`, `of=${copy}`, "bs=4M", "conv=fdatasync"]);
  rmSync(copy, { force: true });
  return result;
}

/** Each upload goes to a new server with an empty data directory. The last one is also queried. */
async function measureTrace(bench, trace) {
  const uploads = [];
  const copies = [];
  let indexBytes = 0;
  let queries = [];
  for (let run = 1; run <= bench.runs; run++) {
    const running = await startServer();
    try {
      const emptyBytes = bytesUnder(running.dataDir);
      const { result, samples } = await watchMemory(running.pid, async () => {
        const upload = await timeUpload(running.url, trace.path);
        if (run < bench.runs || upload.failure) return upload;
        indexBytes = bytesUnder(running.dataDir) - emptyBytes - trace.bytes;
        const traceUrl = `${running.url}/api/v1/traces/${upload.reply.id}`;
        queries = await queryRows(bench, trace, traceUrl, upload.reply.duration_ns);
        return upload;
      });
      uploads.push({ ...result, peakBytes: samples.reduce((a, b) => Math.max(a, b)) });
      copies.push(await timeDisk(trace, running.dataDir));
    } finally {
      await running.stop();
    }
  }
  return { upload: summarize(uploads), copy: summarize(copies), indexBytes, queries };
}

export async function server(bench) {
  const uploadRows = [];
  const allQueryRows = [];
  for (const trace of bench.traces()) {
    progress(`server: ${trace.name}`);
    const peer = await bench.peer(trace);
    const { upload, copy, indexBytes, queries } = await measureTrace(bench, trace);
    const index = `${size(indexBytes)}, ${Math.round((100 * indexBytes) / trace.bytes)}% of the trace`;
    uploadRows.push([
      trace.name,
      ...costCells(upload),
      speedup(upload, peer),
      upload.failure ? "" : index,
    ]);
    uploadRows.push(["Only copying it to disk", costCells(copy)[0], "", speedup(copy, peer), ""]);
    allQueryRows.push(...queries);
  }
  printTable(
    "`curl -F` until stored and ready",
    ["Trace", "Time", "Server's peak anonymous memory", "Against dmtracedump", "Index and catalog"],
    uploadRows,
  );
  printTable(
    "Queries on the stored trace",
    ["Trace", "Query", "Whole", "Slowest range", "Largest reply", "Slowest against dmtracedump"],
    allQueryRows,
  );
}
