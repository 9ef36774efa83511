// `artflame trends`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PARSE, launch } from "../support/builds.js";
import { directory, file, json, output, run } from "../support/cli.js";
import { SLOW_NIGHT, nightFiles, nightTrace, nights } from "../support/nights.js";
import { noisyRuns, resultsJson, writeFolder } from "../support/results.js";
import { coldLaunch } from "../support/system-traces.js";
import { call, wait, writeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

let setCount = 0;

/** Writes a folder for each night, and returns their paths. */
function folders(filesOf, count = 25) {
  const set = `set${++setCount}`;
  return nights(count).map((night) => {
    writeFolder(join(directory, set, `${night}`), filesOf(night));
    return `${set}/${night}/`;
  });
}

const results = (runOf, count) =>
  folders((night) => ({ "results.json": resultsJson(runOf(night)) }), count);
const metricsOf = (metricsOfNight, count) =>
  results((night) => ({ benchmarks: [{ metrics: metricsOfNight(night) }] }), count);
const stepOf = (paths, ...args) => {
  const { series } = json("trends", ...paths, ...args);
  assert.deepEqual(series.map(({ steps }) => steps.length), [1]);
  return series[0].steps[0];
};
const isSlow = (night) => night >= SLOW_NIGHT;
const zips = nights().map((night) => file(`night-${night}.zip`, zip(nightFiles(night))));

test("thirty nights give one series, one step at the right build, and the grown method", () => {
  const { series } = json("trends", ...zips);
  assert.equal(series.length, 1);
  const [{ benchmark, metric, unit, device, builds, steps, stopped }] = series;
  assert.deepEqual(
    [benchmark, metric, unit, stopped],
    ["com.example.StartupBenchmark.cold", "timeToInitialDisplayMs", "ms", false],
  );
  assert.equal(device, "Pixel 8");
  assert.deepEqual(builds.map(({ build }) => build), nights().map((night) => `night-${night}`));
  assert.deepEqual(builds[0].runs, noisyRuns(300));
  assert.equal(steps.length, 1);
  const [{ index, build, direction, first_suspect, last_suspect, change_percent, cause }] = steps;
  assert.deepEqual([index, build, direction, first_suspect, last_suspect], [20, "night-21", "worse", 20, 20]);
  assert.ok(Math.abs(change_percent - 15) < 2, `${change_percent}`);
  assert.match(cause, /^`com.example.shop.Catalog.parse`: self time went from (39|40).* to (8|9).*\.$/);
});

test("later builds do not move a step", () => {
  const { cause: _, ...step } = stepOf(zips);
  const { cause: _earlier, ...earlier } = stepOf(zips.slice(0, step.found_at + 1));
  assert.deepEqual(earlier, step);
  assert.deepEqual(json("trends", ...zips.slice(0, step.found_at)).series[0].steps, []);
});

test("the text and the Markdown lead with the step and its cause", () => {
  const text = output("trends", ...zips);
  assert.match(text, /^1 step in 1 series; 1 for the worse\.\n\n +worse +\+1\d\.\d% +StartupBenchmark\.cold timeToI/);
  assert.match(text, / at night-21\n +`com.example.shop.Catalog.parse`/);
  const markdown = output("trends", ...zips, "--markdown");
  assert.match(markdown, /\| \*\*\+1\d\.\d% worse\*\* \|.*\| `night-21` \| `com.example.shop.Catalog.parse`/);
  assert.match(output("trends", ...zips.slice(0, 9)), /^No steps in 1 series\. 1 series cannot be judged yet/);
});

test("the CSV has a row for each build, and marks the step", () => {
  const [header, ...rows] = output("trends", ...zips, "--csv").trimEnd().split("\n");
  assert.equal(header, "recorded_at,project,branch,device,benchmark,metric,unit,build,median,min,max,step,change_percent,restart,variant");
  assert.equal(rows.length, 30);
  assert.deepEqual(rows.flatMap((row, i) => (row.includes(',"worse",') ? [i] : [])), [20]);
});

test("a step for the better names what shrank", () => {
  const { direction, cause } = stepOf([...zips.slice(20), ...zips.slice(20), ...zips.slice(0, 8)]);
  assert.equal(direction, "better");
  assert.match(cause, /^`com.example.shop.Catalog.parse`: self time went .* \(-5\d\.\d%\)/);
});

test("new code, more calls and another thread are named as causes", () => {
  const causeOf = (traceOf) =>
    stepOf(folders((night) => nightFiles(night, { methodTraces: [traceOf(night)] }))).cause;
  const extra = [call("com.example.shop.Ads.start", wait(45000))];
  assert.match(
    causeOf((night) => launch({ run: night, extra: isSlow(night) ? extra : [] })),
    /^`com.example.shop.Ads.start` is new and takes 45\.0 ms/,
  );
  assert.match(
    causeOf((night) => launch({ run: night, lookups: isSlow(night) ? 24 : 12 })),
    /^`com.example.shop.Prices.lookUp`: calls went from 12 to 24/,
  );
  const threads = (night) => [
    { name: "main", steps: [call("com.example.Main.run", call("com.example.Main.tick"), 5000 + night)] },
    { name: "Instr", steps: [call("com.example.Sorter.sort", (isSlow(night) ? 60000 : 30000) + night)] },
  ];
  assert.match(causeOf((night) => writeTrace({ threads: threads(night) })), /^`com.example.Sorter.sort`/);
});

test("system traces name the section that grew, and --method follows it", () => {
  const traceOf = (night) => coldLaunch({ inflateUs: (isSlow(night) ? 65000 : 20000) + 50 * night }).perfetto();
  const paths = folders((night) => nightFiles(night, { methodTraces: [], traces: [traceOf(night)] }));
  assert.match(stepOf(paths).cause, /^`inflate`: self time went from 20\.9 ms to 66\.\d ms/);
  assert.equal(json("trends", ...paths, "--method", "inflate").series[0].builds[0].median, 20.05);
});

test("builds in the order of a shell's pattern get a warning", () => {
  assert.equal(run(["trends", ...zips.slice(7, 11)]).stderr, "");
  assert.match(run(["trends", ...zips.slice(7, 11).sort()]).stderr, /night-8\.zip: .* higher number/);
});

test("traces that show nothing give no cause, and too few give a guess that says so", () => {
  const causeOf = (tracesOf) =>
    stepOf(folders((night) => nightFiles(night, { methodTraces: tracesOf(night) }))).cause;
  assert.equal(causeOf((night) => [launch({ run: night })]), null);
  assert.equal(causeOf((night) => (isSlow(night) ? [nightTrace(night)] : [])), null);
  assert.equal(causeOf((night) => [launch({ run: night, clock: isSlow(night) ? "wall" : "dual" })]), null);
  assert.match(
    causeOf((night) => ([15, 22].includes(night) ? [nightTrace(night)] : [])),
    /^Perhaps `com.example.shop.Catalog.parse`.* too few traces/,
  );
});

test("a damaged trace is skipped with a warning, and the others still explain", () => {
  const traceOf = (night) => nightTrace(night).subarray(0, night === 22 ? 40 : undefined);
  const paths = folders((night) => nightFiles(night, { methodTraces: [traceOf(night)] }));
  const { status, stdout, stderr } = run(["trends", ...paths]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Skipped/);
  assert.ok(stdout.includes(`\`${PARSE}\``));
});

test("each build has its own mapping", () => {
  const traceOf = (night) =>
    writeTrace({
      threads: [{ name: "main", steps: [call(`a.b${night}.c`, (isSlow(night) ? 60000 : 30000) + night)] }],
    });
  const paths = folders((night) => nightFiles(night, { methodTraces: [traceOf(night)] }));
  for (const night of nights(25))
    file(`mapping-${night}.txt`, `com.example.Feed -> a.b${night}:\n    void load() -> c\n`);
  assert.match(stepOf(paths, "--mapping", "mapping-{build}.txt").cause, /^`com.example.Feed.load`/);
});

test("--method follows one method's time", () => {
  const [{ metric, unit, builds, steps }] = json("trends", ...zips, "--method", PARSE).series;
  assert.deepEqual([metric, unit, builds.length], [PARSE, "ms", 30]);
  builds.forEach(({ median }, i) => assert.ok(Math.abs(median / (i < 20 ? 40 : 90) - 1) < 0.04));
  assert.deepEqual(steps.map(({ build }) => build), ["night-21"]);
  const { status, stderr } = run(["trends", ...zips.slice(0, 2), "--method", "parse"]);
  assert.notEqual(status, 0);
  assert.match(stderr, /'parse' ran in none of 2 traces/);
});

test("traces alone are builds too", () => {
  const paths = nights(26).map((night) => file(`1.${night}.0.trace`, nightTrace(night)));
  const { steps } = json("trends", ...paths).series.find(({ metric }) => metric === "busyMs");
  assert.deepEqual(steps.map(({ build }) => build), ["1.21.0"]);
  assert.ok(steps[0].cause.startsWith(`\`${PARSE}\``));
});

test("metrics at zero and below have steps, and one without a direction is neither good nor bad", () => {
  const paths = metricsOf((night) => ({
    allocationCount: [0, 0, 0].map(() => (isSlow(night) ? 3 : 0)),
    frameCount: noisyRuns(isSlow(night) ? 80 : 60, { seed: night }),
    leakCount: [0, 0, 0],
    overrunMs: noisyRuns(10, { seed: night }).map((ms) => ms - (isSlow(night) ? 8 : 14)),
  }));
  const found = json("trends", ...paths).series.map(({ metric, steps }) => [
    metric,
    ...steps.flatMap(({ index, direction, change }) => [index, direction, change.replace(/\.\d+/, "")]),
  ]);
  assert.deepEqual(found[0], ["allocationCount", 20, "worse", "+3"]);
  assert.deepEqual(found[1].slice(0, 3), ["frameCount", 20, null]);
  assert.deepEqual(found[2], ["leakCount"]);
  assert.deepEqual(found[3].slice(0, 3), ["overrunMs", 20, "worse"]);
  assert.match(found[3][3], /^\+[56] ms$/);
});

test("a lone spike is no step", () => {
  const paths = metricsOf((night) => ({ timeNs: noisyRuns(night === 15 ? 900 : 300, { seed: night }) }));
  assert.deepEqual(json("trends", ...paths).series[0].steps, []);
});

test("a change of the device's software restarts detection", () => {
  const paths = results((night) => ({
    benchmarks: [{ metrics: { timeNs: noisyRuns(isSlow(night) ? 400 : 300, { seed: night }) } }],
    context: { cpuLocked: !isSlow(night) },
  }));
  const [{ builds, steps }] = json("trends", ...paths).series;
  assert.deepEqual(steps, []);
  assert.deepEqual(
    builds.filter(({ restart }) => restart).map(({ build, restart }) => [build, restart]),
    [["21", "cpuLocked changed from true to false"]],
  );
  assert.equal(stepOf(paths, "--ignore-cpu-lock").build, "21");
});

test("each device has its series, and one that the last build lacks has stopped", () => {
  const benchmarks = [{ metrics: { timeNs: [5] } }];
  const paths = folders(
    (night) => ({
      "a/results.json": resultsJson({ benchmarks }),
      ...(night < 3 && { "b/results.json": resultsJson({ benchmarks, model: "Pixel 4" }) }),
    }),
    3,
  );
  const { series } = json("trends", ...paths);
  assert.deepEqual(
    series.map(({ device, builds, stopped }) => [device, builds.length, stopped]),
    [["Pixel 4", 2, true], ["Pixel 8", 3, false]],
  );
  assert.match(output("trends", ...paths), /timeNs \(stopped\)\n/);
  assert.match(output("trends", ...paths, "--markdown"), /`2` \*\*stopped\*\*/);
});

test("phones of one model are told apart by their variant, as on the server", () => {
  const benchmarks = [{ metrics: { timeNs: [5] } }];
  const phones = [{ sdk: 34 }, { sdk: 35 }, { model: "Pixel 8a" }];
  const files = Object.fromEntries(phones.map((phone, i) => [`${i}/results.json`, resultsJson({ benchmarks, ...phone })]));
  const paths = folders(() => files, 1);
  assert.deepEqual(
    json("trends", ...paths).series.map(({ device, variant }) => [device, variant]),
    [["Pixel 8", "API 34"], ["Pixel 8", "API 35"], ["Pixel 8a", null]],
  );
  assert.match(output("trends", ...paths), /on Pixel 8, API 34\n.*on Pixel 8, API 35\n/s);
});

test("names stay text in every format", () => {
  const name = '=a|b`c",<i>\u001b[31m\n';
  const paths = results((night) => ({
    model: name,
    benchmarks: [{ name, metrics: { [`${name}Ms`]: [isSlow(night) ? 9 : 5] } }],
  }));
  assert.equal(json("trends", ...paths).series[0].metric, `${name}Ms`);
  assert.ok(!output("trends", ...paths).includes("\u001b"));
  const rows = output("trends", ...paths, "--markdown").split("\n").filter((line) => line.includes("<i>"));
  assert.deepEqual(rows.map((row) => row.split(/(?<!\\)\|/).length), [6, 6]);
  assert.doesNotMatch(output("trends", ...paths, "--csv"), /,"?=a/);
});

test("builds are named by what sets their paths apart", () => {
  const namesOf = (...paths) => {
    const text = resultsJson({ benchmarks: [{ metrics: { timeNs: [5] } }] });
    writeFolder(directory, Object.fromEntries(paths.map((path) => [path, text])));
    return json("trends", ...paths).series[0].builds.map(({ build }) => build);
  };
  assert.deepEqual(namesOf("ci/811/out/data.json", "ci/821/out/data.json"), ["811", "821"]);
  assert.deepEqual(namesOf("v/1.0.json", "v/2.0.json"), ["1.0", "2.0"]);
  assert.deepEqual(namesOf("ci/only.json"), ["only"]);
});

test("a bad build is refused by its name", () => {
  const broken = file("broken.json", resultsJson({ benchmarks: [{ metrics: { timeNs: [5] } }] }).slice(0, -30));
  for (const [args, status, message] of [
    [[zips[0], broken], 1, /broken\.json: .*line \d+/],
    [[zips[0], "missing.zip"], 1, /missing\.zip/],
    [[], 2, /Name the builds/],
    [["-"], 2, /standard input/],
    [[zips[0], "--csv", "--json"], 2, /--csv/],
  ]) {
    const result = run(["trends", ...args]);
    assert.deepEqual([result.status, result.stdout], [status, ""]);
    assert.match(result.stderr, message);
  }
});
