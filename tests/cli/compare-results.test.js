// `artflame compare` on benchmark results.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PARSE, launch, runsOf } from "../support/builds.js";
import { directory, file, run } from "../support/cli.js";
import { causes, compare, judge } from "../support/compare.js";
import { noisyRuns, outputFiles, resultsJson } from "../support/results.js";
import { coldLaunch } from "../support/system-traces.js";
import { zip } from "../support/zip.js";

let count = 0;
const results = (metrics, run) => [file(`${count++}.json`, resultsJson({ benchmarks: [{ metrics }], ...run }))];
const folder = (benchmark) => [file(`${count++}.zip`, zip(outputFiles({ benchmarks: [benchmark] })))];
const times = (value, options) => ({ timeToInitialDisplayMs: noisyRuns(value, { seed: ++count, ...options }) });
const outcomes = ({ metrics }) => Object.fromEntries(metrics.map(({ name, outcome }) => [name, outcome]));
const base = results(times(400));

test("results have the three verdicts and their exit statuses", () => {
  const verdictOf = (head, ...args) => {
    const { status, verdict } = judge(base, head, ...args);
    return [status, verdict];
  };
  assert.deepEqual(verdictOf(results(times(400))), [0, "no regression"]);
  assert.deepEqual(verdictOf(results(times(300))), [0, "no regression"]);
  assert.deepEqual(verdictOf(results(times(440))), [3, "regressed"]);
  assert.deepEqual(verdictOf(results(times(440)), "--min-time-percent", "20"), [0, "no regression"]);
  assert.deepEqual(verdictOf(results(times(440, { count: 1 }))), [4, "inconclusive"]);
  assert.deepEqual(verdictOf(results(times(440, { count: 1 })), "--allow-inconclusive"), [0, "inconclusive"]);
});

test("a metric's row has its medians, its interval and its runs", () => {
  const [before, after] = [[100, 101, 99, 102, 98], [120, 121, 119, 122, 118]];
  const [row] = judge(results({ aMs: before }), results({ aMs: after })).metrics;
  assert.deepEqual([row.base, row.head, row.change, row.change_percent], [100, 120, 20, 20]);
  assert.deepEqual([row.base_runs, row.head_runs, row.unit], [before, after, "ms"]);
  assert.ok(row.low > 0 && row.low < 20 && row.high > 20 && row.p <= 0.025);
});

test("short times, counts from zero and negative times regress, and other metrics have no direction", () => {
  const build = (seed, factor) =>
    results({
      timeNs: noisyRuns(80 * factor, { count: 50, seed }),
      allocationCount: Array(5).fill(factor > 1 ? 1 : 0),
      jitterCount: Array(5).fill(factor > 1 ? 0.02 : 0),
      overrunMs: noisyRuns(10 * factor, { seed }).map((ms) => ms - 13),
      frameCount: noisyRuns(60 * factor, { seed }),
      score: noisyRuns(5 * factor, { seed }),
    });
  assert.deepEqual(outcomes(judge(build(1, 1), build(2, 1.2))), {
    timeNs: "regressed",
    allocationCount: "regressed",
    jitterCount: "unchanged",
    overrunMs: "regressed",
    frameCount: "no direction",
    score: "no direction",
  });
  assert.equal(outcomes(judge(build(1, 1), build(2, 1.2), "--min-time", "1us")).timeNs, "unchanged");
});

test("four runs a side find a regression among 200 metrics, beside a larger improvement", () => {
  const build = (seed, factors) =>
    results(
      Object.fromEntries(
        Array.from({ length: 200 }, (_, i) => [`m${i}Ms`, noisyRuns(100 * (factors[i] ?? 1), { count: 4, seed: seed + i })]),
      ),
    );
  const sides = [build(1, []), build(1000, [1.5, 0.2])];
  const reply = judge(...sides, "--limit", "3");
  assert.deepEqual(Object.values(outcomes(reply)), ["regressed", "improved", "unchanged"]);
  assert.equal(reply.metric_count, 200);
  assert.match(compare(...sides).stdout, /Not shown: 188 unchanged/);
  assert.deepEqual(Object.keys(outcomes(judge(...sides, "--search", "^m19", "--sort", "name", "--offset", "9"))), ["m199Ms", "m19Ms"]);
});

test("results that cannot be compared say why", () => {
  for (const [head, reason] of [
    [base, /also the head's/],
    [results(times(900), { model: "Moto" }), /base ran on `Pixel 8.*head on `Moto/],
    [results({ otherMs: noisyRuns(1) }), /no benchmark with the same metric/],
  ]) {
    const reply = judge(base, head);
    assert.equal(reply.status, 4);
    assert.match(reply.reason, reason);
  }
  const mixed = compare(base, [file("one.trace", launch())]);
  assert.equal(mixed.status, 1);
  assert.match(mixed.stderr, /base has benchmark results, but the head has only traces/);
});

test("reruns add runs, copies do not, and changed conditions and lost metrics are warned of", () => {
  const two = () => results(times(440, { count: 2 }), { fingerprint: "new" });
  const [first, second] = [two(), two()];
  const reply = judge(results({ ...times(400), lostMs: [1] }), [...first, ...second, ...first]);
  assert.deepEqual([reply.verdict, reply.metrics[0].head_runs.length], ["regressed", 4]);
  assert.deepEqual(reply.warnings.map(({ code }) => code), ["different_conditions", "vanished_metrics", "duplicate_results"]);
});

test("the timings decide, and the traces of a slower benchmark explain", () => {
  const build = (ms, first, parseUs, inflateUs) =>
    folder({
      metrics: times(ms),
      methodTraces: runsOf(4, first, { parseUs }),
      traces: [0, 1, 2, 3].map((i) => coldLaunch({ inflateUs: inflateUs + 10 * (first + i) }).perfetto()),
    });
  const before = build(400, 1, 40000, 20000);
  const same = judge(before, build(400, 11, 80000, 40000));
  assert.deepEqual([same.verdict, same.explanations], ["no regression", []]);
  const after = build(460, 11, 80000, 40000);
  const [methods, sections] = judge(before, after).explanations;
  assert.deepEqual(causes(methods), [`self ${PARSE}`]);
  assert.deepEqual([sections.source, causes(sections)], ["sections", ["self inflate"]]);
  assert.match(compare(before, after, "--markdown").stdout, /^## Regressed\n[^]*\n- `com.example.shop.Catalog.parse`: self time[^]*\| regressed \|/);
});

test("traces that cannot be compared leave the verdict alone", () => {
  const build = (ms, trace) => folder({ metrics: times(ms), methodTraces: [trace] });
  const reply = judge(build(400, launch()), build(460, launch({ sampleEveryUs: 1000 })));
  assert.equal(reply.status, 3);
  assert.match(reply.explanations[0].summary, /could not be compared.*same mode/);
});

test("without results, each trace of a zip is a run, unless they are of several benchmarks", () => {
  const bundle = (runs, nameOf) => [file(`${count++}.zip`, zip(Object.fromEntries(runs.map((bytes, i) => [nameOf(i), bytes]))))];
  const before = bundle(runsOf(4, 1), (i) => `${i}.trace`);
  const slower = runsOf(4, 11, { parseUs: 60000 });
  assert.deepEqual(causes(judge(before, bundle(slower, (i) => `A_b_iter00${i}.trace`))), [`self ${PARSE}`]);
  assert.match(compare(before, bundle(slower, (i) => `A_b${i}_iter000.trace`)).stderr, /several benchmarks/);
});

test("names stay text in Markdown and in a terminal", () => {
  const odd = (ms) => results(null, { benchmarks: [{ name: "a`|<b>\x1b@me", metrics: { "x|`\nMs": noisyRuns(ms) } }] });
  const sides = [odd(10), odd(20)];
  const markdown = compare(...sides, "--markdown").stdout;
  assert.match(markdown, /`` StartupBenchmark.a`\\\|<b>\ufffd@me `` \| `` x\\\|`\ufffdMs `` \|\n/);
  assert.doesNotMatch(markdown.replace(/``.*?``|`.*?`/g, ""), /<b>|@me/);
  assert.ok(!compare(...sides).stdout.includes("\x1b"));
});

test("the output may replace an earlier one in a side's folder, but not its results", () => {
  mkdirSync(join(directory, "head"));
  const path = file("head/benchmarkData.json", resultsJson({ benchmarks: [{ metrics: times(400) }] }));
  const writeTo = (output) => run(["compare", "--base", ...base, "--head", "head", "--json", "-o", output]);
  assert.match(writeTo(path).stderr, /would destroy a run/);
  for (let attempt = 0; attempt < 2; attempt++) assert.equal(writeTo("head/verdict.json").status, 0);
});
