// A bounded load on loopback: viewers browse one trace while others upload and delete theirs.
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../../support/server.js";
import { percentile, timeRequest, timeUpload, watchMemory } from "../measure.js";
import { printTable, progress, size, time } from "../report.js";

const VIEWERS = 100;
const UPLOADERS = 4;
const MEAN_PAUSE_MS = 2000;
// The most that a share of the queries may take, as a fraction of dmtracedump's time on the trace.
const TARGETS = [
  { name: "Median query", share: 0.5, divisor: 20 },
  { name: "99th percentile", share: 0.99, divisor: 4 },
];
const ROUTES = ["flame", "timeline", "methods"];

const failed = (error) => ({ status: 0, ms: 0, failure: error.message });

/** Asks for a random range, looks at it for a while, and asks again. */
async function view(traceUrl, durationNs, endMs, results) {
  for (;;) {
    await sleep(Math.random() * 2 * MEAN_PAUSE_MS);
    if (performance.now() >= endMs) return;
    const route = ROUTES[Math.floor(Math.random() * ROUTES.length)];
    const fromNs = Math.floor(Math.random() * durationNs);
    const toNs = fromNs + 1 + Math.floor(Math.random() * (durationNs - fromNs));
    const url = `${traceUrl}/${route}?from_ns=${fromNs}&to_ns=${toNs}`;
    results[route].push(await timeRequest(url).catch(failed));
  }
}

/**
 * Deletes the trace after each upload, so that the next one is new to the server again. Resolves to
 * the number of uploads that were answered before the end.
 */
async function upload(serverUrl, trace, endMs, results) {
  let count = 0;
  while (performance.now() < endMs) {
    const result = await timeUpload(serverUrl, trace.path);
    results.upload.push(result);
    if (result.failure) {
      await sleep(1000);
      continue;
    }
    const startMs = performance.now();
    if (startMs < endMs) count++;
    const url = `${serverUrl}/api/v1/traces/${result.reply.id}`;
    const { status } = await fetch(url, { method: "DELETE" }).catch(failed);
    results.delete.push({ status, ms: performance.now() - startMs });
  }
  return count;
}

function latencyRow(name, results) {
  const answered = results.filter(({ status }) => status >= 200 && status < 300);
  const busy = results.filter(({ status }) => status === 503).length;
  const errors = results.length - answered.length - busy;
  if (errors) process.exitCode = 1;
  const latencies = answered.map(({ ms }) => ms);
  const at = (share) => (latencies.length ? time(percentile(latencies, share)) : "");
  return [name, answered.length, busy, errors, ...[0.5, 0.95, 0.99, 1].map(at)];
}

function printTargets(peer, results, uploadCounts) {
  // A query that got no answer counts as the slowest.
  const latencies = ROUTES.flatMap((route) => results[route]).map(({ status, ms }) =>
    status === 200 ? ms : Infinity,
  );
  const verdict = (isMet) => (isMet ? "met" : "missed");
  const rows = TARGETS.map(({ name, share, divisor }) => {
    const ms = percentile(latencies, share);
    const target = `D/${divisor} = ${time(peer.ms / divisor)}`;
    return [name, `${time(ms)} = D/${(peer.ms / ms).toFixed(1)}`, target, verdict(ms <= peer.ms / divisor)];
  });
  const allAdvance = uploadCounts.every((count) => count > 0);
  printTable(
    `The same against D, the ${time(peer.ms)} that dmtracedump takes on the viewed trace`,
    ["", "Measured", "Target", "Result"],
    [...rows, ["Uploads by client", uploadCounts.join(", "), "each advances", verdict(allAdvance)]],
  );
}

function printResults(bench, viewed, results, samples) {
  printTable(
    `${VIEWERS} viewers during ${UPLOADERS} uploads of ${size(viewed.bytes)}, for ${bench.seconds} s`,
    ["Request", "Answered", "503", "Errors", "Median", "95%", "99%", "Slowest"],
    Object.entries(results).map(([name, list]) => latencyRow(name, list)),
  );
  const quarter = Math.ceil(samples.length / 4);
  const peaks = [0, 1, 2, 3].map((n) =>
    percentile(samples.slice(n * quarter, (n + 1) * quarter), 1),
  );
  console.log(`\nEach viewer pauses ${time(MEAN_PAUSE_MS)} on average between requests.`);
  console.log(`The server's peak anonymous memory by quarter: ${peaks.map(size).join(", ")}.`);
}

/** The first trace is viewed and the others are uploaded. */
function chooseTraces(bench) {
  const count = 1 + UPLOADERS;
  if (!bench.hasNamedTraces)
    return Array.from({ length: count }, (_, index) =>
      bench.generate("app", bench.middleSize, { seed: 1 + index }),
    );
  if (bench.traces().length !== count) throw new Error(`The load needs ${count} different traces.`);
  return bench.traces();
}

export async function load(bench) {
  const [viewed, ...uploaded] = chooseTraces(bench);
  const peer = await bench.peer(viewed);
  if (peer.failure) throw new Error(`dmtracedump: ${peer.failure}`);
  progress(`load for ${bench.seconds} s`);
  const server = await startServer();
  try {
    const { reply, failure } = await timeUpload(server.url, viewed.path);
    if (failure) throw new Error(failure);
    const traceUrl = `${server.url}/api/v1/traces/${reply.id}`;
    const results = Object.fromEntries([...ROUTES, "upload", "delete"].map((name) => [name, []]));
    const endMs = performance.now() + 1000 * bench.seconds;
    const { result, samples } = await watchMemory(server.pid, () =>
      Promise.all([
        ...Array.from({ length: VIEWERS }, () => view(traceUrl, reply.duration_ns, endMs, results)),
        ...uploaded.map((trace) => upload(server.url, trace, endMs, results)),
      ]),
    );
    printResults(bench, viewed, results, samples);
    printTargets(peer, results, result.slice(VIEWERS));
  } finally {
    await server.stop();
  }
}
