// Stored budgets: their routes, and what uploads, charts and webhooks say about them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultsJson } from "../support/results.js";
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
