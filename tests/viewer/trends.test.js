// How the trend pages word and place series.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  formatDifference,
  formatValue,
  groupByBuild,
  Plot,
  shortCommit,
  sparkPoints,
} from "../../static/logic/trends.js";

test("values and differences read as on the chart", () => {
  const values = [[308.75, "ms"], [1250, "ns"], [51200, "kB"], [12345, "count"], [-3.456, "ms"]];
  const texts = values.map(([value, unit]) => formatValue(value, unit));
  assert.deepEqual(texts, ["308.8 ms", "1.25 µs", "50 MB", "12,345", "-3.46 ms"]);
  assert.equal(formatDifference(200, 210, "ms"), "+10 ms (+5.0%)");
  assert.equal(formatDifference(-2, 1, "ms"), "+3 ms");
  assert.deepEqual(["0123456789abcdef", "release-2026.10"].map(shortCommit), ["01234567", "release-2026.10"]);
});

test("steps are grouped by branch and build, with explained regressions first", () => {
  const step = (id, branch, direction, cause) => ({ id, build: "7", series: { branch }, direction, cause });
  const groups = groupByBuild([
    step(1, "main", "better"),
    step(2, "next", "worse"),
    step(3, "main", "worse"),
    step(4, "main", "worse", "`a` grew."),
  ]);
  assert.deepEqual(groups.map(({ steps }) => steps.map(({ id }) => id)), [[4, 3, 1], [2]]);
});

test("a sparkline ends at the right edge, and the pointer finds each build", () => {
  const box = { widthPx: 90, heightPx: 20, slots: 10 };
  assert.deepEqual(sparkPoints([0, 0], box), [[80, 10], [90, 10]]);
  const plot = new Plot({ plot: "50 60 590 180", range: "-4 4", builds: "1000" });
  for (let build = 0; build < 1000; build++) assert.equal(plot.buildAt(plot.xPx(build)), build);
  assert.deepEqual([plot.buildAt(0), plot.buildAt(600), plot.yPx(0), plot.yPx(99)], [0, 999, 120, 60]);
});
