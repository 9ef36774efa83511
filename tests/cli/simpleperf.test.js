import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, json, output, run } from "../support/cli.js";
import {
  losses,
  MAIN_THREAD,
  offCpuSample,
  sample,
  smallSimpleperf,
  switchOff,
  switchOn,
  writeSimpleperf,
} from "../support/simpleperf.js";

const [A, B] = [
  ["main", "a"],
  ["main", "b"],
];
const small = file("small.trace", smallSimpleperf());

/** Self times in µs, by the stack without its thread. */
function stacks(bytes, ...options) {
  const text = output(
    "convert",
    file("input.trace", bytes),
    "--format",
    "folded",
    "--thread",
    "main",
    ...options,
  );
  return Object.fromEntries(
    [...text.matchAll(/^[^;]*;(.*) (\d+)$/gm)].map(([, stack, ns]) => [stack, ns / 1000]),
  );
}
const warnings = (bytes) =>
  json("info", file("input.trace", bytes)).warnings.map(({ code, count }) => `${code}:${count}`);

test("a recording is described like any other trace", () => {
  const info = json("info", small);
  assert.deepEqual(
    [info.layout, info.mode, info.clocks, info.records, info.duration_ns, info.warnings],
    ["simpleperf", "sampled", ["wall", "cpu"], 5, 1300000, []],
  );
  assert.deepEqual([info.default_thread, info.app_packages], [MAIN_THREAD, ["com.example"]]);
  assert.deepEqual(
    info.threads.map(({ assumed_ns }) => assumed_ns),
    [0, 0],
  );
});

test("the main thread is the process's own, even beside one that Linux calls main", () => {
  const other = MAIN_THREAD + 7;
  const named = { 4: { 1: other, 2: MAIN_THREAD, 3: "main" } };
  const bytes = writeSimpleperf([sample(100, ["a"], 100), sample(200, ["b"], 100, other), named]);
  assert.equal(json("info", file("input.trace", bytes)).default_thread, MAIN_THREAD);
});

test("a sample's CPU time is its stack's, and time off the CPU lasts until the thread runs", () => {
  const run = "main;com.example.app.Main.run";
  const onCpu = {
    [`${run};com.example.app.Main.load`]: 200,
    [`${run};android.view.View.draw`]: 100,
  };
  const offCpu = { [`${run};com.example.app.Main.load;read;[kernel.kallsyms]`]: 1000 };
  for (const bytes of [smallSimpleperf({ isMetaLast: true }), gzipSync(smallSimpleperf())]) {
    assert.deepEqual(stacks(bytes, "--clock", "cpu"), onCpu);
    assert.deepEqual(stacks(bytes, "--clock", "waiting"), offCpu);
    assert.deepEqual(stacks(bytes), { ...onCpu, ...offCpu });
  }
  assert.equal(
    json("top", small, "--from", "150us", "--to", "700us", "--clock", "cpu").total_ns,
    50000,
  );
});

test("native frames have a category of their own, and their file for a signature", () => {
  const { methods } = json("top", small, "--sort", "name");
  assert.deepEqual(
    methods.map(({ name, signature, category, calls }) => [name, signature, category, calls]),
    [
      ["[kernel.kallsyms]", "[kernel.kallsyms]", "native", null],
      ["android.view.View.draw", "", "android", null],
      ["com.example.app.Main.load", "", "app", null],
      ["com.example.app.Main.run", "", "app", null],
      ["main", "[libc.so]", "native", null],
      ["read", "[libc.so]", "native", null],
    ],
  );
});

test("the function behind nativePollOnce is idle time", () => {
  const poll = "android::android_os_MessageQueue_nativePollOnce(_JNIEnv*, _jobject*, long, int)";
  const records = [offCpuSample(0, ["loop", poll, null]), sample(900, ["loop", "work"], 100)];
  assert.deepEqual(stacks(writeSimpleperf(records), "--hide-idle"), { "loop;work": 100 });
});

test("time that no sample speaks for goes to the callers that its neighbours share", () => {
  const asleep = [sample(100, ["loop", "a"], 100), sample(5100, ["loop", "b"], 100)];
  assert.deepEqual(stacks(writeSimpleperf(asleep)), { loop: 4900, "loop;a": 100, "loop;b": 100 });
  const switched = [switchOn(0), asleep[0], switchOff(130), switchOn(5080), asleep[1]];
  assert.deepEqual(stacks(writeSimpleperf(switched)), { loop: 4950, "loop;a": 130, "loop;b": 20 });
});

test("without context switches, time off the CPU lasts until the next sample's run began", () => {
  const records = [sample(100, ["a"], 100), offCpuSample(100, ["wait"]), sample(900, ["a"], 100)];
  assert.deepEqual(stacks(writeSimpleperf(records)), { a: 200, wait: 700 });
});

test("a thread that never runs again waits until the recording ends", () => {
  const records = [offCpuSample(0, ["wait"]), sample(800, ["other"], 100, MAIN_THREAD + 1)];
  assert.deepEqual(stacks(writeSimpleperf(records)), { wait: 800 });
});

test("samples of cycles are weighted by the time between them, and say so", () => {
  const records = [sample(0, A, 9), sample(100, A, 7777), sample(400, B, 1)];
  const bytes = writeSimpleperf(records, { events: ["cpu-cycles"] });
  assert.deepEqual(stacks(bytes, "--clock", "cpu"), { "main;a": 100, "main;b": 300 });
  assert.deepEqual(warnings(bytes), ["weighted_by_time:1"]);
});

test("of several events the one that counts time is used", () => {
  const records = [sample(100, A, 9999), sample(100, B, 100, MAIN_THREAD, 1)];
  const bytes = writeSimpleperf(records, { events: ["cpu-cycles", "task-clock:u"] });
  assert.deepEqual(stacks(bytes, "--clock", "cpu"), { "main;b": 100 });
  assert.deepEqual(warnings(bytes), ["other_event:1"]);
});

test("lost samples and a step back in time are warnings, and cost no CPU time", () => {
  const bytes = writeSimpleperf([sample(200, A, 100), sample(190, B, 100), losses(12)]);
  assert.deepEqual(warnings(bytes), ["lost_samples:12", "time_stepped_back:1"]);
  assert.deepEqual(stacks(bytes, "--clock", "cpu"), { "main;a": 100, "main;b": 100 });
});

test("a cut recording opens with a warning, and a damaged one is refused", () => {
  assert.ok(warnings(smallSimpleperf().subarray(0, -30)).includes("truncated:1"));
  const refusal = (bytes) => {
    const { status, stderr } = run(["info", file("bad.trace", bytes)]);
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(refusal("SIMPLEPERF"), /cut off/);
  assert.match(refusal("SIMPLEPERF\x02\0\0\0\0\0"), /version 2/);
  assert.match(refusal("SIMPLEPERF\x01\0\x02\0\0\0\x0a\x7f"), /record at byte 16 is damaged/);
});

test("time starts at the earliest sample, even if that was held back", () => {
  const other = sample(900, ["__start_thread"], 100, MAIN_THREAD + 1);
  const bytes = writeSimpleperf([other, sample(100, A, 100), sample(200, A, 100)]);
  assert.deepEqual(stacks(bytes), { "main;a": 200 });
  assert.equal(json("info", file("input.trace", bytes)).duration_ns, 900000);
});

test("samples that were held back past their thread's context switches keep their times", () => {
  const samples = [sample(100, A, 100), offCpuSample(150, ["main", "wait"]), sample(900, B, 100)];
  const switches = [switchOn(0), switchOff(160), switchOn(800)];
  assert.deepEqual(stacks(writeSimpleperf([...switches, ...samples])), {
    "main;a": 150,
    "main;wait": 650,
    "main;b": 100,
  });
});

test("stacks that lack their root are counted, with their share", () => {
  const stack = (i) => (i < 3 ? ["__libc_init", "a.B.run"] : ["a.Tree.walk"]);
  const bytes = writeSimpleperf([0, 1, 2, 3].map((i) => sample(100 * i, stack(i), 100)));
  assert.deepEqual(warnings(bytes), ["rootless_stacks:1"]);
  const { notes } = json("findings", file("input.trace", bytes));
  assert.match(notes.find(({ code }) => code === "rootless_stacks").message, /^\d+\.\d% of the/);
  assert.match(run(["top", "input.trace"]).stderr, /1 stack lacks .* 25\.0% of all stacks/);
});

test("findings match a [DEDUPED] method without its mark", () => {
  const stack = ["com.example.Cart.load", "java.lang.Object.wait [DEDUPED]"];
  const bytes = writeSimpleperf([sample(100, stack, 100), sample(200, stack, 100)]);
  const { findings } = json("findings", file("input.trace", bytes));
  assert.equal(findings.find(({ rule }) => rule === "wait").methods[0].name, stack[1]);
});

test("Java is recognised with a signature, a [DEDUPED] mark, or in an old JIT file", () => {
  const names = [
    "com.example.app.Search.rank",
    "int com.example.app.Search.rank(java.lang.String, int)",
    "java.lang.Object.wait [DEDUPED]",
    "[DEDUPED] android.view.View.?",
  ];
  const samples = names.map((name, i) => sample(100 * (i + 1), ["main", name], 100));
  for (const javaFile of ["/data/app/base.odex", "/data/local/tmp/TemporaryFile-aB3xYz"]) {
    const bytes = writeSimpleperf(samples, { javaFile });
    const { methods } = json("top", file("input.trace", bytes), "--sort", "name");
    assert.deepEqual(
      methods.map(({ name, category, self_ns }) => [name, category, self_ns / 1000]),
      [
        ["[DEDUPED] android.view.View.?", "android", 100],
        ["com.example.app.Search.rank", "app", 200],
        ["java.lang.Object.wait [DEDUPED]", "blocked", 100],
        ["main", "native", 0],
      ],
    );
    assert.deepEqual(stacks(bytes, "--transform", "focus:java.lang.Object.wait"), {
      "java.lang.Object.wait [DEDUPED]": 100,
    });
  }
});
