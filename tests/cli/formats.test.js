// The exports that a library or a command can read back. tests/browser/speedscope.test.js has the rest.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Profile } from "pprof-format";
import { directory, file, json, output, read, run } from "../support/cli.js";
import { grafanaLevels } from "../support/grafana.js";
import { withProfilerCli } from "../support/profiler-cli.js";
import { ODD_SELECTION, ownSelfTimes, SELECTIONS, sumByName } from "../support/selections.js";
import { call, deepTrace, noRecordsTrace, repeat, writeTrace } from "../support/traces.js";

const exported = (format, selection) => run(["convert", ...selection, "--format", format]).bytes;

/** The functions of all threads, as Mozilla's profiler-cli lists them. */
function firefoxFunctions(selection) {
  output("convert", ...selection, "--format", "firefox", "-o", "profile.json");
  return withProfilerCli(join(directory, "profile.json"), async ({ ask }) => {
    const { threads } = (await ask("profile", "info", "--all")).processes[0];
    const functions = [];
    // One at a time, since it drops the weights when it merges threads.
    for (const { threadHandle } of threads) {
      const words = ["thread", "functions", "--thread", threadHandle, "--include-idle"];
      functions.push(...(await ask(...words, "--limit", "0")).functions);
    }
    return functions;
  });
}

test("firefox: calls of 90 ms and 10 ms are 90% and 10% in the Firefox Profiler", async () => {
  const steps = [call("com.example.A.slow", 90000), call("com.example.A.quick", 10000)];
  const trace = file("two.trace", writeTrace({ threads: [{ name: "main", steps }] }));
  assert.deepEqual(
    (await firefoxFunctions([trace])).map(({ name, selfPercentage }) => [name, selfPercentage]),
    [
      ["com.example.A.slow", 90],
      ["com.example.A.quick", 10],
    ],
  );
});

test("firefox: the Firefox Profiler's self times are ours", async () => {
  for (const selection of SELECTIONS) {
    const functions = await firefoxFunctions(selection);
    const times = sumByName(functions.map(({ name, selfSamples }) => [name, 1e6 * selfSamples]));
    assert.deepEqual(times, ownSelfTimes(selection), selection.join(" "));
  }
});

test("firefox: the CPU column adds up to the thread's CPU time", () => {
  const [trace] = SELECTIONS[0];
  const [main] = JSON.parse(exported("firefox", [trace])).threads;
  const cpuNs = main.samples.threadCPUDelta.reduce((sum, ns) => sum + ns);
  assert.equal(cpuNs, json("top", trace, "--clock", "cpu").total_ns);
});

function pprofSamples(bytes) {
  const profile = Profile.decode(gunzipSync(bytes));
  const text = (index) => profile.stringTable.strings[Number(index)];
  const byId = (items, wanted) => items.find(({ id }) => Number(id) === Number(wanted));
  const nameAt = (id) =>
    text(byId(profile.function, byId(profile.location, id).line[0].functionId).name);
  return profile.sample.map(({ locationId, value, label }) => ({
    stack: locationId.map(nameAt),
    thread: text(label[0].str),
    ...Object.fromEntries(profile.sampleType.map(({ type }, i) => [text(type), Number(value[i])])),
  }));
}

test("pprof: pprof-format reads our self times", () => {
  for (const selection of [...SELECTIONS, ODD_SELECTION]) {
    const { clock } = json("top", ...selection);
    const samples = pprofSamples(exported("pprof", selection));
    assert.deepEqual(
      sumByName(samples.map((sample) => [sample.stack[0], sample[clock]])),
      ownSelfTimes(selection),
    );
  }
});

test("pprof: stacks are innermost first, with threads and calls, and gzipped once", () => {
  const steps = [call("a.B.outer", repeat(3, call("a.B.inner", 10)))];
  const trace = file("calls.trace", writeTrace({ threads: [{ name: "io", steps }] }));
  output("convert", trace, "--format", "pprof", "-o", "out.pb.gz");
  assert.deepEqual(pprofSamples(read("out.pb.gz")), [
    { stack: ["a.B.outer"], thread: "io", calls: 1, wall: 0 },
    { stack: ["a.B.inner", "a.B.outer"], thread: "io", calls: 3, wall: 30000 },
  ]);
});

test("pprof: no function has its name as its system name, which pprof would shorten as C++", () => {
  const steps = [
    call({ className: "a.List<T>", name: "get", signature: "" }, 10),
    call("a.B.c", 10),
  ];
  const trace = file("template.trace", writeTrace({ threads: [{ name: "main", steps }] }));
  const profile = Profile.decode(gunzipSync(exported("pprof", [trace])));
  const text = (index) => profile.stringTable.strings[Number(index)];
  assert.deepEqual(
    profile.function.map(({ name, systemName }) => [text(name), text(systemName)]).sort(),
    [
      ["a.B.c", "a.B.c()V"],
      ["a.List<T>.get", ""],
    ],
  );
});

test("grafana: the panel nests the rows under one root, and finds our times", () => {
  for (const selection of [...SELECTIONS, ODD_SELECTION]) {
    const levels = grafanaLevels(JSON.parse(exported("grafana", selection)));
    assert.deepEqual(
      levels[0].map(({ value }) => value),
      [json("top", ...selection).total_ns],
    );
    const boxes = levels.flat();
    assert.deepEqual(
      sumByName(boxes.map(({ label, self }) => [label, self])),
      ownSelfTimes(selection),
    );
    for (const { value, self, children } of boxes)
      assert.equal(
        value,
        children.reduce((sum, child) => sum + child.value, self),
      );
  }
});

test("chrome: two calls in a row stay two, at their times in the trace", () => {
  const steps = [500, call("a.B.outer", repeat(2, call("a.B.inner", 10)))];
  const trace = file("twice.trace", writeTrace({ threads: [{ name: "main", steps }] }));
  const { traceEvents } = JSON.parse(exported("chrome", [trace]));
  assert.deepEqual(
    traceEvents.slice(1).map(({ ph, name, ts }) => `${ph} ${name.slice(4)} ${ts}`),
    ["B outer 500", "B inner 500", "E inner 510", "B inner 510", "E inner 520", "E outer 520"],
  );
});

test("every format takes a trace without records, a very deep one, and an empty range", () => {
  const cases = [
    [file("none.trace", noRecordsTrace())],
    [file("deep.trace", deepTrace(20000))],
    [...SELECTIONS[0], "--from", "1h"],
  ];
  for (const selection of cases) {
    for (const format of ["firefox", "speedscope", "chrome", "grafana"])
      assert.equal(typeof JSON.parse(exported(format, selection)), "object");
    assert.ok(Profile.decode(gunzipSync(exported("pprof", selection))).sampleType.length);
  }
});
