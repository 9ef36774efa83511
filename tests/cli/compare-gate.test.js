// What `artflame compare` must not let pass, and what must not make it fail.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { APP, PARSE, launch, runsOf, wholeLaunches } from "../support/builds.js";
import { file, read } from "../support/cli.js";
import { causes, compare, judge, save } from "../support/compare.js";
import { call, repeat, writeTrace } from "../support/traces.js";

const base = save(runsOf(5, 1));
const same = save(runsOf(5, 11));
const slower = save(runsOf(5, 21, { parseUs: 60000 }));
const launches = save(wholeLaunches(5, 1));
const codes = ({ warnings }) => warnings.map(({ code }) => code);

// So many calls that the few new ones do not raise the count of all calls past its floor.
const usual = repeat(200, call(`${APP}.Cart.readItem`, 1));
const one = (run, ...extra) => save([launch({ run, extra: [...usual, ...extra.flat()] })]);
const setUp = (name, count = 30, us = 1000) =>
  call(`${name}.start`, repeat(count, call(`${name}.readRule`, us)));

test("new code fails from one instrumented run a side, and its entry point is named", () => {
  const head = one(2, setUp(`${APP}.Ads`));
  const reply = judge(one(1), head, "--allow-inconclusive");
  assert.deepEqual([reply.status, causes(reply)], [3, [`calls ${APP}.Ads.start`]]);
  assert.match(
    compare(one(1), head).stdout,
    /^Regressed.*New code.*\n\n.*Ads.start\n +new code that takes 30.0 ms, below .*onCreate\n/,
  );
  assert.equal(judge(one(1), head, "--min-time-percent", "25").status, 4);
  assert.equal(judge(one(1), head, "--min-calls", "40").status, 4);
  assert.equal(judge(one(1), one(2, setUp("io.vendor.Sdk"))).status, 3);
  assert.equal(judge(one(1), one(2, call(`${APP}.Ads.sleep`, 300000))).status, 3);
  const scattered = Array.from({ length: 20 }, (_, i) => call(`${APP}.Module${i}.init`, 1500));
  assert.equal(judge(one(1), one(2, scattered)).status, 3);
});

test("code that is renamed, wrapped, extracted, small or the platform's is not new code", () => {
  const ads = setUp(`${APP}.Ads`);
  for (const [before, after] of [
    [ads, setUp(`${APP}.Adverts`)],
    [ads, call(`${APP}.Modules.startAll`, ads)],
    [30000, ads],
    [0, setUp(`${APP}.Ads`, 30, 100)],
    [0, setUp("dalvik.system.Verifier")],
  ])
    assert.equal(judge(one(1, before), one(2, after)).verdict, "inconclusive");
  assert.equal(judge(one(1), [...one(2, ads), ...one(3)]).verdict, "inconclusive");
});

test("a launch that only waits longer fails, and a shorter one is mentioned", () => {
  const waiting = save(wholeLaunches(5, 11, { waitUs: 520000 }));
  for (const range of [[], ["--range", "startup"], ["--to", "200ms"]]) {
    const reply = judge(launches, waiting, ...range);
    assert.deepEqual([reply.status, reply.launch.outcome, reply.causes], [3, "regressed", []]);
    assert.ok(Math.abs(reply.launch.change_ns - 500e6) < 20e6);
    assert.match(reply.reason, /^The launch got longer, from 1\d\d\.\d ms to 6.* waiting/);
  }
  assert.equal(judge(launches, waiting, "--min-time", "600ms").status, 0);
  assert.equal(judge(launches, waiting, "--from", "5s").launch, null);
  assert.match(compare(waiting, launches).stdout, /^No regression. The launch got shorter/);
});

test("the range startup leaves out what was recorded after each launch", () => {
  const longer = save(wholeLaunches(5, 11, { laterFrames: 3 }));
  assert.deepEqual(codes(judge(launches, longer)), ["longer_recordings"]);
  const reply = judge(launches, longer, "--range", "startup");
  assert.deepEqual([reply.status, reply.launch.outcome, reply.warnings], [0, "unchanged", []]);
  assert.match(reply.reason, /^The launch went from/);
  assert.match(reply.scope, /wall time of the main thread during each run's launch/);
});

test("a launch that outlasts its recordings does not pass", () => {
  const unfinished = save(wholeLaunches(5, 11, { waitUs: 520000, laterFrames: -1 }));
  const reply = judge(launches, unfinished);
  assert.deepEqual([reply.status, reply.launch, codes(reply)], [4, null, ["launch_untested"]]);
  assert.match(reply.reason, /end before their launch does/);
  const head = [...save(wholeLaunches(4, 21)), unfinished[0]];
  const selected = judge(launches, head, "--range", "startup");
  assert.deepEqual([selected.status, codes(selected.head[4])], [4, ["unfinished_launch"]]);
});

test("a run counts once, however it is named or packed", () => {
  const copies = [base[0], ...save([read(base[0]), gzipSync(read(base[0]))]), base[0], base[1]];
  const reply = judge(copies, slower.slice(0, 4));
  assert.deepEqual([reply.status, reply.runs_needed, reply.total.base_runs_ns.length], [4, 4, 2]);
  assert.deepEqual(
    reply.base.map((run) => [run.left_out, ...codes(run)]),
    [[false], [false], ...Array(3).fill([true, "repeated"])],
  );
  assert.match(reply.scope, /5 runs of the base \(less 3 duplicates\) and 4 runs of the head/);
});

test("a run on both sides counts for the head alone", () => {
  const reply = judge([...slower, ...base], slower);
  assert.deepEqual([reply.status, causes(reply)], [3, [`self ${PARSE}`]]);
  assert.deepEqual(reply.base.map(codes).flat(), Array(5).fill("on_both_sides"));
  const mapping = file("other.txt", `${APP}.Renamed -> ${APP}.Prices:\n`);
  assert.equal(judge([...slower, ...base], slower, "--base-mapping", mapping).base[5].left_out, true);
  const itself = judge(base, base);
  assert.deepEqual([itself.status, itself.causes], [4, []]);
  assert.match(itself.reason, /^Every run of the base is also a run of the head/);
});

test("runs whose selections happen to agree are not duplicates", () => {
  const extra = [call(`${APP}.Clock.tick`, 1000)];
  const [a, b] = [save(runsOf(5, 1, { extra })), save(runsOf(5, 11, { extra }))];
  assert.equal(judge(a, b, "--transform", `focus:${APP}.Clock.tick`).status, 0);
});

test("shrunk names that changed ask for the mappings, unless the whole got slower", () => {
  const shrunk = (first, ...costs) =>
    save(runsOf(5, first, { extra: costs.map(([name, us]) => call(`${name}.a`, us)) }));
  const before = shrunk(1, ["a.a", 10000], ["a.b", 60000]);
  const reply = judge(before, shrunk(11, ["a.b", 10000], ["a.c", 60000]));
  assert.deepEqual([reply.status, codes(reply), reply.improvements], [4, ["shrunk_names"], []]);
  assert.match(reply.reason, /Give each side its R8 mapping/);
  assert.equal(judge(before, shrunk(11, ["a.a", 60000], ["a.b", 10000])).status, 4);
  assert.equal(judge(before, shrunk(11, ["a.a", 10000], ["a.b", 60000])).status, 0);
  const worse = judge(before, shrunk(11, ["a.b", 10000], ["a.c", 120000]));
  assert.deepEqual([worse.status, causes(worse)], [3, [`total ${APP}.MainActivity.onCreate`]]);
});

test("sorting, searching and paging cover all methods, and leave the verdict alone", () => {
  const names = (...args) => judge(base, slower, ...args).methods.map(({ name }) => name);
  for (const measure of ["self", "total"]) {
    const { methods } = judge(base, slower, "--sort", measure, "--limit", "0");
    const sizes = methods.map((method) => Math.abs(method[measure].change_ns));
    assert.deepEqual(sizes, [...sizes].sort((a, b) => b - a));
    assert.equal(methods[0].measure, measure);
  }
  const all = names("--sort", "name", "--limit", "0");
  assert.deepEqual(all, [...all].sort());
  assert.deepEqual(names("--sort", "name", "--offset", "3", "--limit", "2"), all.slice(3, 5));
  assert.deepEqual(names("--offset", "999"), []);
  const found = judge(base, slower, "--search", "banner", "--limit", "1");
  assert.deepEqual([found.status, found.method_count, found.methods[0].name], [3, 1, `${APP}.Banner.onDraw`]);
  assert.match(compare(base, slower, "--search", "looper").stdout, /total .*Looper.loop\n/);
  assert.match(compare(base, slower, "--sort=calls", "--mode=sampled").stderr, /no call counts/);
});

test("if the whole seems slower, the largest changes are those that rose", () => {
  const run = (parseUs, warmUs) =>
    save([launch({ parseUs, extra: [call(`${APP}.Cache.warm`, warmUs)] })]);
  const [base, head] = [run(40000, 30000), run(120000, 10000)];
  assert.deepEqual(causes(judge(base, head), "largest_changes"), [`self ${PARSE}`]);
  assert.deepEqual(causes(judge(head, base), "largest_changes"), [`self ${PARSE}`, `self ${APP}.Cache.warm`]);
});

test("the verdict says what was compared, the largest changes and clear improvements", () => {
  const few = judge(base.slice(0, 2), slower.slice(0, 1), "--clock", "cpu", "--to", "900ms");
  assert.equal(causes(few, "largest_changes")[0], `self ${PARSE}`);
  assert.match(few.scope, /CPU time of the main thread from 0 ms to 900.0 ms.* 2 runs .* 1 run /);
  assert.match(compare(base.slice(0, 2), slower.slice(0, 1)).stdout, /Largest.*\n.*Catalog.parse/);
  const faster = judge(slower, base);
  assert.deepEqual(causes(faster, "improvements"), [`self ${PARSE}`]);
  assert.match(faster.reason, /clearly improved: it is faster/);
  assert.deepEqual(judge(base, same).improvements, []);
  const having = (first, name) => save(runsOf(5, first, { extra: [call(name, 30000)] }));
  assert.deepEqual(judge(having(1, `${APP}.Old.work`), having(11, `${APP}.New.work`)).improvements, []);
});

test("different apps and sampling intervals get a warning", () => {
  const create = call("org.other.mail.Inbox.onCreate", call("org.other.mail.Inbox.load"), 900);
  const steps = [call("android.app.Activity.performCreate", create)];
  const other = save([writeTrace({ threads: [{ name: "main", steps }] })]);
  assert.match(
    compare(base, other, "--markdown", "--mode", "instrumented").stdout,
    /Warning.* different apps: `com.example.*` and `org.other/,
  );
  const extra = repeat(50, ...[1, 2, 3].map((i) => call(`${APP}.Cart.step${i}`, 1000)));
  const sampled = (run, sampleEveryUs) => save([launch({ run, extra, sampleEveryUs })]);
  const warned = (us) => codes(judge(sampled(1, 1000), sampled(2, us))).includes("different_intervals");
  assert.deepEqual([warned(1000), warned(2000)], [false, true]);
});

test("the Markdown has one row for a cause, and none for its callers", () => {
  const rows = compare(base, slower, "--markdown").stdout.match(/^\| regressed.*/gm);
  assert.equal(rows.length, 1);
  assert.ok(rows[0].includes(PARSE));
  assert.doesNotMatch(compare(base, slower, "--markdown").stdout, /Looper|dispatchMessage/);
});
