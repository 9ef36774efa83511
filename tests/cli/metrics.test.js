// `artflame metrics`.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/builds.js";
import { directory, file, json, output, run } from "../support/cli.js";
import { writeFolder } from "../support/results.js";
import { MAIN, SystemTrace, coldLaunch } from "../support/system-traces.js";
import { call, writeTrace } from "../support/traces.js";

const cold = file("cold.perfetto-trace", coldLaunch().perfetto());
const runsOf = (...args) =>
  Object.fromEntries(json("metrics", ...args).metrics.map(({ name, runs }) => [name, runs]));

function assertRuns(got, want) {
  for (const [name, runs] of Object.entries(want)) assert.deepEqual(got[name], runs, name);
}

test("a system trace has Macrobenchmark's metrics, with interpolated percentiles", () => {
  // The frames take 20, 10 and 35 ms, and overrun by -10, -6 and 19 ms.
  assertRuns(runsOf(cold), {
    timeToInitialDisplayMs: [100],
    timeToFullDisplayMs: [130],
    frameCount: [3],
    "frameDurationCpuMs.P50": [20],
    "frameDurationCpuMs.P90": [32],
    "frameDurationCpuMs.P99": [34.7],
    "frameOverrunMs.P50": [-6],
    "frameOverrunMs.P95": [16.5],
    launchMs: [100],
    bindApplicationMs: [30],
    lockContentionMs: [20],
    recompositionMs: [0],
    sqliteMs: undefined,
  });
  assert.deepEqual(json("metrics", cold).metrics[0], {
    benchmark: null,
    name: "timeToInitialDisplayMs",
    unit: "ms",
    runs: [100],
    median: 100,
  });
});

test("a range leaves out the frames outside it, and text has no deadlines", () => {
  assertRuns(runsOf(cold, "--range", "startup"), { frameCount: [1], lockContentionMs: [0] });
  assertRuns(runsOf(file("cold.txt", coldLaunch().atrace())), {
    frameCount: [3],
    "frameOverrunMs.P50": undefined,
  });
});

test("each launch is a run, and a range chooses the one that is the start-up", () => {
  const trace = new SystemTrace();
  for (const [start, length] of [[0, 30_000], [100_000, 50_000]]) {
    const end = start + length;
    trace.launch(start, end).section(MAIN, "activityStart", start + 1000, end - 10_000);
    trace.frame([end - 9000, end - 4000], [end - 5000, end]);
  }
  const twice = file("twice.perfetto-trace", trace.perfetto());
  assertRuns(runsOf(twice), { timeToInitialDisplayMs: [30, 50], launchMs: [30] });
  assertRuns(runsOf(twice, "--from", "40ms", "--range", "startup"), {
    timeToInitialDisplayMs: [50],
    launchMs: [50],
  });
});

test("a method trace has its busy time, its launch, its recorded phases and every rule", () => {
  const trace = file("launch.trace", launch());
  assertRuns(runsOf(trace), {
    busyMs: [json("findings", trace).busy_ns / 1e6],
    launchMs: [143],
    launchActivityMs: [113],
    bindApplicationMs: undefined,
    binderMs: [48],
    sqliteMs: [0],
    frameCount: undefined,
  });
  const text = output("metrics", trace);
  assert.match(text, /^ +Median +Min +Max +Runs +Metric\n[^]* 48.0 +48.0 +48.0 +1 {2}binderMs\n/);
  assert.doesNotMatch(text, /sqliteMs/);
});

test("a folder's traces are runs of the benchmarks that their names give", () => {
  mkdirSync(join(directory, "output"));
  const add = (name, inflateUs) => file(`output/${name}`, coldLaunch({ inflateUs }).perfetto());
  add("Startup_cold_iter000_2026-01-02.perfetto-trace", 30_000);
  add("Startup_cold_iter001_2026-01-02.perfetto-trace", 20_000);
  add("=Scroll_iter000_2026-01-02.perfetto-trace", 50_000);
  file("output/Startup_cold_iter000-methodTracing-2026-01-02.trace", launch());
  file("output/notes.txt", "Not a trace.");
  const launches = json("metrics", "output").metrics.filter(({ name }) => name === "launchMs");
  assert.deepEqual(
    launches.map(({ benchmark, runs, median }) => [benchmark, runs, median]),
    [
      ["=Scroll", [130], 130],
      ["Startup_cold", [110, 100], 105],
    ],
  );
  const profiled = json("metrics", "output").metrics.find(({ name }) => name === "profiled.launchMs");
  assert.deepEqual([profiled.benchmark, profiled.runs], ["Startup_cold", [143]]);
  assert.match(
    output("metrics", "output", "--csv"),
    /^benchmark,name,unit,run,value\n"'=Scroll","timeToInitialDisplayMs",ms,0,130\n/,
  );
});

test("a benchmark's method trace is kept apart from its system traces, whatever its name", () => {
  mkdirSync(join(directory, "mixed"));
  file("mixed/Start_iter000.perfetto-trace", coldLaunch().perfetto());
  file("mixed/Start_iter001.trace", launch());
  const launches = json("metrics", "mixed").metrics.filter(({ name }) => name.endsWith("launchMs"));
  assert.deepEqual(
    launches.map(({ name, runs }) => [name, runs.length]),
    [["launchMs", 1], ["profiled.launchMs", 1]],
  );
});

test("wrong usage and unreadable files are refused", () => {
  assert.equal(run(["metrics"]).status, 2);
  assert.equal(run(["metrics", cold, "--json", "--csv"]).status, 2);
  const { status, stdout, stderr } = run(["metrics", cold, file("notes.txt", "Not a trace.")]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /notes\.txt/);
});

test("a recording that holds nothing is no run of zero", () => {
  const empty = writeTrace({ threads: [{ name: "main", steps: [] }] });
  const good = writeTrace({ threads: [{ name: "main", steps: [call("a.B.c", 5000)] }] });
  for (const command of [["metrics"], ["trends", file("good.trace", good)]]) {
    const alone = run([...command, file("empty.trace", empty)]);
    assert.deepEqual([alone.status, alone.stdout], [1, ""]);
    assert.match(alone.stderr, /empty\.trace: The trace has no records/);
  }
  writeFolder(join(directory, "half-empty"), { "a.trace": good, "b.trace": empty });
  const mixed = run(["metrics", "half-empty", "--json"]);
  assert.match(mixed.stderr, /b\.trace.*no records/);
  assert.deepEqual(JSON.parse(mixed.stdout).metrics.filter(({ name }) => name === "busyMs").map(({ runs }) => runs), [[5]]);
  const { series } = JSON.parse(run(["trends", "good.trace", "half-empty", "--json"]).stdout);
  assert.equal(series.filter(({ metric }) => metric === "busyMs").length, 1);
});
