// From a stored step to its cause: the comparison, one method's chart, retention and the example.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PARSE, launch } from "../support/builds.js";
import { SLOW_NIGHT, nightFiles, nightTrace, nights } from "../support/nights.js";
import { call, writeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import { TRACES, assertFailure, get, getJson, idOf, send, serve, stores, temporaryFolder, until } from "./client.js";

const TRENDS = "/api/v1/trends";
const traceId = (night) => idOf(nightTrace(night));
const range = (first, last) => nights(last).slice(first - 1);

async function uploadNights(server, list, filesOf = nightFiles) {
  for (const night of list)
    await server.upload(zip(filesOf(night)), {
      labels: { build: `${night}`, branch: "main" },
      recorded_at: new Date(Date.UTC(2026, 2, night)).toISOString(),
    });
}

/** The only series, with its traces. */
async function seriesOf(server, query = "") {
  const { series } = await getJson(server, TRENDS);
  assert.equal(series.length, 1);
  return (await getJson(server, `${TRENDS}?series=${series[0].id}${query}`)).series[0];
}

async function explainedStep(server, pattern) {
  await until(async () => pattern.test((await seriesOf(server)).steps[0]?.cause));
  return (await seriesOf(server)).steps[0];
}

async function storedNights(server) {
  const { traces } = await getJson(server, `${TRACES}?limit=1000`);
  return traces.map(({ labels }) => Number(labels.build)).sort((a, b) => a - b);
}

const PARSE_GREW = /^`com.example.shop.Catalog.parse`: self time went from/;

test("a step names the method that grew, and leads to the comparison that shows it", async (t) => {
  const server = await serve(t);
  await uploadNights(server, range(8, 27));
  const { build, compare } = await explainedStep(server, PARSE_GREW);
  assert.equal(build, "21");
  assert.deepEqual(compare, { base: [20, 19, 18, 17, 16].map(traceId), head: range(21, 25).map(traceId) });
  const comparison = await get(server, `/api/v1/compare?${new URLSearchParams(compare)}&format=markdown`);
  assert.match(comparison.text, /^## Regressed\n\n.*\n\n- `com.example.shop.Catalog.parse`/);
  assert.deepEqual((await seriesOf(server)).builds[0].traces, [traceId(8)]);
  assert.match((await getJson(server, `${TRENDS}?summary=true`)).steps[0].cause, PARSE_GREW);

  await t.test("method= charts its time", async () => {
    const { metric, unit, builds, steps } = await seriesOf(server, `&method=${PARSE}`);
    assert.deepEqual([metric, unit, builds.length], [PARSE, "ms", 20]);
    for (const { build, median } of builds)
      assert.ok(Math.abs(median / (build < SLOW_NIGHT ? 40 : 90) - 1) < 0.04, build);
    assert.deepEqual(steps.map((step) => [step.build, step.compare]), [["21", compare]]);
    const rows = (await get(server, `${TRENDS}?method=${PARSE}&format=csv`)).text.trimEnd().split("\n");
    assert.equal(rows.length, 21);
    assert.match((await get(server, `${TRENDS}?method=${PARSE}&format=svg`)).text, /Catalog\.parse/);
    assertFailure(await get(server, `${TRENDS}?method=parse`), 400, "no_such_method", /full name/);
    assert.deepEqual((await getJson(server, `${TRENDS}?method=${PARSE}&benchmark=other`)).series, []);
  });

  await t.test("the cause outlives the traces", async () => {
    for (const night of range(8, 20)) await send(server, "DELETE", `${TRACES}/${traceId(night)}`);
    await uploadNights(server, [28]);
    const [step] = (await seriesOf(server)).steps;
    assert.match(step.cause, PARSE_GREW);
    assert.equal(step.compare, null);
  });
});

test("a trace whose stored file is damaged or lost is left out of the cause and of a method's chart", async (t) => {
  const dataDir = temporaryFolder();
  let server = await serve(t, { dataDir });
  await uploadNights(server, range(8, 21));
  await server.stop();
  stores.replaceOriginal(server, traceId(19), "cut off");
  stores.loseOriginal(server, traceId(18));
  for (const cache of ["indexes", "fetched"]) rmSync(join(dataDir, cache), { recursive: true, force: true });
  server = await serve(t, { dataDir });
  await uploadNights(server, range(22, 27));
  const { builds } = await seriesOf(server, `&method=${PARSE}`);
  assert.deepEqual(builds.map(({ build }) => Number(build)), [...range(8, 17), ...range(20, 27)]);
  await explainedStep(server, /`com.example.shop.Catalog.parse`: self time went from/);

  const onlyDamaged = `${TRENDS}?method=${PARSE}&since=2026-03-19&until=2026-03-19`;
  assertFailure(await get(server, onlyDamaged), 500, "original_damaged");
});

test("a step that moves when its build is deleted gets its cause without another upload", async (t) => {
  const server = await serve(t);
  await uploadNights(server, range(8, 27));
  await explainedStep(server, PARSE_GREW);
  await send(server, "DELETE", `/api/v1/builds?build=${SLOW_NIGHT}`);
  assert.equal((await explainedStep(server, PARSE_GREW)).build, `${SLOW_NIGHT + 1}`);
});

test("a cause off the main thread leads to a comparison of all threads", async (t) => {
  const server = await serve(t);
  const threads = (night) => [
    { name: "main", steps: [call("com.example.Main.run", call("com.example.Main.tick"), 5000 + night)] },
    { name: "Instr", steps: [call("com.example.Sorter.sort", (night < SLOW_NIGHT ? 30000 : 60000) + night)] },
  ];
  await uploadNights(server, range(8, 26), (night) =>
    nightFiles(night, { methodTraces: [writeTrace({ threads: threads(night) })] }),
  );
  const { compare } = await explainedStep(server, /^`com.example.Sorter.sort`/);
  assert.equal(compare.thread, "all");
});

test("traces that arrive after the step was found explain it", async (t) => {
  const server = await serve(t);
  await uploadNights(server, range(8, 26), (night) => nightFiles(night, { methodTraces: [] }));
  const [step] = (await seriesOf(server)).steps;
  assert.deepEqual([step.cause, step.compare], [null, null]);
  const uploadTraces = async (night, count) => {
    const labels = { build: `${night}`, branch: "main", benchmark: "com.example.StartupBenchmark.cold" };
    for (let run = 0; run < count; run++)
      await server.upload(launch({ run: 10 * night + run, parseUs: night < SLOW_NIGHT ? 40000 : 90000 }), { labels });
  };
  const cause = async () =>
    (await getJson(server, `${TRENDS}?metric=timeToInitialDisplayMs`)).series[0].steps[0].cause;
  await uploadTraces(20, 1);
  await uploadTraces(21, 1);
  await until(async () => /^Perhaps `com.example.shop.Catalog.parse`/.test(await cause()));
  await uploadTraces(19, 4);
  await uploadTraces(22, 4);
  await until(async () => PARSE_GREW.test(await cause()));
});

test("retention takes the traces around a recent step last, the farthest first", async (t) => {
  const dataDir = temporaryFolder();
  let server = await serve(t, { dataDir });
  await uploadNights(server, range(8, 30));
  const restartWith = async (...args) => {
    await server.stop();
    server = await serve(t, { dataDir, args });
  };
  const expectNights = (expected) => until(async () => `${await storedNights(server)}` === `${expected}`);
  // The newest result file stays too.
  const [{ size_bytes }] = (await getJson(server, "/api/v1/results")).results;
  const roomFor = (count) => `${size_bytes + count * nightTrace(1).length + 100}B`;

  await restartWith("--max-storage", roomFor(11));
  await expectNights([...range(16, 25), 30]);
  await restartWith("--max-storage", roomFor(5));
  await expectNights([...range(19, 22), 30]);
  await restartWith("--max-age", "1ms");
  await expectNights(range(19, 22));
  const { builds, steps } = await seriesOf(server);
  assert.equal(builds.length, 23);
  assert.deepEqual(steps[0].compare, { base: [20, 19].map(traceId), head: [21, 22].map(traceId) });

  // Thirty builds on, the step is no longer recent.
  await uploadNights(server, range(31, 51), (night) => nightFiles(night, { methodTraces: [] }));
  await expectNights([]);
});

test("the example is a month with a step and its cause, and loading it again changes nothing", async (t) => {
  const server = await serve(t);
  const reply = await send(server, "POST", "/api/v1/example/trends");
  assert.equal(reply.status, 201, reply.text);
  const path = `${TRENDS}${new URL(reply.json.url).search}`;
  const { series } = await getJson(server, path);
  assert.ok(series.every(({ builds, stopped }) => builds.length === 30 && !stopped));
  const steps = series.flatMap(({ metric, steps }) => steps.map((step) => ({ metric, ...step })));
  assert.deepEqual(
    steps.map(({ metric, build, direction }) => [metric, build, direction]),
    [["timeToInitialDisplayMs", "21", "worse"], ["timeToFullDisplayMs", "21", "worse"]],
  );
  for (const { cause } of steps) assert.match(cause, /^`com.example.pantry.data.SearchIndex.tokenize`/);
  assert.equal((await send(server, "POST", "/api/v1/example/trends")).status, 200);
  assert.deepEqual((await getJson(server, path)).series, series);
});
