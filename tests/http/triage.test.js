// Marking steps, steps that were undone, and links to their commits.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { levelsOf, uploadNight, uploadNights } from "../support/nights.js";
import {
  assertFailure,
  bearer,
  failToServe,
  get,
  getJson,
  READ_TOKEN,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  until,
  WRITE_TOKEN,
} from "./client.js";

const TRENDS = "/api/v1/trends";
/** Builds 41 to 60, with a step at 55. */
const SLOWER = levelsOf([14, 300], [6, 360]);

const stepsOf = async (server, query = "", headers = {}) =>
  (await getJson(server, `${TRENDS}?${query}`, headers)).series[0].steps;
const listed = (server, status) => getJson(server, `${TRENDS}?summary=true&steps_status=${status}`);
const patch = (server, id, json, headers) =>
  send(server, "PATCH", `/api/v1/steps/${id}`, { json, headers });
const decision = ({ build, status, comment }) => [build, status, comment];

test("a step is open until it is marked, and each field changes on its own", async (t) => {
  const server = await serve(t);
  await uploadNights(server, SLOWER);
  const [step] = await stepsOf(server);
  assert.deepEqual([...decision(step), step.triaged_at], ["55", "open", null, null]);

  const comment = `It's "<b>ünï</b>" %Q; --`;
  assert.equal((await patch(server, step.id, { comment })).json.status, "open");
  assert.equal((await listed(server, "open")).steps_total, 1);
  const { json } = await patch(server, step.id, { status: "expected" });
  assert.deepEqual([json.id, json.status, json.comment], [step.id, "expected", comment]);
  assert.equal((await stepsOf(server))[0].triaged_at, json.triaged_at);
  for (const [status, count] of Object.entries({ open: 0, expected: 1, fixed: 0, all: 1 })) {
    const { steps, steps_total, total } = await listed(server, status);
    assert.deepEqual([steps.length, steps_total, total], [count, count, 1], status);
  }
  assert.deepEqual(decision((await listed(server, "all")).steps[0]), ["55", "expected", comment]);
  assert.match((await get(server, `${TRENDS}?format=svg`)).text, /% expected</);
  assert.match((await get(server, `${TRENDS}?format=markdown`)).text, /worse, expected/);

  await patch(server, step.id, { status: "open", comment: null });
  assert.deepEqual(decision((await stepsOf(server))[0]), ["55", "open", null]);
});

test("bad marks are refused with their cause, and a signed link shows no comment", async (t) => {
  const args = ["--changes-url", "https://git.example/{base}...{head}"];
  const server = await serveWithTokens(t, { args });
  const writer = bearer(WRITE_TOKEN);
  await uploadNights(server, SLOWER);
  const [{ id }] = await stepsOf(server, "", writer);
  for (const [json, message] of [
    [{}, /'status', 'comment' or both/],
    [{ state: "fixed" }, /'status', 'comment' or both/],
    [{ comment: 1 }, /as a text/],
    [{ status: "done", comment: "lost" }, /"open", "expected" or "fixed"/],
    [{ comment: "a\nb" }, /comment/],
  ])
    assertFailure(await patch(server, id, json, writer), 400, "bad_field", message);
  for (const unknown of ["0".repeat(32), "x'"])
    assertFailure(await patch(server, unknown, { status: "fixed" }, writer), 404, "step_not_found");
  assertFailure(await patch(server, id, { status: "fixed" }, bearer(READ_TOKEN)), 403);
  assert.deepEqual(decision((await stepsOf(server, "", writer))[0]), ["55", "open", null]);

  await patch(server, id, { status: "fixed", comment: "For the team only" }, writer);
  const json = { trends: { labels: { branch: "main" } } };
  const link = await send(server, "POST", "/api/v1/links", { json, headers: writer });
  const [shown] = await stepsOf(server, `label=branch=main&signature=${link.json.signature}`);
  assert.deepEqual([...decision(shown), shown.commits.url], ["55", "fixed", null, null]);
});

test("a step says which later one undid it, also where that is not shown", async (t) => {
  const server = await serve(t);
  await uploadNights(server, levelsOf([14, 300], [14, 360], [14, 440], [14, 362]));
  const undone = (steps) => steps.map(({ build, undone_by }) => [build, undone_by]);
  const expected = [
    ["19", null],
    ["33", "47"],
    ["47", null],
  ];
  assert.deepEqual(undone(await stepsOf(server)), expected);
  assert.deepEqual(undone((await listed(server, "open")).steps).reverse(), expected);
  const { builds } = (await getJson(server, TRENDS)).series[0];
  const end = builds.find(({ build }) => build === "44").recorded_at;
  assert.deepEqual(undone(await stepsOf(server, `until=${end}`)), expected.slice(0, 2));
});

test("a mark follows its step when a late or a deleted build moves it", async (t) => {
  const server = await serve(t);
  await uploadNights(server, levelsOf([14, 300], [1, null], [7, 360]));
  const [step] = await stepsOf(server);
  await patch(server, step.id, { status: "expected", comment: "New feed" });
  const decisions = async () => (await stepsOf(server)).map(decision);
  assert.deepEqual(await decisions(), [["54", "expected", "New feed"]]);
  await uploadNight(server, 53, 360);
  assert.deepEqual(await decisions(), [["53", "expected", "New feed"]]);
  assertFailure(await patch(server, step.id, { status: "fixed" }), 404, "step_not_found", /moved/);
  for (const build of [53, 54]) await send(server, "DELETE", `/api/v1/builds?build=${build}`);
  assert.deepEqual(await decisions(), [["55", "expected", "New feed"]]);
});

test("a step that is found in place of another, far from it, is open", async (t) => {
  const server = await serve(t);
  await uploadNights(server, levelsOf([14, 300], [5, 360]), { last: 30 });
  await patch(server, (await stepsOf(server))[0].id, { status: "expected" });
  for (let build = 26; build <= 30; build++)
    await send(server, "DELETE", `/api/v1/builds?build=${build}`);
  await uploadNights(server, levelsOf([12, 300], [5, 360]));
  assert.deepEqual((await stepsOf(server)).map(decision), [["56", "open", null]]);
});

test("a series leads the list only while its last step is open", async (t) => {
  const server = await serve(t);
  await uploadNights(server, levelsOf([20, 300]), { names: ["a"] });
  await uploadNights(server, SLOWER, { names: ["b", "c"] });
  const rows = async () => (await listed(server, "open")).series;
  const order = async () => (await rows()).map(({ benchmark }) => benchmark.at(-1)).join("");
  assert.equal(await order(), "bca");
  const [{ id }] = (await rows())[0].steps;
  for (const [status, expected] of Object.entries({ expected: "cab", open: "bca", fixed: "cab" })) {
    await patch(server, id, { status });
    assert.equal(await order(), expected, status);
  }
  await uploadNights(server, levelsOf([12, 360], [6, 450]), { names: ["b"], last: 78 });
  assert.equal(await order(), "bca");
});

test("a mark goes with its series", async (t) => {
  const server = await serve(t);
  await uploadNights(server, SLOWER);
  await patch(server, (await stepsOf(server))[0].id, { status: "fixed", comment: "Reverted" });
  for (let build = 41; build <= 60; build++)
    await send(server, "DELETE", `/api/v1/builds?build=${build}`);
  await uploadNights(server, SLOWER);
  assert.deepEqual((await stepsOf(server)).map(decision), [["55", "open", null]]);
});

test("a mark survives a crash, and retention of every file", async (t) => {
  const dataDir = join(temporaryFolder(), "data");
  const first = await serve(t, { dataDir });
  await uploadNights(first, SLOWER);
  await patch(first, (await stepsOf(first))[0].id, { status: "fixed", comment: "Reverted" });
  await first.kill();
  const server = await serve(t, { dataDir, args: ["--max-age", "1ms"] });
  await until(async () => !(await getJson(server, "/api/v1/results")).total);
  assert.deepEqual((await stepsOf(server)).map(decision), [["55", "fixed", "Reverted"]]);
});

test("a step links to the commits between its suspects, by its project's template", async (t) => {
  const args = [
    ...["--changes-url", "https://git.example/app/compare/{base}...{head}"],
    ...["--changes-url", "shop=https://shop.example/log?from={base}&to={head}"],
  ];
  const server = await serve(t, { args });
  const commitsOf = async (project) => (await stepsOf(server, `label=project=${project}`))[0].commits;
  await uploadNights(server, SLOWER);
  const url = "https://git.example/app/compare/c54...c55";
  assert.deepEqual(await commitsOf(""), { base: "c54", head: "c55", url });
  assert.equal((await listed(server, "open")).steps[0].commits.url, url);

  for (const [i, ms] of SLOWER.entries())
    await uploadNight(server, i + 1, ms, { labels: { project: "shop", commit: `"&/#{head} ${i}` } });
  const odd = "%22%26%2F%23%7Bhead%7D%20";
  assert.equal((await commitsOf("shop")).url, `https://shop.example/log?from=${odd}13&to=${odd}14`);

  await uploadNights(server, SLOWER, { last: 40, labels: { project: "same", commit: "abc" } });
  assert.deepEqual(await commitsOf("same"), { base: "abc", head: "abc", url: null });
});

test("a template that is no web address, or has another placeholder, is refused", () => {
  for (const template of ["javascript:alert({base})", "https://git.example/{commit}"]) {
    const { status, stderr } = failToServe(["--changes-url", template]);
    assert.notEqual(status, 0);
    assert.match(stderr, /--changes-url/);
  }
});
