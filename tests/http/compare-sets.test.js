// Comparisons of large and untidy sets of stored traces.
import assert from "node:assert/strict";
import { test } from "node:test";
import { APP, PARSE, launch, runsOf } from "../support/builds.js";
import { call, repeat, writeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import { assertFailure, get, getJson, idOf, metric, serve, TRACES } from "./client.js";

const COMPARE = "/api/v1/compare";
const VERSIONS = "base_label=version=1&head_label=version=2";
const compare = (server, query) => getJson(server, `${COMPARE}?${query}`);
const idsOf = (runs) => runs.map(({ id }) => id).sort();
const leftOut = (runs) => runs.filter((run) => run.left_out).map((run) => run.warnings[0].code);
const remove = async (server, id) =>
  assert.ok((await fetch(`${server.url}${TRACES}/${id}`, { method: "DELETE" })).ok);

async function store(server, runs, version, fields) {
  for (const bytes of runs) await server.upload(bytes, { labels: { version }, ...fields });
}

test("labels, words and a time span choose a side", async (t) => {
  const server = await serve(t);
  await store(server, runsOf(12, 1), "1", { recorded_at: "2024-03-01", title: "spring" });
  await store(server, runsOf(12, 21, { parseUs: 60000 }), "2", { recorded_at: "2024-09-01" });
  const counts = async (query) => {
    const { base, head, causes } = await compare(server, query);
    assert.equal(causes[0].name, PARSE);
    return [base.length, head.length];
  };
  assert.deepEqual(await counts(VERSIONS), [10, 10]);
  assert.deepEqual(await counts(`${VERSIONS}&runs=2000`), [12, 12]);
  assert.deepEqual(await counts("base_until=2024-03-01&head_since=2024-03-02"), [12, 12]);
  assert.deepEqual(await counts("base_q=Spring&head_label=version=2"), [12, 10]);
  const failure = (query) => get(server, `${COMPARE}?${query}`);
  assertFailure(await failure(`${VERSIONS}&base_since=2025-01-01`), 404, "trace_not_found", /dates/);
  assertFailure(await failure(`${VERSIONS}&base_since=soon`), 400, "bad_parameter", /since/);
  assertFailure(await failure(`${VERSIONS}&head_snapshot=x`), 400, "bad_parameter", /damaged/);
});

test("a filter that matches more than a side can have is refused, unless it asks for the newest", async (t) => {
  const server = await serve(t);
  const tiny = (us) => writeTrace({ threads: [{ name: "main", steps: [call(PARSE, us)] }] });
  const zipOf = (first) => zip(Object.fromEntries(Array.from({ length: 667 }, (_, i) => [`${i}.trace`, tiny(first + i)])));
  await store(server, [1, 1001, 2001].map(zipOf), "1");
  await store(server, [tiny(3001)], "2");
  const dated = `${VERSIONS}&base_since=2020-01-01`;
  assertFailure(await get(server, `${COMPARE}?${dated}`), 413, "set_too_large", /base has 2,001 traces.*runs=2000/);
  assert.equal(await metric(server, "merged_traces_total"), 0);
  for (const query of [VERSIONS, `${dated}&runs=10`]) {
    const { base, base_available } = await compare(server, query);
    assert.deepEqual([base.length, base_available], [10, 2001]);
  }
});

test("a large comparison is read once, and its short link keeps its runs", async (t) => {
  const server = await serve(t);
  await store(server, runsOf(104, 1), "1");
  await store(server, runsOf(101, 201, { parseUs: 60000 }), "2");
  const first = await compare(server, `${VERSIONS}&runs=103`);
  assert.deepEqual([first.verdict, first.causes[0].name], ["regressed", PARSE]);
  assert.deepEqual([first.total.base_runs_ns.length, first.methods[0].self.base_runs_ns.length], [103, 50]);
  assert.ok(first.query.length < 400, first.query);

  await store(server, runsOf(1, 401), "2");
  await store(server, runsOf(1, 402), "1", { recorded_at: (await getJson(server, `${TRACES}/${first.base[50].id}`)).recorded_at });
  const again = await compare(server, `${first.query}&sort=name&locate=${PARSE}`);
  assert.deepEqual([idsOf(again.base), idsOf(again.head)], [idsOf(first.base), idsOf(first.head)]);
  assert.deepEqual([again.warnings, again.methods[again.located_offset].name], [[], PARSE]);
  assert.equal(await metric(server, "merged_traces_total"), 204);

  await remove(server, first.head[7].id);
  const changed = await compare(server, first.query);
  assert.deepEqual([changed.head.length, changed.warnings[0].code], [100, "runs_changed"]);
  assert.deepEqual(await getJson(server, `${COMPARE}/progress?${first.query}`), {
    merging: false,
    done: 0,
    total: 0,
  });
});

test("a deleted trace and one of another kind are left out, and said to be", async (t) => {
  const server = await serve(t);
  const base = runsOf(5, 1);
  const head = [launch({ sampleEveryUs: 1000 }), ...runsOf(4, 11)];
  await store(server, [...base, ...head], "1");
  await remove(server, idOf(base[0]));
  const reply = await compare(server, `base=${base.map(idOf)}&head=${head.map(idOf)}`);
  assert.deepEqual([reply.verdict, reply.runs_needed], ["inconclusive", null]);
  assert.deepEqual([leftOut(reply.base), leftOut(reply.head)], [["trace_not_found"], ["different_recording"]]);
  assert.match(reply.scope, /5 runs of the base \(less 1 that could not be compared\)/);
});

test("runs that share mappings are each read with their own", async (t) => {
  const server = await serve(t);
  for (const [run, name] of ["x.a", "x.b", "x.a", "x.b", "x.b", "x.c"].entries()) {
    await server.upload(launch({ run, extra: repeat(run < 4 ? 20 : 40, call(`${name}.a`, 100)) }), {
      labels: { version: run < 4 ? "1" : "2" },
      mapping: new Blob([`${APP}.Cart -> ${name}:\n    void add() -> a\n`]),
    });
  }
  const { name, calls } = (await compare(server, VERSIONS)).causes[0];
  assert.deepEqual([name, calls.base_runs, calls.head_runs], [`${APP}.Cart.add`, [20, 20, 20, 20], [40, 40]]);
});

test("runs past the limit of memory are refused, not left out", async (t) => {
  const server = await serve(t, { args: ["--max-merge-memory", "1K"] });
  await store(server, runsOf(2, 1), "1");
  await store(server, runsOf(2, 3), "2");
  assertFailure(await get(server, `${COMPARE}?${VERSIONS}`), 413, "set_too_large", /memory/);
});
