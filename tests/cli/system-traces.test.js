// Reading Perfetto and atrace files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { file, json, run } from "../support/cli.js";
import {
  APP,
  coldLaunch,
  MAIN,
  ns,
  packets,
  RENDER,
  SystemTrace,
  WORKER,
} from "../support/system-traces.js";
import { zip } from "../support/zip.js";

let fileCount = 0;
const save = (bytes) => file(`${++fileCount}.trace`, bytes);
const info = (bytes, ...args) => json("info", save(bytes), ...args);
const rows = (bytes, ...args) => json("top", save(bytes), "--limit", "0", ...args).methods;
const warnings = (bytes) => info(bytes).warnings.map(({ code, count }) => `${code} ${count}`);

const totals = (bytes, ...args) =>
  Object.fromEntries(rows(bytes, ...args).map((row) => [row.name, row.total_ns / 1000]));

const simple = () => new SystemTrace().section(MAIN, "load", 0, 100);

/** A zstd frame with one block that is not compressed. */
function zstd(bytes) {
  const head = Buffer.from("28b52ffd0058000000", "hex");
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}

test("every wrapping of a recording gives the same sections and states", () => {
  const [perfetto, text] = [coldLaunch().perfetto(), coldLaunch().atrace()];
  const half = text.indexOf("\n", text.length / 2) + 1;
  const dump = (part) => Buffer.concat([Buffer.from("TRACE:\n"), deflateSync(part)]);
  const page = (body) => `<!DOCTYPE html>\n<title>Android System Trace</title>\n${body}\n`;
  const decoy = `<script>\nx-500 (500) [001] 7000.000001: tracing_mark_write: E\n</script>\n`;
  const wrappings = {
    compact: coldLaunch().perfetto({ isCompact: true, bundleEvents: 3 }),
    gzip: gzipSync(perfetto),
    zlib: packets([{ 50: deflateSync(perfetto) }]),
    zstd: packets([{ 133: zstd(perfetto) }]),
    "Jetpack's zip": zip({ "Trace_output.pb": perfetto }),
    "that in a zip": zip({ "a.txt": "notes", b: zip({ "Trace_output.pb": perfetto }) }),
    text,
    "adb's text": `capturing trace... done\r\nTRACE:\r\n${String(text).replaceAll("\n", "\r\n")}`,
    "saved text": `\uFEFF\n\n${text}`,
    Studio: Buffer.concat([dump(text.subarray(0, half)), dump(text.subarray(half)), Buffer.of(7)]),
    page: page(`${decoy}<script class="trace-data" type="text">${text}</script>`),
    "old page": page(`var linuxPerfData = "\\\n${String(text).replaceAll("\n", "\\n\\\n")}";`),
  };
  const read = (bytes) => {
    const { threads, pids, warnings } = info(bytes);
    return { threads, pids, warnings, rows: rows(bytes, "--thread", "all", "--clock", "cpu") };
  };
  const expected = read(perfetto);
  assert.deepEqual(expected.warnings, []);
  const { name, running_ns, runnable_ns, sleeping_ns, io_ns, io_wait_ns } = expected.threads[0];
  assert.deepEqual(
    [name, running_ns, runnable_ns, sleeping_ns, io_ns, io_wait_ns],
    ["main", 106.7e6, 4.5e6, 44.8e6, 7e6, 7e6],
  );
  assert.equal(expected.threads.at(-1).running_ns, null);
  for (const [wrapping, bytes] of Object.entries(wrappings))
    assert.deepEqual(read(bytes), expected, wrapping);
});

test("the CPU clock is the running time, also where a range cuts a section", () => {
  const states = { 0: "running", 10: "sleeping", 80: "runnable", 90: "running", 120: "sleeping" };
  const bytes = simple().states(MAIN, states).perfetto();
  assert.deepEqual(totals(bytes, "--clock", "cpu"), { load: 20 });
  assert.deepEqual(totals(bytes, "--clock", "cpu", "--from", "5us", "--to", "92us"), { load: 7 });
  assert.deepEqual(info(simple().perfetto()).clocks, ["wall"]);
});

test("ids are taken out of names, and sections have categories", () => {
  const monitor = "at void a.B.c()(B.java:1)";
  const cases = [
    ["Choreographer#doFrame 123", "Choreographer#doFrame", "android"],
    ["Choreographer#doFrame - resynced to 9 in 4.1ms", "Choreographer#doFrame - resynced", "android"],
    ["DrawFrames -1", "DrawFrames", "android"],
    ["Drawing  0.00  0.00 1080.00 2400.00", "Drawing", "android"],
    ["Upload 96x48 Texture", "Upload Texture", "android"],
    ["waiting for GPU completion 77", "waiting for GPU completion", "blocked"],
    ["Trace GPU completion fence 7", "Trace GPU completion fence", "android"],
    ["acquireBuffer - VRI[A]#0(f:0,a:1)frame=3", "acquireBuffer - VRI[A]", "android"],
    ["deliverInputEvent eventTimeNano=12 id=0x2f", "deliverInputEvent", "android"],
    ["Lock contention on a lock (owner tid: 9)", "Lock contention on a lock", "blocked"],
    [
      `monitor contention with owner pool-1 x (7) ${monitor} waiters=2 blocking from d`,
      `monitor contention with owner ${monitor} blocking from d`,
      "blocked",
    ],
    ["Compose:recompose", "Compose:recompose", "androidx"],
    ["young concurrent copying GC", "young concurrent copying GC", "java"],
    [`${APP}.Card`, `${APP}.Card`, "app"],
    ["load page 2|of 3", "load page 2|of 3", "other"],
  ];
  const trace = new SystemTrace();
  cases.forEach(([name], i) => trace.section(MAIN, name, 100 * i, 100 * i + 99 - i));
  assert.deepEqual(
    rows(trace.perfetto()).map(({ name, category }) => [name, category]),
    cases.map((expected) => expected.slice(1)),
  );
});

test("verification, class loading and compilation add up by kind", () => {
  const trace = new SystemTrace()
    .section(MAIN, "VerifyClass a.B", 0, 10)
    .section(MAIN, "VerifyClass a.C", 10, 30)
    .section(MAIN, "La/D;", 30, 35);
  assert.deepEqual(totals(trace.perfetto()), {
    ...{ VerifyClass: 30, "VerifyClass a.B": 10, "VerifyClass a.C": 20 },
    ...{ "Class loading": 5, "La/D;": 5 },
  });
});

test("the app is the user's, the highlighted, the launched, the configured or the drawing one", () => {
  const trace = simple();
  const others = ["org.drawing", "org.configured", "org.launched", "org.highlighted"];
  others.forEach((name, i) => trace.process(600 + i, name).section(600 + i, "work", 0, 5));
  trace.process(700, `${APP}:sync`).section(700, "sync", 0, 5);
  trace.process(800, "com.android.systemui").section(800, "Choreographer#doFrame", 10, 20);
  const pids = (...args) => info(trace.perfetto(), ...args).pids;
  assert.deepEqual(pids(), [800]);
  trace.section(600, "Choreographer#doFrame", 10, 20);
  assert.deepEqual(pids(), [600]);
  trace.packet({ 33: { 2: { 1: { 100: { 3: ["*", "org.drawing.test", "org.configured"] } } } } });
  assert.deepEqual(pids(), [601]);
  trace.launch(0, 50, "org.launched");
  assert.deepEqual(pids(), [602]);
  trace.packet({ 78: { 3: { 2: "org.highlighted" } } });
  assert.deepEqual(pids(), [603]);
  for (const app of [APP, "700", `com.lib, ${APP}`]) assert.deepEqual(pids("--app", app), [500, 700]);
  assert.deepEqual(
    info(trace.perfetto()).other_apps.map(({ name }) => name),
    ["org.drawing", "com.android.systemui", APP, "org.configured", "org.launched"],
  );
  const { status, stderr } = run(["top", save(trace.perfetto()), "--app", "org.typo"]);
  assert.equal(status, 1);
  assert.match(stderr, /No process of 'org.typo'.*such as org.drawing/);
});

test("a thread id that another process used before gives the app only its own part", () => {
  const trace = simple().process(600, "org.other");
  trace.marker(900, 10, "B|600|theirs").marker(900, 20, "E|600");
  trace.event(MAIN, 30, { 235: { 1: 900, 2: "pool", 3: 0x10000 } });
  trace.marker(900, 40, "B|500|ours").marker(900, 70, "E|500");
  assert.deepEqual(totals(trace.perfetto(), "--app", APP, "--thread", "pool"), { ours: 30 });
});

test("methods, samples and sections are sources, and the first is the default", () => {
  const trace = simple()
    .methods(WORKER, [
      [`${APP}.Main.run: (I)V`, 10, 50],
      ["int java.util.List.size()", 20, 30],
    ])
    .sample(RENDER, 200, ["_ZN3art6Thread3RunEi", null, null, `${APP}.Main.draw`]);
  const bytes = trace.perfetto();
  const { sources, threads, app_packages } = info(bytes);
  assert.deepEqual(sources, ["methods", "samples", "sections"]);
  assert.deepEqual(app_packages, [APP, "com.example"]);
  assert.deepEqual(
    threads.map(({ id, records, samples }) => [id, records > 0, samples]),
    [
      [WORKER, true, 0],
      [RENDER, false, 1],
      [MAIN, false, 0],
    ],
  );
  assert.deepEqual(
    rows(bytes).map((row) => `${row.name}${row.signature} ${row.category} ${row.self_ns}`),
    [`${APP}.Main.run(I)V app 30000`, "java.util.List.size()I java 10000"],
  );
  assert.deepEqual(totals(bytes, "--source", "samples"), {
    "art::Thread::Run(int)": 100,
    "[libc.so]": 100,
    [`${APP}.Main.draw`]: 100,
  });
  assert.equal(info(bytes, "--source", "samples").mode, "sampled");
  assert.deepEqual(totals(bytes, "--source", "sections"), { load: 100 });
  const { stderr } = run(["top", save(simple().perfetto()), "--source", "samples"]);
  assert.match(stderr, /has no samples, only sections/);
});

test("names that a tool appended apply to samples, and a huge C++ name stays mangled", () => {
  const levels = [..."0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((id) => `S_IS${id}_S${id}_E`);
  const huge = `_Z1f1aIiE${levels.join("")}`;
  const trace = new SystemTrace().sample(MAIN, 100, [null, huge, "a.b.c", "a.b.kept"]);
  trace.packet({ 61: { 1: "/app/libc.so", 3: { 1: 0, 2: [{ 1: "inlined" }, { 1: "start" }] } } });
  trace.packet({ 64: { 3: { 1: "a.b", 2: "org.Cart", 4: { 1: "c", 2: "add" } } } });
  const names = Object.keys(totals(trace.perfetto())).sort();
  assert.deepEqual(names, [huge, "org.Cart.add", "org.Cart.kept", "start"]);
});

test("a shrunk name of several methods shows each once, even if one's name is part of another's", () => {
  const trace = new SystemTrace().sample(MAIN, 100, ["a.b.c"]);
  const methods = ["addAll", "add", "addAll"].map((name) => ({ 1: "c", 2: name }));
  trace.packet({ 64: { 3: { 1: "a.b", 2: "org.Cart", 4: methods } } });
  assert.deepEqual(Object.keys(totals(trace.perfetto())), ["org.Cart.add|org.Cart.addAll"]);
});

test("track events are read on their own clocks, and only while their state is whole", () => {
  const event = (time, type, flags = 2) => ({ 10: 7, 13: flags, 8: time, 11: { 9: type, 10: 1 } });
  const clocks = [
    { 1: 3, 2: 5_000_000 },
    { 1: 64, 2: 5000, 3: 1, 4: 1000 },
  ];
  const trace = simple()
    .packet(event(1, 1))
    .packet({ 10: 7, 13: 1, 6: { 1: clocks }, 59: { 58: 64, 11: { 11: 9 } } })
    .packet({ ...event(20, 1), 12: { 2: { 1: 1, 2: "Composable" } } })
    .packet(event(10, 3))
    .packet(event(20, 2))
    .packet({ ...event(1, 1), 42: 1 })
    .packet({ 60: { 1: 9, 4: { 1: MAIN, 2: MAIN } } })
    .packet({ 6: { 1: [clocks[0], { 1: 6, 2: ns(0) }] } });
  const bytes = trace.perfetto();
  assert.deepEqual(totals(bytes), { load: 100, Composable: 30 });
  assert.deepEqual(totals(bytes, "--to", "25us"), { load: 25, Composable: 5 });
  assert.deepEqual(warnings(bytes), ["lost_events 1"]);
});

test("a mapping restores methods, and the Java names in the runtime's sections", () => {
  const mapping = file("mapping.txt", "org.Cart -> a.b:\n    void add() -> c\n");
  const trace = new SystemTrace().methods(MAIN, [["a.b.c: ()V", 1, 9]]);
  ["VerifyClass a.b", "La/b;", "JIT compiling void a.b.c(a.b)", "a.b.c is text"].forEach((name, i) =>
    trace.section(MAIN, name, 10 * i, 10 * i + 5),
  );
  const names = (...args) => Object.keys(totals(trace.perfetto(), "--mapping", mapping, ...args));
  assert.deepEqual(names(), ["org.Cart.add"]);
  assert.deepEqual(names("--source", "sections").sort(), [
    ...["Class loading", "JIT compiling", "JIT compiling void org.Cart.add(org.Cart)"],
    ...["Lorg/Cart;", "VerifyClass", "VerifyClass org.Cart", "a.b.c is text"],
  ]);
});

test("cuts, damage, losses and repairs are warnings", () => {
  const whole = simple().perfetto();
  const more = (bytes) => Buffer.concat([whole, Buffer.from(bytes)]);
  const stats = (phase, overrun) => ({ 34: { 1: phase, 2: { 3: overrun } } });
  const cases = [
    [more([0x0a, 9, 1]), ["truncated 1"]],
    [more([0x0a, 1, 0x0f]), ["damaged_data 1"]],
    [more(packets([{ 50: "not zlib" }])), ["damaged_data 1"]],
    [more(packets([{ 1: { 1: 0, 3: 1 } }])), ["lost_events 1"]],
    [more(packets([stats(1, 5), stats(2, 5)])), []],
    [more(packets([stats(1, 5), stats(2, 6)])), ["lost_events 1"]],
    [more(packets([{ 35: { 1: { 3: 2 } } }])), ["lost_events 1"]],
    [more(packets([{ 66: { 17: 3 } }, { 66: { 18: 4 } }])), ["lost_samples 3"]],
    [`${simple().atrace()}CPU:1 [LOST 5 EVENTS]\n`, ["lost_events 1"]],
    [simple().marker(MAIN, 110, "E").perfetto(), ["stray_end 1"]],
    [simple().section(WORKER, "hang", 40).perfetto(), ["unfinished_section 1"]],
  ];
  cases.forEach(([bytes, expected], i) => assert.deepEqual(warnings(bytes), expected, `case ${i}`));
  assert.deepEqual(totals(cases.at(-1)[0], "--thread", "worker"), { hang: 60 });
});

test("a trace without an app, or nested too deep, is refused with the reason", () => {
  const idle = new SystemTrace().states(MAIN, { 0: "running", 9: "sleeping" });
  const nest = (bytes) => packets([{ 50: deflateSync(bytes) }]);
  for (const [bytes, reason] of [
    [idle.perfetto(), /holds no app.*adb shell perfetto/],
    [idle.atrace(), /holds no app/],
    [coldLaunch().perfetto().subarray(0, 30), /cut off/],
    [nest(nest(nest(simple().perfetto()))), /more than 2 levels/],
  ]) {
    const { status, stderr } = run(["info", save(bytes)]);
    assert.equal(status, 1);
    assert.match(stderr, reason);
  }
});

test("the example is a whole system trace", () => {
  const { layout, pids, warnings } = info(run(["example", "--system"]).bytes);
  assert.deepEqual([layout, pids, warnings], ["perfetto", [4242], []]);
});

function randomSource(seed) {
  let state = seed * 7919;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

/** Random sections and states, and what a count of each microsecond says about them. */
function randomTrace(random) {
  const trace = new SystemTrace().process(600, "daemon");
  const expected = { wall: {}, cpu: {} };
  for (const tid of [MAIN, WORKER, 600]) {
    const [open, changes] = [[], { 0: "running" }];
    for (let us = 1, state = "running"; us < 300 || open.length; us++) {
      if (!random(9)) {
        const pause = ["runnable", "sleeping", "io"][random(3)];
        changes[us] = state = { running: pause, runnable: "running" }[state] ?? "runnable";
      }
      if (!random(3) && us < 300 && (!open.length || random(2))) {
        open.push(`${tid} ${"abc"[random(3)]}`);
        trace.section(tid, open.at(-1), us);
      } else if (!random(4) && open.pop()) {
        trace.marker(tid, us, "E");
      }
      for (const clock of tid === 600 || !open.length ? [] : ["wall", "cpu"])
        if (clock === "wall" || state === "running")
          expected[clock][open.at(-1)] = (expected[clock][open.at(-1)] ?? 0) + 1;
    }
    trace.states(tid, changes);
  }
  return { trace, expected };
}

test("random recordings give the self times of a plain count, in each encoding", () => {
  for (let seed = 1; seed <= 12; seed++) {
    const random = randomSource(seed);
    const { trace, expected } = randomTrace(random);
    const options = { isCompact: seed % 3 === 1, bundleEvents: 1 + random(40) };
    const bytes = seed % 3 ? trace.perfetto(options) : trace.atrace();
    for (const clock of ["wall", "cpu"]) {
      const found = rows(bytes, "--thread", "all", "--clock", clock).filter((row) => row.self_ns);
      const selfUs = Object.fromEntries(found.map((row) => [row.name, row.self_ns / 1000]));
      assert.deepEqual(selfUs, expected[clock], `seed ${seed}, ${clock}`);
    }
  }
});

test("a file that is cut or has a wrong byte anywhere is read or refused, and never crashes", () => {
  const trace = coldLaunch().sample(MAIN, 500, ["main", "a.B.c"]);
  const forms = [trace.perfetto({ isCompact: true }), trace.atrace()];
  const random = randomSource(1);
  for (const whole of [...forms, zip({ "Trace_output.pb": forms[0] })]) {
    for (let round = 0; round < 20; round++) {
      const bytes = Buffer.from(round % 2 ? whole : whole.subarray(0, 1 + random(whole.length)));
      if (round % 2) bytes[random(bytes.length)] = random(256);
      const { status, stderr } = run(["top", "--thread", "all", save(bytes)]);
      assert.ok(status === 0 || (status === 1 && /^artflame: /m.test(stderr)), stderr);
    }
  }
});
