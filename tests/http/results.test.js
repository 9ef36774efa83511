// Benchmark results come in alone or in a zip, and their numbers enter the history.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "../support/builds.js";
import { outputFiles, resultsJson } from "../support/results.js";
import { MAPPING } from "../support/shrunk.js";
import { coldLaunch } from "../support/system-traces.js";
import { noRecordsTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  form,
  FORM_TYPE,
  get,
  getJson,
  idOf,
  postRaw,
  runTrace,
  send,
  serve,
  stores,
  temporaryFolder,
  TRACES,
  until,
} from "./client.js";

const RESULTS = "/api/v1/results";
const COLD = "com.example.StartupBenchmark.cold";
const WARM = "com.example.StartupBenchmark.warm";
const METRIC = "timeToInitialDisplayMs";

const timed = (ms, more) => ({ metrics: { [METRIC]: [ms, ms + 1, ms + 2] }, ...more });
const resultsOf = (ms, more) => Buffer.from(resultsJson({ benchmarks: [timed(ms, more)] }));
const tracesOf = (name) => [0, 1].map((iteration) => runTrace(`${name} ${iteration}`));
const outputOf = (ms) => zip(outputFiles({ benchmarks: [timed(ms, { methodTraces: tracesOf(ms) })] }));
const day = (number) => `2026-03-${String(number).padStart(2, "0")}T02:00:00Z`;

const post = (server, body, query = "") => send(server, "POST", `${RESULTS}?${query}`, { body });
const listed = async (server, kind, query = "") =>
  (await getJson(server, `/api/v1/${kind}?limit=0&${query}`))[kind];
const allSeries = async (server, query = "") => (await getJson(server, `/api/v1/trends?${query}`)).series;

/** Each series' builds, as "NAME=MEDIAN". */
const history = async (server, query) =>
  (await allSeries(server, query)).map(({ builds }) =>
    builds.map(({ build, median }) => `${build}=${median}`).join(" "),
  );

async function change(server, kind, id, json) {
  const reply = await send(server, "PATCH", `/api/v1/${kind}/${id}`, { json });
  assert.equal(reply.status, 200, reply.text);
}

test("a result file is stored, listed, read, downloaded and deleted", async (t) => {
  const server = await serve(t);
  const bytes = resultsOf(300);
  const body = form(["results", bytes, "renamed.txt"], ["label", "build=7"], ["label", "branch=a&b"]);
  const reply = await send(server, "POST", RESULTS, { body, headers: { "content-type": FORM_TYPE } });
  assert.equal(reply.status, 201, reply.text);
  const { build, ...file } = reply.json;
  const path = `${RESULTS}/${idOf(bytes)}`;
  assert.equal(reply.headers.location, path);
  assert.deepEqual(
    [file.kind, file.file_name, file.device, file.benchmark_count, file.metric_count],
    ["results", "renamed.txt", "Pixel 8", 1, 1],
  );
  const url = `${server.url}/trends?label=branch%3Da%26b`;
  assert.deepEqual(build, { name: "7", url, has_changed: true, new_steps: [], exceeded_budgets: [] });
  assert.deepEqual(await listed(server, "results", "label=build=7&q=pixel"), [file]);
  assert.deepEqual(await getJson(server, path), file);
  assert.deepEqual((await getJson(server, `${path}/metrics`)).metrics, [
    { benchmark: COLD, device: "Pixel 8 (shiba, API 34)", name: METRIC, unit: "ms", runs: [300, 301, 302], median: 301 },
  ]);
  assert.match((await get(server, `${path}/metrics?format=csv`)).text, /cold","timeTo.*,2,302,"Pixel 8 .*"\n$/);
  assert.deepEqual((await get(server, `${path}/original`)).bytes, bytes);
  assert.deepEqual(await history(server), ["7=301"]);

  assert.equal((await send(server, "DELETE", path)).status, 204);
  assertFailure(await get(server, `${path}/metrics`), 404, "results_not_found", /no result file/);
  assert.deepEqual(await history(server), []);
  await assertHolds(server, []);
});

test("results are known by their content, however they were saved", async (t) => {
  const server = await serve(t);
  const text = resultsOf(300).toString();
  const copies = [`\ufeff${text}`, text.replaceAll("\n", "\r\n"), gzipSync(text)];
  for (const [build, copy] of copies.entries()) {
    const fields = { labels: { build: build + 1 }, app: "com.example", mapping: new Blob([MAPPING]) };
    assert.equal((await server.upload(copy, fields)).kind, "results");
  }
  assert.deepEqual(await history(server), ["1=301 2=301 3=301"]);
});

for (const labels of [{ build: 1 }, {}]) {
  test(`a result file saved anew is no rerun, with the labels ${JSON.stringify(labels)}`, async (t) => {
    const server = await serve(t);
    const text = resultsOf(300).toString();
    const runs = async () =>
      (await getJson(server, "/api/v1/trends")).series.map(({ builds }) => builds.map((each) => each.runs));
    const first = await server.upload(text, { labels });
    const once = await runs();
    const copies = [text, `\ufeff${text}`, `${text}\n`.replaceAll("\n", "\r\n"), gzipSync(text)];
    for (const copy of [...copies, zip({ "other.json": ` ${text}` })]) {
      const { build } = await server.upload(copy, { labels, fileName: "renamed" });
      assert.deepEqual([build.name, build.has_changed], [first.build.name, false]);
      assert.deepEqual(await runs(), once);
    }
    await send(server, "DELETE", `/api/v1/results/${first.id}`);
    assert.deepEqual(await runs(), once, "a copy takes over");

    await server.upload(resultsOf(310), { labels: { build: first.build.name } });
    assert.equal((await runs())[0][0].length, 2 * once[0][0].length, "other numbers are a rerun");
    await send(server, "DELETE", `/api/v1/builds?build=${first.build.name}`);
    assert.equal((await getJson(server, "/api/v1/results")).total, 0);
  });
}

test("a zip's traces are tied to their benchmarks, devices and iterations", async (t) => {
  const server = await serve(t);
  const run = (model, name, more) => ({
    model,
    benchmarks: [timed(300, { name, methodTraces: tracesOf(model + name) })],
    ...more,
  });
  const entries = {
    ...outputFiles(run("Pixel 8", "cold")),
    ...outputFiles(run("Pixel 4", "cold", { listsTraces: false })),
    ...outputFiles(run("Pixel 8", "warm"), "other"),
    "loose.trace": runTrace("loose"),
  };
  const missing = Object.keys(entries).find((name) => /warm_iter000/.test(name));
  delete entries[missing];
  const reply = await server.upload(zip(entries), { labels: { build: "7" } });

  const ofKind = (kind) => reply.items.filter((item) => item.kind === kind);
  const devices = Object.fromEntries(ofKind("results").map(({ id, device }) => [id, device]));
  assert.deepEqual(Object.values(devices), ["Pixel 8", "Pixel 4", "Pixel 8"]);
  const tied = (device, benchmark, iteration) => [device, { benchmark, build: "7", device, iteration }];
  assert.deepEqual(
    ofKind("trace").map(({ results, labels }) => [devices[results], labels]),
    [
      tied("Pixel 8", COLD, "0"),
      tied("Pixel 8", COLD, "1"),
      tied("Pixel 4", COLD, "0"),
      tied("Pixel 4", COLD, "1"),
      tied("Pixel 8", WARM, "1"),
      [undefined, { build: "7" }],
    ],
  );
  const skipped = reply.skipped.filter(({ name }) => !name.endsWith(".txt"));
  assert.deepEqual(skipped.map(({ code }) => code), ["missing_trace"]);
  assert.equal(reply.skipped_count, 4);

  const latest = await getJson(server, `${TRACES}/latest?label=benchmark=${WARM}`);
  assert.equal(latest.id, idOf(runTrace("Pixel 8warm 1")));
  const series = (await allSeries(server)).map((each) => `${each.benchmark} ${each.device} ${each.metric}`);
  assert.deepEqual(series.sort(), [
    `${COLD} Pixel 4 ${METRIC}`,
    `${COLD} Pixel 8 ${METRIC}`,
    `${WARM} Pixel 8 ${METRIC}`,
  ]);
});

test("a refused upload names the file and the place, and stores nothing", async (t) => {
  const server = await serve(t, { args: ["--max-labels", "3"] });
  const malformed = resultsOf(300).toString().replace('"className"', '"className" "');
  assertFailure(await postRaw(server, malformed), 422, "malformed_results", /line \d+/);
  const good = outputFiles({ benchmarks: [timed(300, { methodTraces: tracesOf("a") })] });
  const mixed = zip({ ...good, "z/bad.json": malformed });
  assertFailure(await post(server, mixed), 422, "malformed_results", /^z\/bad\.json: .*line \d+/);
  const crowded = zip({ "a.trace": runTrace("loose"), ...good });
  assertFailure(await post(server, crowded, "label=build=1"), 413, "too_many_labels");
  assertFailure(await post(server, runTrace(1)), 422, "malformed_results");
  await assertHolds(server, []);
  assert.deepEqual(await history(server), []);
});

test("a result file shows its payload, cut if it is long, and how long the phone cooled", async (t) => {
  const server = await serve(t);
  const contextOf = async (payload) => {
    const text = resultsJson({ benchmarks: [{ metrics: { timeNs: [5] } }], context: { payload } });
    return (await server.upload(text.replace('SleepSeconds": 0', 'SleepSeconds": 90'))).context;
  };
  const { payload, thermalThrottleSleepSeconds } = await contextOf({ flavour: "demo", commit: "abc" });
  assert.deepEqual([payload, thermalThrottleSleepSeconds], ["commit=abc, flavour=demo", "90"]);
  assert.equal((await contextOf({ a: "é".repeat(900) })).payload, `a=${"é".repeat(499)}…`);
});

test("a result file whose keys were sorted is no rerun", async (t) => {
  const server = await serve(t);
  const entries = [["timeNs", [5]], ["allocationCount", [2]]];
  for (const [order, isNew] of [[entries, true], [[...entries].reverse(), false]]) {
    const payload = Object.fromEntries(order.map(([key]) => [key, "x"]));
    const text = resultsJson({ benchmarks: [{ metrics: Object.fromEntries(order) }], context: { payload } });
    assert.equal((await server.upload(text, { labels: { build: 1 } })).build.has_changed, isNew);
  }
});

for (const build of ["label=build=7", ""])
  test(`equal results count for each device that they are sent for (${build || "no build"})`, async (t) => {
    const server = await serve(t);
    const places = async () =>
      (await allSeries(server, `metric=${METRIC}`))
        .map(({ device, builds }) => `${device} ${builds.map((point) => `${point.build}:${point.runs.length}`)}`)
        .sort();
    const replies = [];
    for (const device of ["a", "b", "a", "b"])
      replies.push((await post(server, outputOf(300), `${build}&label=device=${device}`)).json.build);
    assert.deepEqual(replies.map((reply) => reply.has_changed), [true, true, false, false]);
    const { name } = replies[0];
    assert.deepEqual(await places(), [`a ${name}:3`, `b ${name}:3`]);

    const [{ id }] = await listed(server, "results");
    await send(server, "PATCH", `${RESULTS}/${id}`, { json: { labels: { build: "8", device: "c" } } });
    assert.deepEqual(await places(), ["b 8:3", "c 8:3"]);
    const deleted = await send(server, "DELETE", "/api/v1/builds?build=8");
    assert.equal(deleted.json.deleted_file_count, 3);
    assert.deepEqual(await places(), []);
    await assertHolds(server, []);
  });

test("without a build's name, a file is a build of each branch that it is sent for", async (t) => {
  const server = await serve(t);
  const changes = [];
  for (const branch of ["a", "b", "a", "b"])
    changes.push((await post(server, outputOf(300), `label=branch=${branch}`)).json.build.has_changed);
  assert.deepEqual(changes, [true, true, false, false]);
  assert.deepEqual((await allSeries(server)).map(({ branch, builds }) => [branch, builds.length]), [["a", 1], ["b", 1]]);
});

test("a build shows the labels of all its uploads", async (t) => {
  const server = await serve(t);
  await post(server, resultsOf(300), "label=build=1&label=commit=abc&label=attempt=1");
  await post(server, resultsOf(310), "label=build=1&label=attempt=2");
  assert.deepEqual((await allSeries(server))[0].builds[0].labels, { commit: "abc", attempt: "2" });
});

test("a zip with neither results nor traces is refused with both", async (t) => {
  const reply = await post(await serve(t), zip({ "a.txt": "text" }));
  assertFailure(reply, 415, "no_trace_in_zip", /no method trace.* benchmark results/);
});

test("the same zip again changes nothing, with or without a build's name", async (t) => {
  const server = await serve(t);
  const uploads = [
    [outputOf(300), "label=build=1"],
    [outputOf(310), ""],
    [outputOf(320), "label=build=3"],
  ];
  for (const upload of uploads) assert.equal((await post(server, ...upload)).status, 201);
  const state = async () => [
    await allSeries(server),
    (await listed(server, "traces")).map(({ id, recorded_at, labels }) => [id, recorded_at, labels]),
    (await listed(server, "results")).map(({ id, recorded_at }) => [id, recorded_at]),
  ];
  const before = await state();
  for (const upload of uploads.slice(0, 2)) {
    const reply = await post(server, ...upload);
    assert.deepEqual([reply.status, reply.json.build.has_changed], [200, false]);
  }
  const alone = await post(server, resultsOf(320, { methodTraces: tracesOf(320) }));
  assert.deepEqual([alone.status, alone.json.build.name], [200, "3"]);
  assert.deepEqual(await state(), before);
  assert.deepEqual(await history(server), [`1=301 ${idOf(uploads[1][0]).slice(0, 8)}=311 3=321`]);
});

test("a stored trace that comes again with the label benchmark answers 200", async (t) => {
  const server = await serve(t);
  const [alone, zipped] = [runTrace(1), runTrace(2)];
  for (const body of [alone, zip({ "a.trace": zipped })]) {
    assert.equal((await send(server, "POST", TRACES, { body })).status, 201);
    const again = await send(server, "POST", `${TRACES}?label=benchmark=startup`, { body });
    assert.deepEqual([again.status, again.json.build.has_changed], [200, true]);
  }
});

test("two builds with equal results each get them, and a rerun adds runs", async (t) => {
  const server = await serve(t);
  for (const build of [1, 2])
    assert.equal((await post(server, resultsOf(300), `label=build=${build}`)).status, 201);
  await post(server, resultsOf(310), "label=build=2");
  assert.deepEqual(await history(server), ["1=301 2=306"]);

  const { json } = await send(server, "DELETE", "/api/v1/builds?build=2");
  assert.deepEqual(json, { build: "2", deleted_file_count: 1, kept_file_count: 1 });
  assert.deepEqual(await history(server), ["1=301"]);
});

test("equal results for another build leave the first one's branch, labels and date alone", async (t) => {
  const server = await serve(t);
  const trace = { body: runTrace("alone") };
  const uploadBoth = async (query) => {
    assert.equal((await post(server, outputOf(300), query)).status, 201);
    const reply = await send(server, "POST", `${TRACES}?label=benchmark=alone&${query}`, trace);
    assert.ok(reply.json.build.has_changed);
  };
  const files = async () =>
    [...(await listed(server, "results")), ...(await listed(server, "traces"))]
      .map(({ id, labels }) => [id, labels])
      .sort();
  await uploadBoth("label=build=1");
  const before = [await files(), await allSeries(server, `label=branch=&metric=${METRIC}`)];
  await uploadBoth(`label=build=2&label=branch=fix&label=commit=abc&recorded_at=${day(2)}`);
  assert.deepEqual([await files(), await allSeries(server, `label=branch=&metric=${METRIC}`)], before);
  assert.deepEqual(await history(server, `label=branch=fix&metric=${METRIC}`), ["2=301"]);
  const alone = await allSeries(server, "benchmark=alone&metric=busyMs");
  assert.deepEqual(alone.map(({ branch, builds }) => `${branch} ${builds.map(({ build }) => build)}`).sort(), ["fix 2", "null 1"]);
  assert.ok(alone.every(({ branch, builds }) => builds[0].recorded_at.startsWith("2026-03-02") === (branch === "fix")));
});

test("a late build takes its place, and a build follows its edited labels and date", async (t) => {
  const server = await serve(t);
  const ids = {};
  for (const n of [1, 3, 2]) {
    const fields = { labels: { build: n }, recorded_at: day(n) };
    ids[n] = (await server.upload(outputOf(n * 100), fields)).items.at(-1).id;
  }
  assert.deepEqual(await history(server), ["1=101 2=201 3=301"]);
  assert.equal((await getJson(server, `${TRACES}/latest`)).labels.build, "3");

  await change(server, "results", ids[1], { recorded_at: day(4), labels: { build: "4" } });
  assert.deepEqual(await history(server), ["2=201 3=301 4=101"]);
  const { labels, results } = await getJson(server, `${TRACES}/latest`);
  assert.deepEqual([labels.build, labels.benchmark, results], ["4", COLD, ids[1]]);
  assertFailure(await send(server, "DELETE", "/api/v1/builds?build=1"), 404, "build_not_found");

  await change(server, "results", ids[3], { labels: { branch: "fix" } });
  assert.deepEqual(await history(server, "label=branch=fix"), ["3=301"]);
  assert.deepEqual((await history(server)).sort(), ["2=201 4=101", "3=301"]);
});

test("a label that a second upload adds moves the build, and does not double it", async (t) => {
  const server = await serve(t);
  await post(server, outputOf(300));
  await post(server, outputOf(300), "label=build=1&label=branch=main");
  assert.deepEqual(await history(server), ["1=301"]);
});

test("deleting a bad build takes its files along, and its series is judged anew", async (t) => {
  const server = await serve(t);
  const found = [];
  for (let n = 1; n <= 24; n++) {
    const { build } = await server.upload(n === 24 ? outputOf(400) : resultsOf((n > 20 ? 400 : 300) + n / 100), {
      labels: { build: n },
    });
    found.push(...build.new_steps.map(({ direction }) => direction));
  }
  assert.deepEqual(found, ["worse"]);
  await server.upload(resultsOf(500), { labels: { build: 24, project: "other" } });
  const pinned = idOf(tracesOf(400)[0]);
  await change(server, "traces", pinned, { pinned: true });
  const remove = (query) => send(server, "DELETE", `/api/v1/builds?${query}`);

  assertFailure(await remove(""), 400);
  assertFailure(await remove("build=24"), 409, "ambiguous_build", /project=other&branch=/);
  assert.deepEqual((await remove("build=24&project=")).json, {
    build: "24",
    deleted_file_count: 2,
    kept_file_count: 1,
  });
  assert.equal((await remove("build=23")).status, 200);
  const series = await allSeries(server);
  assert.deepEqual(series.map(({ builds }) => builds.length).sort(), [1, 22]);
  assert.deepEqual(series.flatMap(({ steps }) => steps), []);
  assert.deepEqual((await listed(server, "traces")).map(({ id }) => id), [pinned]);
});

test("retention removes files and keeps their numbers, and the build can still be deleted", async (t) => {
  const server = await serve(t, { args: ["--max-storage", "1B"] });
  await server.upload(launch(), { labels: { benchmark: "own", build: "1" } });
  for (const n of [1, 2]) await post(server, outputOf(n * 100), `label=build=${n}`);
  await until(async () => !(await listed(server, "traces", "label=build=1")).length);
  await until(async () => (await listed(server, "results")).length === 1);
  assert.deepEqual(await history(server, `metric=${METRIC}`), ["1=101 2=201"]);
  assert.equal((await allSeries(server, "metric=busyMs")).length, 1);

  assert.equal((await post(server, outputOf(100), "label=build=1")).json.build.has_changed, false);
  assert.deepEqual(await history(server, `metric=${METRIC}`), ["1=101 2=201"]);
  await send(server, "DELETE", "/api/v1/builds?build=1");
  assert.deepEqual(await history(server), ["2=201"]);
});

const runsOfBusy = async (server) =>
  (await allSeries(server, "metric=busyMs")).map(({ benchmark, builds }) => [
    benchmark,
    builds.map(({ build, runs }) => [build, runs.length]),
  ]);
const untilRuns = (server, expected) =>
  until(async () => JSON.stringify(await runsOfBusy(server)) === JSON.stringify(expected));

test("a trace with the label benchmark gives its own metrics", async (t) => {
  const server = await serve(t);
  const labels = { benchmark: "start", build: "1" };
  assert.equal((await server.upload(launch({ run: 9 }))).build, undefined);
  const { id, build } = await server.upload(launch(), { labels });
  assert.equal(build.name, "1");
  const measured = (await allSeries(server)).map(({ metric, builds }) => [metric, builds[0].runs]);
  const { metrics } = await getJson(server, `${TRACES}/${id}/metrics`);
  assert.deepEqual(measured.sort(), metrics.map(({ name, runs }) => [name, runs]).sort());

  await server.upload(launch(), { labels });
  await server.upload(launch({ run: 1 }), { labels });
  const runs = zip({ "a.trace": launch({ run: 2 }), "b.trace": launch({ run: 3 }) });
  const { name } = (await server.upload(runs, { labels: { benchmark: "start" } })).build;
  assert.deepEqual(await runsOfBusy(server), [["start", [["1", 2], [name, 2]]]]);

  await send(server, "DELETE", `${TRACES}/${id}`);
  assert.deepEqual(await runsOfBusy(server), [["start", [["1", 1], [name, 2]]]]);
});

test("system traces and profiled traces give separate series, and an empty trace says why not", async (t) => {
  const server = await serve(t);
  const labels = { benchmark: "start", build: "1" };
  for (const trace of [launch(), launch({ sampleEveryUs: 1000 }), coldLaunch().perfetto()])
    await server.upload(trace, { labels });
  assert.deepEqual(await runsOfBusy(server), Array(3).fill(["start", [["1", 1]]]));
  assert.equal((await allSeries(server, `metric=${METRIC}`)).length, 1);
  const empty = await server.upload(noRecordsTrace(), { labels });
  assert.deepEqual([empty.not_measured.code, empty.build], ["no_records", undefined]);
  assert.equal((await runsOfBusy(server)).length, 3);
});

test("a trace's numbers come, move and go with its label benchmark", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(launch(), { labels: { build: "1" } });
  await change(server, "traces", id, { labels: { benchmark: "start" } });
  await untilRuns(server, [["start", [["1", 1]]]]);
  await change(server, "traces", id, { labels: { benchmark: "cold", build: "2" } });
  assert.deepEqual(await runsOfBusy(server), [["cold", [["2", 1]]]]);
  await change(server, "traces", id, { labels: { benchmark: null } });
  assert.deepEqual(await runsOfBusy(server), []);
});

test("a mapping that comes later has its traces measured again, in the same build", async (t) => {
  const server = await serve(t);
  const names = "com.google.gson.Gson -> com.example.shop.Catalog:\n    void fromJson() -> parse\n";
  const { id, build } = await server.upload(launch(), { labels: { benchmark: "start", version: "4" } });
  const inHistory = async () =>
    JSON.stringify((await allSeries(server)).map(({ metric, builds }) => [metric, builds[0].runs]).sort());
  const before = await inHistory();
  await send(server, "POST", "/api/v1/mappings?label=version=4", { body: names });
  const { metrics } = await getJson(server, `${TRACES}/${id}/metrics`);
  const after = JSON.stringify(metrics.map(({ name, runs }) => [name, runs]).sort());
  assert.notEqual(after, before);
  await until(async () => (await inHistory()) === after);
  assert.deepEqual(await runsOfBusy(server), [["start", [[build.name, 1]]]]);
});

test("kill -9 loses no acknowledged build, and sending the others again completes them", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serve(t, { dataDir });
  const nights = [1, 2, 3, 4, 5, 6];
  const sendNight = (server, n) => post(server, outputOf(n * 100), `label=build=${n}&recorded_at=${day(n)}`);
  const acknowledged = [];
  const sending = nights.map(async (n) => (await sendNight(first, n)).status === 201 && acknowledged.push(n));
  await Promise.any(sending);
  await first.kill();
  await Promise.allSettled(sending);

  const second = await serve(t, { dataDir });
  const [kept] = await history(second);
  assert.ok(acknowledged.length);
  for (const n of acknowledged) {
    assert.ok(kept.split(" ").includes(`${n}=${n}01`), kept);
    assert.equal((await listed(second, "traces", `label=build=${n}`)).length, 2);
    assert.deepEqual(stores.originals(second).filter((id) => id === idOf(tracesOf(n * 100)[1])).length, 1);
  }
  for (const n of nights) await sendNight(second, n);
  const [{ builds }] = await allSeries(second);
  assert.deepEqual(builds.map(({ runs }) => runs), nights.map((n) => [0, 1, 2].map((i) => n * 100 + i)));
});
