// `artflame metrics` on benchmark results and on the folders around them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "../support/builds.js";
import { directory, file, json, output, run } from "../support/cli.js";
import { outputFiles, resultsJson, writeFolder } from "../support/results.js";
import { coldLaunch } from "../support/system-traces.js";
import { zip } from "../support/zip.js";

const COLD = "com.example.StartupBenchmark.cold";
const metrics = { timeToInitialDisplayMs: [312.4, 1.1672485000000001] };
const plain = resultsJson({ benchmarks: [{ metrics }] });
const traces = [30_000, 20_000].map((inflateUs) => coldLaunch({ inflateUs }).perfetto());
const rows = (path) => json("metrics", path).metrics;
const runsOf = (path, metric) =>
  rows(path)
    .filter(({ name }) => name === metric)
    .map(({ benchmark, runs }) => [benchmark, runs]);

test("results give their runs exactly, with units, and percentiles for each iteration", () => {
  const benchmarks = [
    { name: "EMULATOR_UNLOCKED_cold", metrics: { ...metrics, "Hits %": [5] } },
    { name: "scroll[n=1]", sampledMetrics: { frameOverrunMs: [[-4, -2], [], [1, 2, 9]] } },
  ];
  const [first, second, third] = rows(file("units.json", resultsJson({ benchmarks })));
  assert.deepEqual(
    [first.benchmark, first.device, first.unit, first.runs],
    [COLD, "Pixel 8 (shiba, API 34)", "ms", metrics.timeToInitialDisplayMs],
  );
  assert.deepEqual([second.name, second.unit], ["Hits %", null]);
  assert.deepEqual([third.name, third.runs], ["frameOverrunMs.P50", [-3, 2]]);
  assert.match(output("metrics", "units.json", "--csv"), /,"Hits %",,0,5,"Pixel 8 \(shiba/);
});

test("the first layout is a bare array of times", () => {
  const old = JSON.stringify([{ name: "sort", className: "a.B", nanos: 2, runs: [2, 3] }]);
  assert.deepEqual(runsOf(file("old.json", old), "timeNs"), [["a.B.sort", [2, 3]]]);
});

test("the encoding, the line ends, packing and the file's name change nothing", () => {
  const expected = rows(file("a-benchmarkData.json", plain));
  const marked = `\ufeff${plain.replaceAll("\n", "\r\n")}`;
  for (const [name, bytes] of Object.entries({
    "marked.txt": marked,
    "wide.json": Buffer.from(marked, "utf16le"),
    "packed.gz": gzipSync(plain),
    "twice.zip": zip({ "a/renamed": marked, "b/copy.json": plain, "__MACOSX/._benchmarkData.json": "x" }),
  }))
    assert.deepEqual(rows(file(name, bytes)), expected, name);
});

test("malformed results are refused with the file and the place", () => {
  for (const [text, place] of [
    [plain.slice(0, 700), /cut off at line \d+, column \d+/],
    [plain.replace('"cold",', '"cold"'), /not valid JSON at line \d+/],
    [plain.replace("312.4,\n                        1.1", '"fast",1.1'), /benchmarks\[0\]\.metrics\.timeToInitialDisplayMs\.runs\[0\] must be a number/],
    ["", /empty/],
  ]) {
    const bundle = zip({ "good.json": plain, "Pixel/x-benchmarkData.json": text });
    const { status, stdout, stderr } = run(["metrics", file("bad.zip", bundle)]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /bad\.zip: Pixel\/x-benchmarkData\.json: /);
    assert.match(stderr, place);
  }
});

test("results past a limit are refused", () => {
  const refusal = (text) => run(["metrics", file("large.gz", gzipSync(text, { level: 1 }))]).stderr;
  assert.match(refusal(plain + " ".repeat(64 << 20)), /limit of 64 MiB/);
  assert.match(refusal(plain.replace('"runs": [', `"runs": [${"1,".repeat(2e6)}`)), /2,000,000 values/);
});

for (const listsTraces of [true, false])
  test(`traces are tied to their benchmarks, ${listsTraces ? "by the list" : "by name"}`, () => {
    const benchmarks = [
      { metrics, traces, methodTraces: [launch()] },
      { name: "cold_start[a=1]", metrics, traces: traces.slice(1) },
    ];
    const files = {
      ...outputFiles({ benchmarks: [{ metrics, traces: traces.slice(1) }], date: "2026-01-01-00-00-00" }),
      ...outputFiles({ benchmarks, listsTraces }),
    };
    const folder = writeFolder(join(directory, `tied-${listsTraces}`), files);
    for (const path of [folder, file("tied.zip", zip(files))]) {
      assert.deepEqual(runsOf(path, "launchMs"), [
        [COLD, [110, 100]],
        [`${COLD}_start[a=1]`, [100]],
      ]);
      assert.deepEqual(runsOf(path, "profiled.launchMs"), [[COLD, [143]]]);
      assert.deepEqual(runsOf(path, "timeToInitialDisplayMs")[0][1], metrics.timeToInitialDisplayMs);
      assert.match(run(["metrics", path]).stderr, /2026-01-01.*left from an earlier run/);
    }
  });

test("the system trace of the iteration that is method traced is no run", () => {
  const files = outputFiles({ benchmarks: [{ metrics, traces, methodTraces: [launch()] }], listsTraces: false });
  const first = Object.keys(files).find((name) => name.includes("iter000_"));
  files[first.replace("09-41-07", "09-42-00")] = coldLaunch({ inflateUs: 90_000 }).perfetto();
  const path = file("extra.zip", zip(files));
  assert.deepEqual(runsOf(path, "launchMs"), [[COLD, [110, 100]]]);
  assert.deepEqual(runsOf(path, "profiled.launchMs"), [[COLD, [143]]]);
});

test("devices stay apart, and a listed trace that is missing or outside is only a warning", () => {
  const listed = resultsJson({ model: "Moto", benchmarks: [{ metrics, traces }] });
  const bundle = zip({ "a/r.json": plain, "b/r.json": listed.replace('"filename": "', '"filename": "../') });
  const { stdout, stderr } = run(["metrics", file("devices.zip", bundle), "--json"]);
  assert.deepEqual(
    JSON.parse(stdout).metrics.map(({ device }) => device),
    ["Pixel 8 (shiba, API 34)", "Moto (shiba, API 34)"],
  );
  assert.match(stderr, /leaves their folder[^]*not beside them/);
});

test("a command for traces says what to do with results", () => {
  assert.match(run(["top", file("r.json", plain)]).stderr, /benchmark results.*artflame metrics/);
});
