// `compare` on large and untidy sets of files.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APP, PARSE, launch, runsOf, wholeLaunches } from "../support/builds.js";
import { directory, file } from "../support/cli.js";
import { causes, compare, judge, save } from "../support/compare.js";
import { call, repeat } from "../support/traces.js";

const OVERFLOWED = { properties: { "data-file-overflow": "true" } };
const SAMPLED = { sampleEveryUs: 1000 };
const leftOut = (runs) => runs.filter((run) => run.left_out).map((run) => run.warnings[0].code);

function folder(name, traces) {
  mkdirSync(join(directory, name));
  traces.forEach((bytes, i) => file(`${name}/${i}.trace`, bytes));
  return [name];
}

const hundred = folder("hundred", runsOf(100, 1));

test("among a hundred runs, a few odd ones do not decide", () => {
  const withOdd = (name, options) =>
    folder(name, [...runsOf(94, 201, options), ...runsOf(5, 301, OVERFLOWED), launch({ run: 400, ...options })]);
  assert.equal(judge(hundred, withOdd("equal")).verdict, "no regression");
  assert.equal(causes(judge(hundred, withOdd("more", { lookups: 24 })))[0], `calls ${APP}.Prices.lookUp`);
});

test("many incomplete runs do, and the text counts them", () => {
  const cut = folder("cut", [...runsOf(45, 201), ...runsOf(55, 301, { ...OVERFLOWED, parseUs: 9000 })]);
  assert.equal(judge(cut, hundred).verdict, "inconclusive");
  const { status, stdout, stderr } = compare(hundred, cut);
  assert.equal(status, 4);
  assert.equal(stdout.match(/overflowed/g).length, 5);
  assert.match(stdout, /In all, 55 runs of the head have the warning overflow/);
  assert.match(stderr, /In all, 55 traces have warnings/);
});

test("a few unfinished launches among a hundred leave the launch tested", () => {
  const base = folder("launches", [...wholeLaunches(97, 1), ...wholeLaunches(3, 101, { laterFrames: -1 })]);
  const head = folder("longer", wholeLaunches(100, 201, { waitUs: 50000 }));
  const reply = judge(base, head, "--range", "startup");
  assert.deepEqual([reply.verdict, reply.launch.outcome], ["regressed", "regressed"]);
});

test("the kind that both sides have most of is kept, in any order", () => {
  const base = save([...runsOf(6, 31, SAMPLED), ...runsOf(7, 1)]);
  const head = save([launch(SAMPLED), ...runsOf(4, 11, { parseUs: 60000 })]);
  for (const order of [head, [...head].reverse()]) {
    const reply = judge(base, order);
    assert.deepEqual([reply.mode, causes(reply)[0]], ["instrumented", `self ${PARSE}`]);
    assert.deepEqual([leftOut(reply.base).length, leftOut(reply.head)], [6, ["different_recording"]]);
  }
  assert.match(compare(base, head).stdout, /was left out. Unlike the runs that count, it has sampled/);
});

test("damaged files are left out, but only a large side can pass without them", () => {
  const base = save(runsOf(4, 1));
  const good = save(runsOf(4, 11));
  const bad = save([Buffer.alloc(0), launch().subarray(0, 40), "<html>", "Not Found"]);
  const reply = judge(base, [...bad, ...good]);
  assert.deepEqual([reply.verdict, leftOut(reply.head).length], ["inconclusive", 4]);
  assert.match(reply.reason, /^4 runs were left out/);
  assert.equal(judge(save(runsOf(4, 201)), [...bad, ...hundred]).verdict, "no regression");
  assert.equal(compare(base, bad).status, 1);
  assert.equal(compare(base, [...good, "mistyped.trace"]).status, 1);
});

test("each side's runs share its mapping", () => {
  const side = (name, first, calls) => [
    save(runsOf(2, first, { extra: repeat(calls, call(`${name}.a`, 100)) })),
    file(`${name}.txt`, `${APP}.Cart -> ${name}:\n    void add() -> a\n`),
  ];
  const [[base, baseMapping], [head, headMapping]] = [side("x.a", 1, 20), side("x.b", 3, 40)];
  const reply = judge(base, head, "--base-mapping", baseMapping, "--head-mapping", headMapping);
  assert.equal(causes(reply)[0], `calls ${APP}.Cart.add`);
});
