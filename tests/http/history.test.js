// Series and steps as the catalog keeps them, and GET /api/v1/trends.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { resultsJson, writeFolder } from "../support/results.js";
import { program } from "../support/server.js";
import {
  assertFailure,
  bearer,
  get,
  getJson,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  WRITE_TOKEN,
} from "./client.js";
import {
  BENCHMARK,
  dateOf,
  METRIC,
  range,
  resultsOf,
  TRENDS,
  uploadNight,
  uploadSlowdown,
} from "../support/nights.js";

const dayOf = (night) => dateOf(night).slice(0, 10);
const trends = (server, query = "") => getJson(server, `${TRENDS}?${query}`);
const only = async (server, query) => {
  const { series } = await trends(server, query);
  assert.equal(series.length, 1);
  return series[0];
};
const names = ({ builds }) => builds.map(({ build }) => Number(build));
const placesOf = ({ steps }) =>
  steps.map((step) =>
    ["index", "first_suspect", "last_suspect", "found_at", "direction", "before", "after"].map(
      (field) => step[field],
    ),
  );

test("a series has its builds in order, with their runs and labels, and its step", async (t) => {
  const server = await serve(t);
  assert.deepEqual(await trends(server), { total: 0, next_offset: null, series: [] });
  await uploadSlowdown(server, { labels: { commit: "abc" } });
  const series = await only(server);
  assert.deepEqual(
    ["project", "branch", "device", "variant", "benchmark", "metric", "unit"].map((f) => series[f]),
    [null, "main", "Pixel 8", null, BENCHMARK, METRIC, "ms"],
  );
  assert.deepEqual(names(series), range(1, 14));
  const { runs, median } = JSON.parse(resultsOf(1, { [METRIC]: 300 })).benchmarks[0].metrics[METRIC];
  const [first] = series.builds;
  assert.deepEqual([first.runs, first.median, first.labels], [runs, median, { commit: "abc" }]);
  assert.equal(Date.parse(first.recorded_at), Date.parse(dateOf(1)));
  const [{ build, direction, change_percent }, ...others] = series.steps;
  assert.deepEqual([build, direction, others], ["11", "worse", []]);
  assert.ok(Math.abs(change_percent - 33.3) < 2);

  const later = await only(server, `since=${dayOf(9)}&until=${dayOf(12)}`);
  assert.deepEqual([names(later), later.has_earlier_builds], [range(9, 12), true]);
  assert.deepEqual(placesOf(later)[0].slice(0, 4), [2, 2, 2, 3]);
  assert.equal(later.steps[0].id, series.steps[0].id);
  assert.deepEqual((await only(server, `until=${dayOf(10)}`)).steps, []);
  for (const query of [`since=${dayOf(15)}`, `until=${dayOf(0)}`])
    assert.equal((await trends(server, query)).total, 0);
});

test("late, moved and deleted builds leave the steps that `artflame trends` finds", async (t) => {
  const server = await serve(t);
  const levelsOf = (night) => ({
    [METRIC]: [300, 330, 290, 380, 380, 345][Math.floor(night / 45)],
    frameOverrunMs: night % 110 < 25 ? -4 : 6,
    allocationCount: night > 14 ? 1200 : 1000,
  });
  const runOf = (night) => ({ fingerprint: night < 160 ? "old" : "new" });
  const nights = range(1, 260);
  const late = [135, 3, 258, 46, 45, 47, 160, 15, 1, 134];
  for (const night of [...nights.filter((night) => ![...late, 180].includes(night)), ...late])
    await uploadNight(server, night, levelsOf(night), runOf(night));
  const stray = await uploadNight(server, 180, levelsOf(180), { ...runOf(180), date: dateOf(20) });
  const json = { recorded_at: dateOf(180) };
  assert.equal((await send(server, "PATCH", `/api/v1/results/${stray.id}`, { json })).status, 200);
  const deleted = [90, 91, 16, 260, 110];
  for (const night of deleted)
    assert.ok((await send(server, "DELETE", `/api/v1/builds?build=${night}`)).status < 300);

  const kept = nights.filter((night) => !deleted.includes(night));
  const files = kept.map((night) => [`${night}`, resultsOf(night, levelsOf(night), runOf(night))]);
  const folder = writeFolder(temporaryFolder(), Object.fromEntries(files));
  const args = ["trends", "--json", ...kept.map((night) => join(folder, `${night}`))];
  const expected = JSON.parse(execFileSync(program, args, { maxBuffer: 1e8 })).series;
  assert.equal(expected.length, 3);
  for (const series of expected) {
    const stored = await only(server, `metric=${series.metric}`);
    assert.deepEqual(names(stored), kept);
    assert.ok(series.steps.length);
    assert.deepEqual(placesOf(stored), placesOf(series));
    assert.match(stored.builds[kept.indexOf(160)].restart, /fingerprint changed from old to new/);
  }
});

test("a build that is run again gains runs, and a series goes with its last build", async (t) => {
  const server = await serve(t);
  await uploadNight(server, 1, { [METRIC]: 300 });
  await uploadNight(server, 2, { [METRIC]: 310, timeNs: 5 }, { labels: { build: 1 } });
  const { builds } = await only(server, `metric=${METRIC}`);
  assert.deepEqual([builds.length, builds[0].runs.length], [1, 10]);
  await send(server, "DELETE", "/api/v1/builds?build=1");
  assert.equal((await trends(server, "summary=true")).total, 0);
});

test("filters choose series, whose names stay text", async (t) => {
  const server = await serve(t);
  const odd = `it's "ü" 100%_\\`;
  await uploadNight(server, 1, { [METRIC]: 300, timeNs: 5 }, { labels: { team: "a" } });
  await uploadNight(server, 2, { [METRIC]: 300 }, { labels: { project: odd } });
  await uploadNight(server, 3, { [METRIC]: 300 }, { model: "Ärger 9", names: [odd] });
  await uploadNight(server, 4, { [METRIC]: 300 }, { sdk: 35 });
  const sampledMetrics = { frameDurationCpuMs: [[1, 2, 3]] };
  const labels = { branch: "next", team: "b" };
  await server.upload(resultsJson({ benchmarks: [{ sampledMetrics }] }), { labels });
  const totals = {
    "": 9,
    "benchmark=&metric=": 9,
    [`benchmark=${BENCHMARK}`]: 8,
    "benchmark=StartupBenchmark.cold": 8,
    "benchmark=Benchmark.cold": 0,
    "benchmark=+startupbenchmark.COLD+": 8,
    [`benchmark=${BENCHMARK.toUpperCase()}%09`]: 8,
    "benchmark=+&metric=+": 9,
    "metric=+FRAMEdurationcpums+": 4,
    "metric=framedurationcpums.p90": 1,
    [`benchmark=${encodeURIComponent(`StartupBenchmark.${odd}`)}`]: 1,
    [`label=benchmark=${BENCHMARK}`]: 8,
    "metric=frameDurationCpuMs": 4,
    "metric=frameDurationCpuMs.P90": 1,
    [`label=project=${encodeURIComponent(odd)}`]: 1,
    "label=project": 1,
    "label=project=": 8,
    "label=device=Pixel%208&label=branch=main": 4,
    "label=branch%20=%20main,team=a": 2,
    "label=team": 6,
    "label=team=a&label=team=b": 0,
    "label=build=3": 1,
    "q=%C3%A4RGER%20main": 1,
    "stopped=true": 5,
    "series=unknown": 0,
  };
  for (const [query, total] of Object.entries(totals))
    for (const summary of [false, true]) {
      const reply = await trends(server, `${query}&summary=${summary}`);
      assert.deepEqual([reply.total, reply.series.length], [total, total], query);
    }
  const twins = await trends(server, `metric=${METRIC}&label=project=&label=device=Pixel%208`);
  assert.deepEqual(twins.series.map(({ variant }) => variant), ["API 34", "API 35"]);
  assertFailure(await get(server, `${TRENDS}?since=soon`), 400, "bad_parameter", /since/);
  assertFailure(await get(server, `${TRENDS}?summary=true&format=csv`), 400, "bad_parameter");
});

test("pages reach every series and step, and those that got worse come first", async (t) => {
  const server = await serve(t);
  const metrics = range(100, 249).map((number) => `section${number}Ms`);
  for (const night of range(1, 14)) {
    const levelOf = (i) => (night > 10 && i >= 80 ? (i >= 140 ? 400 : 200) : 300);
    const levels = Object.fromEntries(metrics.map((name, i) => [name, levelOf(i)]));
    const date = new Date(Date.now() - (15 - night) * 86400e3).toISOString();
    await uploadNight(server, night, levels, { date });
  }
  const order = [...metrics.slice(140), ...metrics.slice(80, 140), ...metrics.slice(0, 80)];
  for (const query of ["", "limit=70", "summary=true"]) {
    const seen = [];
    for (let offset = 0; offset !== null; ) {
      const page = await trends(server, `${query}&offset=${offset}`);
      seen.push(...page.series.map(({ metric }) => metric));
      offset = page.next_offset;
    }
    assert.deepEqual(seen, order);
  }

  const summary = await trends(server, "summary=true");
  const rest = await trends(server, "summary=true&steps_offset=50");
  assert.deepEqual([summary.steps_total, summary.stopped_total], [70, 0]);
  assert.equal(new Set([...summary.steps, ...rest.steps].map(({ id }) => id)).size, 70);
  const [{ build, labels, first_suspect_build }] = summary.steps;
  assert.deepEqual([build, labels, first_suspect_build], ["11", { commit: "c11" }, "11"]);
  const [{ latest, recent, build_count, steps }] = summary.series;
  assert.deepEqual([latest.build, recent.length, build_count, steps[0].index], ["14", 14, 14, 10]);
  assert.deepEqual(summary.choices, {
    ...{ project: [null], branch: ["main"], device: ["Pixel 8"] },
    ...{ benchmark: [BENCHMARK], metric: metrics },
  });

  const text = async (query) => (await get(server, `${TRENDS}?${query}`)).text;
  const [, ...rows] = (await text("format=csv")).trimEnd().split("\n");
  const times = rows.map((row) => Date.parse(row.split(",")[0]));
  assert.deepEqual([rows.length, times], [150 * 14, [...times].sort((a, b) => a - b)]);
  assert.match(await text("format=markdown&limit=5"), /worse[^]*145 more/);
  assert.equal((await text("format=svg")).match(/class="series"/g).length, 12);
});

test("a signed link shows its own series in each format, and no others", async (t) => {
  const server = await serveWithTokens(t);
  await uploadNight(server, 1, { [METRIC]: 300, timeNs: 5 });
  await uploadNight(server, 2, { [METRIC]: 300 }, { labels: { branch: "secret" } });
  const headers = bearer(WRITE_TOKEN);
  const sign = (json) => send(server, "POST", "/api/v1/links", { json, headers });
  const trends = { metric: METRIC, labels: { branch: "main", project: "" } };
  const link = (await sign({ trends })).json;
  const pathOf = (url) => url.slice(server.url.length);
  const path = pathOf(link.json_url);
  const { series } = await getJson(server, `${path}&since=${dayOf(1)}&limit=5`);
  assert.deepEqual(series.map(({ branch, metric }) => [branch, metric]), [["main", METRIC]]);
  for (const [url, type] of [[link.svg_url, /svg/], [link.csv_url, /csv/]])
    assert.match((await get(server, pathOf(url))).headers["content-type"], type);

  for (const changed of [
    path.replace("main", "secret"),
    path.replace(`metric=${METRIC}&`, ""),
    `${path}&metric=timeNs`,
    `${path}&metric=`,
    `${path}&summary=true`,
    path.replace("trends", "traces/latest").replace(`metric=${METRIC}&`, ""),
  ])
    assert.equal((await get(server, changed)).status, 403, changed);
  assert.equal((await get(server, TRENDS)).status, 401);

  for (const metric of ["", " "])
    assertFailure(await sign({ trends: { metric, method: "a.b" } }), 400, "link_needs_label");
  for (const body of [{ trends: { metrics: "x" } }, { trends, trace: "latest" }, { trends, labels: {} }])
    assertFailure(await sign(body), 400, "bad_field");
  await send(server, "DELETE", `/api/v1/links/${link.id}`, { headers });
  assertFailure(await get(server, path), 403, "link_ended");
});
