// `artflame metrics --budget`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/builds.js";
import { file, run } from "../support/cli.js";
import { outputFiles, resultsJson } from "../support/results.js";
import { call } from "../support/traces.js";
import { zip } from "../support/zip.js";

const benchmarks = [
  { name: "cold", metrics: { timeToInitialDisplayMs: [480, 500, 900] } },
  { name: "warm", metrics: { timeToInitialDisplayMs: [200] } },
];
const results = file("results.json", resultsJson({ benchmarks }));
const check = (path, budgets, ...args) =>
  run(["metrics", path, ...budgets.flatMap((budget) => ["--budget", budget]), ...args]);

test("a median above any budget exits with 3", () => {
  assert.equal(check(results, ["timeToInitialDisplayMs=500"]).status, 0);
  assert.equal(check(results, ["warm:timeToInitialDisplayMs=0.2s"]).status, 0);
  const budgets = ["cold:timeToInitialDisplayMs=499.9", "warm:timeToInitialDisplayMs=250"];
  const { status, stdout } = check(results, budgets);
  assert.equal(status, 3);
  assert.match(stdout, /\nWithin budget: .*warm.*\nOver budget: .*cold .* is 500, and the limit is 499.9.\n$/);
  const reply = check(results, budgets, "--json");
  assert.deepEqual(
    [reply.status, ...JSON.parse(reply.stdout).budgets.map(({ median, max, exceeded }) => [median, max, exceeded])],
    [3, [500, 499.9, true], [200, 250, false]],
  );
  const table = check(results, budgets, "--csv");
  assert.deepEqual([table.status, table.stdout], [3, check(results, [], "--csv").stdout]);
  assert.match(table.stderr, /Over budget/);
});

test("a median that equals its limit is within it, however the two were computed", () => {
  const metrics = { aMs: [1005], timeNs: [1001000], allocationCount: [0.1, 0.2] };
  const path = file("equal.json", resultsJson({ benchmarks: [{ metrics }] }));
  assert.equal(check(path, ["aMs=1.005s", "timeNs=1.001ms", "allocationCount=0.15"]).status, 0);
  assert.equal(check(path, ["timeNs=1000999.999"]).status, 3);
});

test("a budget that is malformed or matches no metric is an error", () => {
  for (const [budget, expectedStatus, message] of [
    ["startupMs=500", 1, /matches no metric. There are: timeToInitialDisplayMs\n/],
    ["hot:timeToInitialDisplayMs=500", 1, /These benchmarks have it: .*cold, .*warm/],
    ["timeToInitialDisplayMs=5kB", 1, /unit that does not fit/],
    ["timeToInitialDisplayMs=1,500", 2, /MAX must be a number .* not '1,500'/],
    ["timeToInitialDisplayMs<500", 2, /METRIC=MAX/],
  ]) {
    const { status, stdout, stderr } = check(results, ["timeToInitialDisplayMs=900", budget]);
    assert.deepEqual([status, stdout], [expectedStatus, ""]);
    assert.match(stderr, message);
  }
});

test("a budget of 0 forbids file I/O on the main thread, in a trace or in a benchmark's output", () => {
  const reading = launch({ extra: [call("java.io.FileInputStream.read", 3)] });
  for (const [bytes, status] of [[launch(), 0], [reading, 3]]) {
    const output = zip(outputFiles({ benchmarks: [{ ...benchmarks[0], methodTraces: [bytes] }] }));
    assert.equal(check(file("one.trace", bytes), ["fileIoMs=0"]).status, status);
    assert.equal(check(file("output.zip", output), ["cold:fileIoMs=0"]).status, status);
  }
});
