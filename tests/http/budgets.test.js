// Stored budgets: their routes, and what uploads, charts and webhooks say about them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/builds.js";
import { file, run } from "../support/cli.js";
import { outputFiles, resultsJson } from "../support/results.js";
import { coldLaunch } from "../support/system-traces.js";
import { call } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  get,
  getJson,
  runTrace,
  send,
  serve,
  temporaryFolder,
  until,
} from "./client.js";
import {
  BENCHMARK,
  dateOf,
  METRIC,
  range,
  resultsOf,
  TRENDS,
  uploadSlowdown,
} from "../support/nights.js";
import { listen } from "../support/webhook.js";

const BUDGETS = "/api/v1/budgets";
const post = (server, budget, place) => send(server, "POST", BUDGETS, { json: { budget, ...place } });
const listed = async (server) => (await getJson(server, BUDGETS)).items;

/** A build of a few minutes ago, whose median is exactly `ms`. */
function upload(server, build, ms, { model, ...labels } = {}) {
  const benchmarks = [{ metrics: { [METRIC]: [ms - build, ms, ms + 1] } }];
  return server.upload(resultsJson({ benchmarks, model }), {
    labels: { build, branch: "main", ...labels },
    recorded_at: new Date(Date.now() - (100 - build) * 60_000).toISOString(),
  });
}

async function serveWithBudget(t, options) {
  const listener = await listen(t);
  const server = await serve(t, { args: ["--webhook", listener.url], ...options });
  await upload(server, 1, 300);
  assert.equal((await post(server, `cold:${METRIC}=350`)).status, 201);
  return { server, listener };
}

/** Messages are sent in order, so all others have come once that of a new branch has. */
async function messagesSoFar(server, listener) {
  await upload(server, 99, 999, { branch: "last" });
  await until(() => listener.requests.at(-1)?.json.branch === "last");
  return listener.requests.slice(0, -1).map(({ json }) => json);
}

test("a budget is added once, outlives a restart, and is removed", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serve(t, { dataDir });
  await upload(first, 1, 300);
  assert.equal((await post(first, ` cold:${METRIC}=0.5s `, { branch: " main", device: null })).status, 201);
  assert.equal((await post(first, `COLD:${METRIC} = 0.50s`, { branch: "main" })).status, 200);
  assert.equal((await post(first, `cold : ${METRIC}=500`, { branch: "main" })).status, 200);
  await post(first, `${METRIC}=299`);
  await first.stop();

  const server = await serve(t, { dataDir });
  const [low, high] = (await listed(server)).sort((a, b) => a.status.localeCompare(b.status));
  assert.deepEqual(
    [high.budget, high.project, high.branch, high.status, high.series_count, high.exceeded],
    [`cold:${METRIC}=0.5s`, null, "main", "met", 1, []],
  );
  const [{ benchmark, build, median, max, url }] = low.exceeded;
  assert.deepEqual([low.status, benchmark, build, median, max], ["exceeded", BENCHMARK, "1", 300, 299]);
  assert.equal((await get(server, url.replace(server.url, ""))).status, 200);
  assert.equal((await send(server, "DELETE", BUDGETS)).status, 400);
  assert.equal((await send(server, "DELETE", `${BUDGETS}/${low.id}`)).status, 204);
  assertFailure(await send(server, "DELETE", `${BUDGETS}/${low.id}`), 404, "budget_not_found");
  assert.equal((await send(server, "DELETE", `${BUDGETS}?id=${high.id}`)).status, 204);
  assert.deepEqual(await listed(server), []);
});

test("a budget that matches nothing is refused, and one that no longer does is not met", async (t) => {
  const server = await serve(t);
  assertFailure(await post(server, `${METRIC}=1`), 400, "no_such_metric", /no results have/);
  await upload(server, 1, 300);
  assertFailure(await post(server, "timeMs=1"), 400, "no_such_metric", new RegExp(METRIC));
  assertFailure(await post(server, `warm:${METRIC}=1`), 400, "no_such_metric", /Benchmark\.cold/);
  assertFailure(await post(server, `${METRIC}=1`, { branch: "x" }), 400, "no_such_metric", /branch 'x'.*: main$/);
  assertFailure(await post(server, METRIC), 400, "bad_budget");
  for (const place of [{ brunch: "main" }, { branch: 1 }, { device: "a\nb" }])
    assertFailure(await post(server, `${METRIC}=1`, place), 400, "bad_field");
  assert.deepEqual(await listed(server), []);

  await post(server, `${METRIC}=500`);
  await server.upload(resultsOf(1, { [METRIC]: 600 }), { labels: { build: 0 }, recorded_at: "2020-01-01" });
  const statuses = [(await listed(server))[0].status];
  for (const build of [1, 0]) {
    await send(server, "DELETE", `/api/v1/builds?build=${build}`);
    statuses.push((await listed(server))[0].status);
  }
  assert.deepEqual(statuses, ["met", "exceeded", "unmatched"]);
});

test("an upload's reply names what its build exceeds, within each budget's place", async (t) => {
  const server = await serve(t);
  await upload(server, 1, 300, { model: "A", project: "shop" });
  await post(server, `${METRIC}=350.1`, { project: "shop", branch: "main", device: "A" });
  const exceeded = async (build, ms, place) =>
    (await upload(server, build, ms, { model: "A", project: "shop", ...place })).build.exceeded_budgets;
  assert.deepEqual(await exceeded(2, 350.1), []);
  for (const [i, place] of [{ model: "B" }, { project: "mail" }, { branch: "next" }].entries())
    assert.deepEqual(await exceeded(3 + i, 400, place), []);
  for (const build of [9, 9, 8]) {
    const [{ budget, median, max }, ...others] = await exceeded(build, 400);
    assert.deepEqual([budget, median, max, others], [`${METRIC}=350.1`, 400, 350.1, []]);
  }
});

test("a median that equals its limit meets it", async (t) => {
  const server = await serve(t);
  await upload(server, 1, 300);
  await post(server, `${METRIC}=1.005s`);
  assert.deepEqual((await upload(server, 2, 1005)).build.exceeded_budgets, []);
  assert.equal((await listed(server))[0].status, "met");
  assert.equal((await getJson(server, TRENDS)).series[0].budgets[0].exceeded, false);
});

test("a file that two branches share is held to the budgets of the one that it is sent for", async (t) => {
  const server = await serve(t);
  await upload(server, 1, 300);
  await post(server, `${METRIC}=350`, { branch: "main" });
  assert.deepEqual((await upload(server, 2, 400, { branch: "next" })).build.exceeded_budgets, []);
  assert.equal((await upload(server, 2, 400)).build.exceeded_budgets.length, 1);
});

test("a rule that finds nothing meets a budget of 0", async (t) => {
  const server = await serve(t);
  await server.upload(runTrace(1), { labels: { benchmark: "launch" }, recorded_at: new Date().toISOString() });
  await post(server, "fileIoMs=0");
  const [{ status, series_count }] = await listed(server);
  assert.deepEqual([status, series_count], ["met", 1]);
});

test("the JSON, the Markdown and the chart show a series' budgets", async (t) => {
  const { server } = await serveWithBudget(t);
  await post(server, `${METRIC}=9s`);
  const text = async (format) => (await get(server, `${TRENDS}?format=${format}`)).text;
  assert.match(await text("svg"), /<g class="budget"><path [^>]*><text[^>]*>Budget 350 ms</);
  assert.doesNotMatch(await text("markdown"), /Over its budget/);
  await upload(server, 2, 400);
  for (const path of [TRENDS, `${TRENDS}?summary=true`]) {
    const [{ budgets }] = (await getJson(server, path)).series;
    assert.deepEqual(budgets.map(({ max, exceeded }) => [max, exceeded]), [[350, true], [9000, false]]);
  }
  assert.match(await text("markdown"), /Over its budget[^]*\*\*400 ms\*\* \| 350 ms \| `2`/);
  assert.match(await text("svg"), /"budget exceeded"><path .*>Over the budget of 350 ms</);
  await send(server, "DELETE", `${BUDGETS}/${(await listed(server)).find(({ status }) => status === "exceeded").id}`);
  assert.match(await text("svg"), /<g class="budget"><text[^>]*>Budget 9,000 ms ↑</);
});

test("a budget is announced when first exceeded, and again only after it was met", async (t) => {
  const { server, listener } = await serveWithBudget(t);
  const builds = [[2, 400], [2, 400], [3, 410], [5, 300], [4, 420], [6, 430], [7, 440]];
  for (const [build, ms] of builds) await upload(server, build, ms);
  const messages = await messagesSoFar(server, listener);
  assert.deepEqual(messages.map(({ build }) => build), ["2", "6"]);
  const [{ text, steps, url, exceeded_budgets }] = messages;
  assert.match(text, /^Build `2` on `main` exceeds 1 budget\.\n\n`Startup.*: 400 ms, over the budget of 350 ms\.\n/);
  assert.deepEqual([steps, exceeded_budgets.map((each) => each.url)], [[], [url]]);
});

test("a build has one message, and what it exceeds later comes with the next", async (t) => {
  const { server, listener } = await serveWithBudget(t);
  await upload(server, 2, 400, { model: "A" });
  await until(() => listener.requests.length);
  await upload(server, 2, 400, { model: "B" });
  for (const model of ["A", "B"]) await upload(server, 3, 400, { model });
  const messages = await messagesSoFar(server, listener);
  const devices = ({ build, exceeded_budgets }) => [build, ...exceeded_budgets.map(({ device }) => device)];
  assert.deepEqual(messages.map(devices), [["2", "A"], ["3", "B"]]);
});

test("a step that the same zip reveals shares the message", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: ["--webhook", listener.url] });
  for (const night of [...range(1, 14), 14, 15]) {
    const files = {
      "a/d.json": resultsOf(night, { [METRIC]: night > 13 ? 600 : 300 }, { model: "A" }),
      "b/d.json": resultsOf(night, { [METRIC]: night > 10 ? 400 : 300 }, { model: "B" }),
    };
    await server.upload(zip(files), { labels: { build: night }, recorded_at: dateOf(night) });
    if (night === 1) await post(server, `${METRIC}=500`);
  }
  const [message, ...others] = await messagesSoFar(server, listener);
  assert.deepEqual([message.step_count, message.exceeded_budget_count, others], [1, 1, []]);
  assert.match(message.text, /^Build `11` got worse in 1 metric[^]*\n\nBuild `14` exceeds 1 budget/);
});

test("a step that is found later still gets its own message", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: ["--webhook", listener.url] });
  await uploadSlowdown(server, { nights: [1] });
  await post(server, `${METRIC}=350`);
  await uploadSlowdown(server);
  const messages = await messagesSoFar(server, listener);
  assert.deepEqual(
    messages.map((each) => [each.build, each.exceeded_budget_count, each.step_count]),
    [["11", 1, 0], ["11", 0, 1]],
  );
});

/** A build's output. Each of `readsUs` gives a method trace whose main thread reads a file that long. */
function outputZip(build, readsUs, { ms = 300, method = "java.io.FileInputStream.read", ...benchmark } = {}) {
  const methodTraces = readsUs.map((us, i) => launch({ run: 100 * build + i, extra: us ? [call(method, us)] : [] }));
  return zip(outputFiles({ benchmarks: [{ metrics: { [METRIC]: [ms - build, ms, ms + 1] }, methodTraces, ...benchmark }] }));
}

const uploadOutput = (server, build, bytes) =>
  server.upload(bytes, { labels: { build, branch: "main" }, recorded_at: dateOf(40 + build) });
const verdicts = ({ build }) => build.exceeded_budgets.map(({ benchmark, metric, median, max }) => [benchmark, metric, median, max]);

function verdictsOfCommand(bytes, budgets) {
  const options = budgets.flatMap((budget) => ["--budget", budget]);
  const checks = JSON.parse(run(["metrics", file("output.zip", bytes), "--json", ...options]).stdout).budgets;
  return checks.filter(({ exceeded }) => exceeded).map(({ benchmark, name, median, max }) => [benchmark, name, median, max]);
}

test("a rule's budget holds for the traces in a benchmark's output, and is announced once", async (t) => {
  const { server, listener } = await serveWithBudget(t);
  const night = async (build, readsUs, options) => {
    const bytes = outputZip(build, readsUs, options);
    const reply = await server.upload(bytes, { labels: { build, branch: "main" } });
    assert.deepEqual(verdicts(reply), verdictsOfCommand(bytes, [`${METRIC}=350`, "fileIoMs=0"]));
    return reply;
  };
  await night(2, [0, 0, 0]);
  const { json } = await post(server, "fileIoMs=0");
  assert.deepEqual([json.status, json.series_count], ["met", 1]);
  assert.deepEqual(verdicts(await night(3, [9000, 0, 0])), [], "the median counts, and not the first trace");
  for (const hasChanged of [true, false]) {
    const reply = await night(4, [0, 2000, 3000], { ms: 400 });
    assert.deepEqual(verdicts(reply), [[BENCHMARK, METRIC, 400, 350], [BENCHMARK, "profiled.fileIoMs", 2, 0]]);
    assert.equal(reply.build.has_changed, hasChanged);
  }
  const [{ series }] = (await night(5, [4000])).build.exceeded_budgets;
  const [chart] = (await getJson(server, `${TRENDS}?series=${series}`)).series;
  assert.deepEqual(
    [chart.variant, chart.only_for_budgets, chart.budgets[0].exceeded, chart.builds.map(({ runs }) => runs)],
    ["from traces", true, true, [[0, 0, 0], [9, 0, 0], [0, 2, 3], [4]]],
  );
  const messages = await messagesSoFar(server, listener);
  assert.deepEqual(
    messages.map(({ build, exceeded_budgets }) => [build, ...exceeded_budgets.map(({ metric }) => metric)]),
    [["4", METRIC, "profiled.fileIoMs"]],
  );
});

test("the numbers of a benchmark's traces are in no list, and have no steps", async (t) => {
  const server = await serve(t);
  for (const build of range(1, 15))
    assert.deepEqual((await uploadOutput(server, build, outputZip(build, [build > 10 ? 9000 : 1000]))).build.new_steps, []);
  await post(server, "profiled.fileIoMs=5");
  assert.equal((await listed(server))[0].status, "exceeded");
  const { total, series, steps, choices } = await getJson(server, `${TRENDS}?summary=true`);
  assert.deepEqual([total, series.length, steps, choices.metric], [1, 1, [], [METRIC]]);
});

test("system traces add only what the results lack, and the extra one of method tracing is no run", async (t) => {
  const server = await serve(t);
  const traces = [20_000, 21_000, 22_000, 90_000].map((inflateUs) => coldLaunch({ inflateUs }).perfetto());
  const bytes = outputZip(1, [0], { traces });
  await uploadOutput(server, 1, bytes);
  const budgets = [`${METRIC}=1`, "busyMs=0", "binderMs=0", "frameDurationCpuMs.P50=1"];
  for (const budget of budgets) assert.equal((await post(server, budget)).status, 201);
  const exceeded = verdicts(await uploadOutput(server, 1, bytes)).sort();
  assert.deepEqual(exceeded, verdictsOfCommand(bytes, budgets).sort());
  assert.deepEqual(
    exceeded.map(([, metric]) => metric),
    ["binderMs", "busyMs", "frameDurationCpuMs.P50", "profiled.binderMs", "profiled.busyMs", METRIC],
  );
});

test("the numbers of a benchmark's traces follow a later mapping, and their build", async (t) => {
  const server = await serve(t);
  const { items } = await uploadOutput(server, 1, outputZip(1, [7000], { method: "a.b.c" }));
  await post(server, "jsonMs=0");
  const places = async () => (await listed(server))[0].exceeded.map(({ build, median }) => [build, median]);
  assert.deepEqual(await places(), []);
  const names = "com.google.gson.Gson -> a.b:\n    void fromJson() -> c\n";
  await send(server, "POST", "/api/v1/mappings?label=build=1", { body: names });
  await until(async () => (await places()).length);
  await send(server, "PATCH", `/api/v1/results/${items.at(-1).id}`, { json: { labels: { branch: "next" } } });
  assert.deepEqual([await places(), (await listed(server))[0].exceeded[0].branch], [[["1", 7]], "next"]);
  await send(server, "DELETE", "/api/v1/builds?build=1");
  assert.equal((await listed(server))[0].status, "unmatched");
});

test("a message waits for the end of its upload", async (t) => {
  const { server, listener } = await serveWithBudget(t);
  // Each file is stored by itself, and together they take longer than the outbox's poll.
  const files = range(1, 150).map((phone) => [`${phone}/d.json`, resultsOf(2, 400, { model: `Phone ${phone}` })]);
  await server.upload(zip(Object.fromEntries(files)), { labels: { build: 2 } });
  assert.deepEqual((await messagesSoFar(server, listener)).map((each) => each.exceeded_budget_count), [150]);
});
