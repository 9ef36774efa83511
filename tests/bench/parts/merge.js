// Many stored traces as one, beside running `top` on each of their files.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { program, startServer } from "../../support/server.js";
import { measure, median, percentile, timeRequest, watchMemory } from "../measure.js";
import { printTable, progress, size, time, times } from "../report.js";

const UPLOADERS = 4;
const FIRST_TARGET = 3;
const LATER_TARGET = 30;
// Each is asked for with another number, so that no reply comes from the cache.
const LATER_VIEWS = {
  Methods: (n) => `methods?sort=total&limit=${51 + n}`,
  "Methods by P90": (n) => `methods?sort=p90&limit=${51 + n}`,
  Flame: (n) => `flame?width=${1201 + n}`,
  "Flame with a search": (n) => `flame?hide_idle=true&search=draw&width=${1201 + n}`,
};

const verdict = (isMet) => (isMet ? "met" : "missed");

/** The same trace with other bytes: only the start time in its binary header differs. */
function distinctCopy(bytes, number) {
  const header = bytes.subarray(0, 4).toString() === "SLOW" ? 0 : bytes.indexOf("*end\nSLOW") + 5;
  if (bytes.toString("latin1", header, header + 4) !== "SLOW" || (bytes[header + 4] & 15) > 3)
    throw new Error("The part merge needs ART method traces of version 1 to 3, not gzipped.");
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(number, header + 8);
  return copy;
}

/** Resolves to the id of one of them. */
async function uploadCopies(server, sources, first, end, set) {
  let next = first;
  let id;
  async function work() {
    for (let number; (number = next++) < end; )
      ({ id } = await server.upload(distinctCopy(sources[number % sources.length].content, number), { labels: { set } }));
  }
  await Promise.all(Array.from({ length: UPLOADERS }, work));
  return id;
}

async function mustTime(url) {
  const { ms, status } = await timeRequest(url);
  if (status !== 200) throw new Error(`${url} answered ${status}`);
  return ms;
}

/** One shell runs them all, so that starting a process from Node.js is not counted. */
async function timeTopOnEach(paths) {
  const script = 'program=$1; shift; for file; do "$program" top "$file" --json || exit; done';
  const result = await measure(["sh", "-c", script, "sh", program, ...paths]);
  if (result.failure) throw new Error(`top: ${result.failure}`);
  return result.ms;
}

function sumOfTops(paths) {
  const sums = new Map();
  for (const path of new Set(paths)) {
    const copies = paths.filter((other) => other === path).length;
    const args = ["top", path, "--json", "--limit", "0"];
    const reply = JSON.parse(execFileSync(program, args, { maxBuffer: Infinity, stdio: "pipe" }));
    for (const row of reply.methods) {
      const sum = sums.get(row.name + row.signature) ?? { self_ns: 0, total_ns: 0, calls: 0 };
      for (const field of Object.keys(sum)) sum[field] += copies * (row[field] ?? 0);
      sums.set(row.name + row.signature, sum);
    }
  }
  return sums;
}

/** Synthetic names lose their numbers in a merge, so those rows are checked by their sum. */
function equalsSum(merged, paths) {
  const sums = sumOfTops(paths);
  const selfOf = (rows) => [...rows].reduce((sum, row) => sum + row.self_ns, 0);
  const matches = (row) =>
    Object.entries(sums.get(row.name + row.signature) ?? { absent: 1 }).every(([field, value]) => (row[field] ?? 0) === value);
  const plain = merged.methods.filter((row) => !(row.name + row.signature).includes("*"));
  return merged.trace_count === paths.length && plain.every(matches) && selfOf(merged.methods) === selfOf(sums.values());
}

/** Another user's queries about one trace, until `isDone()`. */
async function otherQueries(traceUrl, isDone) {
  const list = [];
  do {
    list.push(await mustTime(`${traceUrl}/flame?from_ns=${Math.floor(Math.random() * 1e6)}`));
    await sleep(20);
  } while (!isDone(list));
  return list;
}

async function measureSet(bench, sources, count) {
  progress(`merge of ${count} traces`);
  const paths = Array.from({ length: count }, (_, i) => sources[i % sources.length].path);
  const server = await startServer({ args: ["--quiet"] });
  try {
    const traceUrl = `${server.url}/api/v1/traces/${await uploadCopies(server, sources, 0, count, "all")}`;
    const view = (path) => `${server.url}/api/v1/traces/merged/${path}&label=set=all`;
    const topMs = await timeTopOnEach(paths);
    const quiet = await otherQueries(traceUrl, (list) => list.length === 20);
    let isAnswered = false;
    const { result, samples } = await watchMemory(server.pid, () =>
      Promise.all([
        mustTime(view("methods?limit=50")).finally(() => (isAnswered = true)),
        otherQueries(traceUrl, () => isAnswered),
      ]),
    );
    const later = {};
    for (const [name, pathOf] of Object.entries(LATER_VIEWS)) {
      const list = [];
      for (let run = 0; run < bench.runs; run++) list.push(await mustTime(view(pathOf(run))));
      later[name] = median(list);
    }
    const isExact = equalsSum(await (await fetch(view("methods?limit=0"))).json(), paths);
    if (!isExact) process.exitCode = 1;
    await uploadCopies(server, sources, count, count + 1, "all");
    const oneMoreMs = await mustTime(view("methods?limit=50"));
    return { count, topMs, firstMs: result[0], busy: result[1], quiet, later, oneMoreMs, isExact, peakBytes: percentile(samples, 1) };
  } finally {
    await server.stop();
  }
}

export async function merge(bench) {
  const traces = bench.hasNamedTraces ? bench.traces() : [1, 2, 3, 4].map((seed) => bench.generate("app", 1, { seed }));
  const sources = traces.map(({ path }) => ({ path, content: readFileSync(path) }));
  const sets = [];
  for (const count of bench.copies) sets.push(await measureSet(bench, sources, count));
  const row = (name, target, cell) => [name, target, ...sets.map(cell)];
  const speed = (name, target, msOf) =>
    row(name, `${target}×`, (set) => `${time(msOf(set))}, ${times(set.topMs / msOf(set))}: ${verdict(set.topMs >= target * msOf(set))}`);
  const latency = (list) => `${time(median(list))} / ${time(percentile(list, 0.99))}`;
  printTable(
    `Stored copies of ${traces.length} traces, merged, against \`top\` on each file`,
    ["", "Target", ...sets.map(({ count }) => `${count} traces`)],
    [
      row("`top` on each file (one run)", "", (set) => time(set.topMs)),
      row("Merged methods equal their sum", "exactly", (set) => verdict(set.isExact)),
      speed("First answer (one run)", FIRST_TARGET, (set) => set.firstMs),
      row("The same for each trace", "level", (set) => `${(set.firstMs / set.count).toFixed(2)} ms`),
      ...Object.keys(LATER_VIEWS).map((name) => speed(`Later: ${name}`, LATER_TARGET, (set) => set.later[name])),
      row("After one more upload", "", (set) => time(set.oneMoreMs)),
      row("The server's peak anonymous memory", "", (set) => size(set.peakBytes)),
      row("Another user's query, median / 99%", "", (set) => latency(set.quiet)),
      row("The same during the merge", "", (set) => latency(set.busy)),
    ],
  );
}
