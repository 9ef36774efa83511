// `findings` and `compare` on synthetic system traces.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/builds.js";
import { file, json, output, run } from "../support/cli.js";
import { MAIN, RENDER, SystemTrace, WORKER, coldLaunch, ns } from "../support/system-traces.js";

const cold = file("cold.perfetto-trace", coldLaunch().perfetto());
const findingsOf = (trace, ...args) => json("findings", file("some.trace", trace.perfetto()), ...args);
const byRule = ({ findings }) => Object.fromEntries(findings.map((found) => [found.rule, found]));
/** Running, runnable, sleeping and I/O, in milliseconds. */
const split = ({ states }) => Object.values(states).map((ns) => ns / 1e6);

test("the launch has its kind, its phases and its largest costs, each split into states", () => {
  const { launch, startup } = json("findings", cold);
  assert.deepEqual(
    [launch.kind, launch.time_to_initial_display_ns, launch.time_to_full_display_ns],
    ["cold", 100e6, 130e6],
  );
  assert.deepEqual(
    startup.map((phase) => [phase.phase, phase.wall_ns / 1e6, ...split(phase)]),
    [
      ["before_app", 10, 0, 2, 0, 0],
      ["bind_application", 30, 17.6, 1.5, 3.9, 7],
      ["launch_activity", 35, 35, 0, 0, 0],
      ["resume_activity", 5, 5, 0, 0, 0],
      ["first_frame", 12, 12, 0, 0, 0],
      ["first_draw", 10, 10, 0, 0, 0],
    ],
  );
  assert.match(startup.at(-1).viewer_query, /thread=510&from_ns=90000000&to_ns=100000000/);
  assert.deepEqual([launch.costs[0].name, launch.costs[0].caller], ["inflate", "activityStart"]);
  assert.deepEqual(split(launch.costs.find(({ name }) => name.startsWith("OpenDex"))), [2, 1, 0, 7]);
  assert.equal(json("top", cold, "--range", "startup").total_ns, 82e6);
});

test("waits name the serving process, and the lock's owner with its method", () => {
  const { binder, lock_contention: lock } = byRule(json("findings", cold));
  assert.deepEqual(split(binder), [0.6, 0.5, 3.9, 0]);
  assert.deepEqual([binder.peers[0].name, binder.methods[0].name], ["system_server", "bindApplication"]);
  assert.deepEqual(split(lock), [0.6, 0.5, 18.9, 0]);
  assert.deepEqual(lock.peers, [
    {
      id: WORKER,
      name: "worker",
      method: "com.example.app.Store.save",
      wall_ns: 20e6,
      calls: 1,
      from_ns: 142e6,
      to_ns: 162e6,
      viewer_query: "tab=timeline&thread=500&from_ns=142000000&to_ns=162000000",
    },
  ]);
  assert.equal(byRule(json("findings", cold, "--from", "150ms")).lock_contention.peers[0].wall_ns, 12e6);
});

test("the runtime's work is found on whichever thread does it, and ranks after the main thread's", () => {
  const trace = coldLaunch()
    .section(MAIN, "Recomposer:recompose", 121_000, 122_000)
    .section(WORKER, "Background concurrent copying GC", 1000, 60_000)
    .section(WORKER, "JIT compiling void com.example.app.Feed.sort()", 60_000, 64_000)
    .section(WORKER, "Compiling baseline", 61_000, 63_000);
  const reply = findingsOf(trace);
  const { jit, background_gc: gc, class_verification: verifying, dex_opening: dex } = byRule(reply);
  assert.deepEqual(
    reply.findings.slice(-4).map(({ rule }) => rule),
    ["recomposition", "background_gc", "jit", "unexplained"],
  );
  assert.deepEqual([gc.time_ns, gc.thread.name, dex.time_ns], [59e6, "worker", 10e6]);
  assert.match(gc.viewer_query, /thread=520&from_ns=1000000&to_ns=60000000/);
  const onWorker = byRule(findingsOf(trace, "--thread", "worker"));
  assert.deepEqual([onWorker.gc.time_ns, onWorker.background_gc], [59e6, undefined]);
  assert.deepEqual(
    [...jit.methods, ...verifying.methods].map(({ name, time_ns }) => [name, time_ns]),
    [
      ["JIT compiling void com.example.app.Feed.sort()", 4e6],
      ["VerifyClass com.example.app.Store", 2e6],
    ],
  );
});

test("a late frame is blamed on the main thread, on RenderThread, on what came before, or on neither", () => {
  const trace = new SystemTrace()
    .frame([0, 55_000], [54_000, 56_000], 16_000)
    .section(MAIN, "bind rows", 1000, 50_000)
    .frame([100_000, 145_000], [102_000, 146_000], 116_000)
    .section(MAIN, "postAndWait", 101_000, 144_000)
    .section(RENDER, "Upload 2000x2000 Texture", 103_000, 143_000)
    .section(MAIN, "parse feed", 195_000, 230_000)
    .frame([400_000, 402_000], [401_000, 404_000], 416_000);
  const addShortFrame = (vsyncUs, startUs, shownUs) => {
    const id = trace.frame([startUs, startUs + 2000], [startUs + 1000, startUs + 4000]).lastId;
    for (const [field, endUs] of Object.entries({ 3: vsyncUs + 16_000, 4: shownUs })) {
      const cookie = ++trace.lastId;
      trace.packet({ 8: ns(vsyncUs), 76: { [field]: { 1: cookie, 2: id, 4: MAIN } } });
      trace.packet({ 8: ns(endUs), 76: { 5: { 1: cookie } } });
    }
  };
  addShortFrame(200_000, 232_000, 236_000);
  addShortFrame(300_000, 300_000, 326_000);
  const reply = findingsOf(trace);
  assert.deepEqual([reply.frames.count, reply.frames.late_count], [5, 4]);
  assert.deepEqual(
    reply.frames.worst.map((late) => [late.overrun_ns / 1e6, late.thread?.name, late.cause?.name]),
    [
      [40, "main", "bind rows"],
      [30, "RenderThread", "Upload Texture"],
      [20, "main", "parse feed"],
      [10, undefined, undefined],
    ],
  );
  assert.equal(byRule(reply).slow_frame.blame[0].name, "bind rows");
  assert.deepEqual([reply.frames.worst[0].cause.states, reply.notes[0].code], [null, "no_thread_states"]);
  assert.match(run(["top", "some.trace", "--range", "startup"]).stderr, /Start the recording before/);
});

test("without the system's markers, a cold start is still a launch", () => {
  const trace = new SystemTrace()
    .section(MAIN, "bindApplication", 0, 10_000)
    .section(MAIN, "activityStart", 10_000, 30_000)
    .section(MAIN, "performCreate:com.example.app.Home", 11_000, 29_000)
    .frame([30_000, 40_000], [39_000, 42_000]);
  const { launch } = findingsOf(trace);
  assert.deepEqual([launch.to_ns, launch.kind, launch.activities[0].name], [40e6, null, "com.example.app.Home"]);
});

test("findings prefer sections to appended methods, and their links say so", () => {
  const trace = coldLaunch().methods(MAIN, [["com.example.app.Feed.load: ()V", 101_000, 110_000]]);
  assert.match(findingsOf(trace).launch.viewer_query, /&source=sections$/);
  assert.equal(findingsOf(trace, "--source", "methods").source, "methods");
});

test("text and Markdown have the launch, the late frames and the waits", () => {
  const text = output("findings", cold);
  assert.match(text, /A cold start: 100.0 ms to initial display, 130.0 ms to full display/);
  assert.match(text, /Late frames: 1 of 3\n +35.0 ms {2}Frame at 140.0 ms, 19.0 ms late\n +main spent 20.0 ms/);
  assert.match(text, /20.0 ms held by worker in com.example.app.Store.save\n/);
  assert.doesNotMatch(text, /inflates|missing from/);
  const markdown = output("findings", cold, "--markdown");
  assert.match(markdown, /\| Binding the application \| 30.0 ms \| 17.6 ms \| 1.50 ms \| 3.90 ms \| 7.00 ms \| \|/);
  assert.match(markdown, /- 5.00 ms served by `system_server`/);
});

function compare(base, head, ...args) {
  const files = (side, traces) => traces.map((trace, i) => file(`${side}${i}`, trace.perfetto()));
  const sides = ["--base", ...files("base", base), "--head", ...files("head", head)];
  const { status, stdout } = run(["compare", ...sides, ...args, "--json"]);
  return { status, ...JSON.parse(stdout) };
}
const five = (make) => [0, 1, 2, 3, 4].map(make);

test("compare gates the launch, and names the section that grew", () => {
  const build = (us) => five((i) => coldLaunch({ inflateUs: us + 300 * i }));
  const slower = compare(build(20_000), build(40_000), "--range", "startup");
  assert.deepEqual(
    [slower.status, slower.launch.change_ns, slower.full_display.outcome, slower.causes[0].name],
    [3, 20e6, "regressed", "inflate"],
  );
  assert.equal(compare(build(20_000), build(20_100)).status, 0);
  const mixed = run(["compare", "--base", cold, "--head", file("methods.trace", launch())]);
  assert.match(mixed.stderr, /the first is a system trace's sections/);
});

/** A hundred frames, of which every tenth uploads a texture. */
function scroll(uploadUs, lockCount = 0) {
  const trace = new SystemTrace();
  for (let i = 0, at = 0; i < 100; i++, at += 50_000) {
    const drawUs = 2000 + (i % 10 ? 0 : uploadUs);
    trace.frame([at, at + 4000], [at + 3500, at + 3500 + drawUs], at + 16_000);
    if (i % 10 === 0) trace.section(RENDER, "Upload 9x9 Texture", at + 4000, at + 4000 + uploadUs);
    if (i < lockCount) trace.section(MAIN, "Lock contention on a lock", at + 10, at + 60);
  }
  return trace;
}

test("compare gates the frames, with RenderThread's sections", () => {
  const build = (us) => five((i) => scroll(us + 100 * i));
  const slower = compare(build(5000), build(20_000));
  assert.deepEqual(
    ["duration_p50", "duration_p99", "overrun_p95"].map((name) => slower[`frame_${name}`].outcome),
    ["unchanged", "regressed", "regressed"],
  );
  assert.deepEqual([slower.status, slower.launch, slower.causes[0].name], [3, null, "Upload Texture"]);
  assert.match(slower.reason, /99th percentile got longer, from 10.7 ms to 25.7 ms/);
  assert.match(slower.scope, /the main thread and RenderThread/);
});

test("how often a section runs is no regression by itself", () => {
  const { verdict, calls } = compare([scroll(5000, 50)], [scroll(5000, 100)]);
  assert.deepEqual([verdict, calls], ["inconclusive", null]);
});

test("a section keeps its name when the app is installed anew", () => {
  const install = (random) =>
    coldLaunch().section(MAIN, `Open dex file /data/app/~~${random}==/a.b-${random}==/base.apk`, 12_000, 20_000);
  const reply = compare([install("Qx1")], [install("zZ9")]);
  assert.deepEqual([reply.new, reply.vanished], [[], []]);
  assert.ok(reply.methods.some(({ name }) => name === "Open dex file /data/app/*/base.apk"));
});

test("a lock's owner gets its name from the mapping", () => {
  const contention = "monitor contention with owner worker (520) at void a.b.c()(SourceFile:1) waiters=0";
  const trace = new SystemTrace().section(MAIN, contention, 0, 1000);
  const mapping = file("mapping.txt", "com.example.Store -> a.b:\n    void save() -> c\n");
  const { peers } = byRule(findingsOf(trace, "--mapping", mapping)).lock_contention;
  assert.equal(peers[0].method, "com.example.Store.save");
});

test("a stretch without an end gets a note, and a blamed section is listed once", () => {
  const trace = coldLaunch()
    .section(MAIN, "com.example.app.Banner", 46_000, 60_000)
    .section(MAIN, "activityStop", 180_000)
    .section(WORKER, "save", 200_000, 900_000);
  const reply = findingsOf(trace);
  const { blame, methods } = byRule(reply).inflation;
  assert.deepEqual([blame[0].name, methods], ["com.example.app.Banner", []]);
  assert.deepEqual(reply.notes.map(({ code }) => code), ["unfinished"]);
});
