// `artflame compare`: verdicts, exit statuses and reports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { APP, PARSE, launch, runsOf } from "../support/builds.js";
import { execute, file, run } from "../support/cli.js";
import { causes, compare, judge, save } from "../support/compare.js";
import { program } from "../support/server.js";
import { call, repeat, writeTrace } from "../support/traces.js";

const base = save(runsOf(5, 1));
const same = save(runsOf(5, 11));
const slower = save(runsOf(5, 21, { parseUs: 60000 }));
const overflowing = { properties: { "data-file-overflow": "true" } };

test("equal builds pass, and a faster one too", () => {
  const reply = judge(base, same);
  assert.deepEqual([reply.status, reply.verdict, reply.causes], [0, "no regression", []]);
  const faster = judge(slower, base);
  assert.deepEqual([faster.status, faster.verdict], [0, "no regression"]);
  assert.deepEqual([faster.methods[0].name, faster.methods[0].outcome], [PARSE, "improved"]);
});

test("a slower method fails the gate, and is the only cause though its callers are slower", () => {
  const reply = judge(base, slower);
  assert.deepEqual([reply.status, reply.verdict], [3, "regressed"]);
  assert.deepEqual(causes(reply), [`self ${PARSE}`]);
  const { self } = reply.causes[0];
  assert.equal(self.base_ns, [...self.base_runs_ns].sort((a, b) => a - b)[2]);
  assert.ok(self.low_ns > 0 && self.low_ns < 20e6 && self.high_ns > 20e6, JSON.stringify(self));
  assert.ok(Math.abs(self.p - 1 / 252) < 1e-6);
  const load = reply.methods.find(({ name }) => name === `${APP}.Catalog.load`);
  assert.equal(load.total.outcome, "regressed");
  assert.match(
    compare(base, slower, "--markdown").stdout,
    /^## Regressed\n\n.*\n\n- `com.example.shop.Catalog.parse`: self time went from .*, below `com.example.shop.Catalog.load`\n/,
  );
});

test("each floor holds a real change back", () => {
  assert.equal(judge(base, slower, "--min-time", "30ms").verdict, "no regression");
  assert.equal(judge(base, slower, "--min-time-percent", "70").verdict, "no regression");
  assert.equal(judge(base, slower, "--min-time", "15ms", "--min-time-percent", "40%").status, 3);
});

test("too few runs are inconclusive, with the number needed", () => {
  const few = [base.slice(0, 3), slower.slice(0, 3)];
  const reply = judge(...few);
  assert.deepEqual([reply.status, reply.verdict, reply.runs_needed], [4, "inconclusive", 4]);
  assert.match(reply.reason, /4 runs a side/);
  assert.equal(judge(...few, "--allow-inconclusive").status, 0);
  assert.equal(judge(base.slice(0, 4), slower.slice(0, 4), "--allow-inconclusive").status, 3);
  assert.equal(judge(base, slower, "--alpha", "0.001").runs_needed, 7);
  assert.equal(judge(base, same, "--from", "10s").verdict, "inconclusive");
});

test("many runs are tested by drawing, and the sides may differ in size", () => {
  const reply = judge([...base, ...same, ...save(runsOf(4, 31))], slower);
  assert.deepEqual(causes(reply), [`self ${PARSE}`]);
});

test("a doubled call count is caught from one run a side, at the outermost method", () => {
  const pair = [[base[0]], save([launch({ lookups: 24 })])];
  const reply = judge(...pair);
  assert.deepEqual([reply.status, causes(reply)], [3, [`calls ${APP}.Prices.lookUp`]]);
  assert.deepEqual([reply.methods[0].calls.base, reply.methods[0].calls.head], [12, 24]);
  assert.equal(judge(...pair, "--min-calls", "40").verdict, "inconclusive");
  assert.equal(judge(...pair, "--min-calls-percent", "101").verdict, "inconclusive");
  assert.equal(judge(...pair, "--mode", "sampled").verdict, "inconclusive");
});

test("counts that overlap between the sides do not decide", () => {
  const counts = (...numbers) =>
    save(numbers.map((lookups, run) => launch({ lookups, run })));
  assert.equal(judge(counts(12, 12, 30), counts(24, 24, 24)).verdict, "inconclusive");
});

test("new work fails the gate, but a renamed or an inlined method does not", () => {
  const having = (first, ...extra) => save(runsOf(5, first, { extra }));
  const old = having(1, call(`${APP}.Old.work`, 30000));
  const added = judge(base, old);
  assert.deepEqual(causes(added), [`self ${APP}.Old.work`]);
  assert.deepEqual([added.new[0].name, added.vanished], [`${APP}.Old.work`, []]);
  const renamed = judge(old, having(11, call(`${APP}.New.work`, 30000)));
  assert.deepEqual([renamed.verdict, renamed.new[0].outcome], ["no regression", "moved"]);
  assert.equal(renamed.vanished[0].name, `${APP}.Old.work`);
  assert.equal(judge(old, having(11, 30000)).verdict, "no regression");
});

test("a change spread over many small methods is put down to their caller", () => {
  const spread = (first, us) => {
    const parts = Array.from({ length: 100 }, (_, i) => call(`${APP}.Part${i}.set`, us));
    return save(runsOf(5, first, { extra: [call(`${APP}.Graph.build`, parts)] }));
  };
  assert.deepEqual(causes(judge(spread(1, 200), spread(11, 400))), [`total ${APP}.Graph.build`]);
});

test("lambdas and pool threads match whatever their numbers", () => {
  const pool = (number, calls) => {
    const lambda = `${APP}.Feed$$ExternalSyntheticLambda${number}.run`;
    const threads = [
      { name: "main", steps: [call(`${APP}.Main.run`, 100)] },
      { name: `pool-${number}-thread-${number}`, steps: repeat(calls, call(lambda, 100), 3) },
    ];
    return save([writeTrace({ threads })]);
  };
  for (const thread of ["pool-1-thread-1", "all"]) {
    const reply = judge(pool(3, 20), pool(7, 40), "--thread", thread);
    assert.deepEqual(causes(reply), [`calls ${APP}.Feed$$ExternalSyntheticLambda*.run`]);
    assert.deepEqual([reply.new, reply.vanished], [[], []]);
  }
});

test("a thread's name selects its whole pool, each thread once", () => {
  const names = ["main", "pool-1-thread-1", "pool-1-thread-1", "pool-2-thread-9", "pool-x"];
  const threads = names.map((name, i) => ({ name, steps: [call(`${APP}.Job.run`, 10 ** i)] }));
  const trace = save([writeTrace({ threads })]);
  const total = (...wanted) =>
    judge(trace, trace, ...wanted.flatMap((name) => ["--thread", name])).total.base_ns / 1000;
  assert.equal(total("pool-5-thread-5"), 1110);
  assert.equal(total("pool-1-thread-1", "pool-2-thread-9", "main"), 1111);
});

test("each side has its own mapping", () => {
  const side = (name, calls) => [
    save([launch({ extra: repeat(calls, call(`${name}.a`, 100)) })]),
    file(`${name}.txt`, `${APP}.Cart -> ${name}:\n    void add() -> a\n`),
  ];
  const [[a, aMapping], [b, bMapping]] = [side("x.a", 20), side("x.b", 40)];
  assert.equal(judge(a, b).verdict, "inconclusive");
  const reply = judge(a, b, "--base-mapping", aMapping, "--head-mapping", bMapping);
  assert.deepEqual(causes(reply), [`calls ${APP}.Cart.add`]);
});

test("a mapping may come from a pipe, though every run needs it", () => {
  const traces = [20, 40].map((n) => save([launch({ extra: repeat(n, call("x.a.a", 100)) })]));
  const script = `printf '${APP}.Cart -> x.a:\\n    void add() -> a\\n' | "$0" "$@"`;
  const args = ["compare", "--base", ...traces[0], "--head", ...traces[1], "--mapping", "-"];
  const { stdout, stderr } = execute("sh", ["-c", script, program, ...args, "--json"]);
  assert.ok(stdout, stderr);
  assert.deepEqual(causes(JSON.parse(stdout)), [`calls ${APP}.Cart.add`]);
});

test("other modes and clocks are refused, and a doubtful run is flagged", () => {
  for (const [options, message] of [
    [{ sampleEveryUs: 1000 }, /is sampled, but the first is instrumented/],
    [{ clock: "cpu" }, /only the CPU clock, but the first has both clocks/],
  ]) {
    const [other] = save([launch(options)]);
    const { status, stderr } = compare(base, [other]);
    assert.equal(status, 1);
    assert.ok(stderr.includes(other));
    assert.match(stderr, message);
  }
  const overflowed = launch(overflowing);
  const head = [...save([overflowed, launch().subarray(0, -100)]), same[0], same[0]];
  const codes = judge(base, head).head.map(({ warnings }) => warnings[0]?.code);
  assert.deepEqual(codes, ["overflow", "truncated", undefined, "repeated"]);
  assert.match(compare(base, head, "--markdown").stdout, /Warning.* head run .* is cut off/);
});

test("an incomplete run never passes, unless the range ends before it does", () => {
  const [cut] = save([launch({ run: 16, ...overflowing })]);
  for (const sides of [
    [base, [...same, cut]],
    [[...base, cut], same],
  ]) {
    const reply = judge(...sides);
    assert.deepEqual([reply.status, reply.verdict, reply.runs_needed], [4, "inconclusive", null]);
    assert.match(reply.reason, /^1 run is incomplete, which can hide a regression/);
    const early = judge(...sides, "--to", "100ms");
    assert.deepEqual([early.status, early.base.at(-1).warnings], [0, []]);
  }
  const idle = { name: "main", steps: [call("android.os.MessageQueue.nativePollOnce", 9)] };
  const empty = judge(
    base,
    [...same, ...save([writeTrace({ threads: [idle] })])],
    "--mode",
    "sampled",
  );
  assert.deepEqual([empty.status, empty.head[5].warnings[0].code], [4, "empty"]);
});

test("a regression stands only if the base has enough complete runs to show it", () => {
  const cut = save(runsOf(4, 41, overflowing));
  assert.equal(judge([...base, cut[0]], slower).status, 3);
  assert.equal(judge(base, save(runsOf(4, 21, { parseUs: 60000, ...overflowing }))).status, 3);
  for (const head of [slower, save([launch({ lookups: 24 })])]) {
    const reply = judge(cut, head);
    assert.equal(reply.status, 4);
    assert.match(reply.reason, /^The head looks worse, .* 4 runs of the base are incomplete/);
  }
});

test("a name cannot leave its cell of the Markdown table", () => {
  const extra = [call({ className: `${APP}.Odd`, name: "a|`b`" }, 30000)];
  const { stdout } = compare(base, save(runsOf(5, 11, { extra })), "--markdown");
  assert.ok(stdout.includes("| `` com.example.shop.Odd.a\\|`b` `` |\n"), stdout);
});

test("wrong usage is refused", () => {
  for (const args of [
    ["--base", base[0]],
    [base[0], "--base", base[0], "--head", same[0]],
    ["--base", base[0], "--head", same[0], "--alpha", "0.9"],
    ["--base", base[0], "--head", same[0], "--min-time", "5"],
    ["--base", base[0], "--head", same[0], "--min-calls-percent", "nan"],
  ])
    assert.equal(run(["compare", ...args]).status, 2, args.join(" "));
  assert.match(compare(base, same, "--min-time", "5").stderr, /--min-time must be a time/);
});
