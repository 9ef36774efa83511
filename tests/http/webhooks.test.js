// --webhook, against listeners on loopback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { zip } from "../support/zip.js";
import { failToServe, get, getJson, send, serve, stores, temporaryFolder, until } from "./client.js";
import {
  BENCHMARK,
  dateOf,
  levelsOf,
  METRIC,
  range,
  resultsOf,
  TRENDS,
  uploadNight,
  uploadNights,
  uploadSlowdown,
} from "../support/nights.js";
import { listen } from "../support/webhook.js";

const SECRET = "/hooks/secret-0123456789";
const refuse = (response) => response.writeHead(500).end(SECRET);
const accept = (response) => response.end("ok");
const hook = (listener, project = "") => ["--webhook", `${project}${listener.url}${SECRET}`];

/** Messages are sent in order, so all others have come once that of a new slowdown has. */
async function messagesSoFar(server, listener, labels) {
  await uploadSlowdown(server, { labels: { branch: "last", ...labels }, model: "Last" });
  await until(() => listener.requests.at(-1)?.json.branch === "last");
  return listener.requests.slice(0, -1).map(({ json }) => json);
}

test("a message waits for an upload to its branch, but not for one that a crash ended minutes ago", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: hook(listener) });
  const labels = { branch: "main" };
  await server.upload(resultsOf(1, { [METRIC]: 300 }, { model: "Other" }), { labels, recorded_at: dateOf(1) });
  const dayLaterMs = Date.now() + 24 * 3600e3;
  stores.runSql(server, `INSERT INTO holds SELECT id, 'crashed', ${dayLaterMs} FROM files`);
  await uploadSlowdown(server, { labels });
  assert.deepEqual(await messagesSoFar(server, listener), []);

  stores.runSql(server, `UPDATE holds SET until_ms = ${dayLaterMs - 3 * 60e3} WHERE name = 'crashed'`);
  await until(() => listener.requests.at(-1).json.branch === "main");
});

test("a build that got worse gives one message, with the steps of all its files", async (t) => {
  const listener = await listen(t);
  const changes = ["--changes-url", "https://git.example/{base}..{head}"];
  const server = await serve(t, { args: [...hook(listener), ...changes] });
  for (const night of range(1, 20)) {
    const levels = {
      [METRIC]: night > 10 ? 400 : 300,
      timeNs: night > 10 ? 100 : 200,
      frameCount: night > 10 ? 90 : 60,
      allocationCount: night > 14 ? 50 : 100,
    };
    const files = ["A", "B"].map((model) => [`${model}/d.json`, resultsOf(night, levels, { model })]);
    const labels = { build: night, branch: "main", commit: `c${night}` };
    await server.upload(zip(Object.fromEntries(files)), { labels, recorded_at: dateOf(night) });
  }
  const [message, ...others] = await messagesSoFar(server, listener);
  assert.deepEqual([message.build, message.branch, others], ["11", "main", []]);
  assert.deepEqual(
    message.steps.map((step) => [step.device, step.benchmark, step.metric, step.direction]),
    ["A", "B"].map((device) => [device, BENCHMARK, METRIC, "worse"]),
  );
  assert.match(message.text, /^Build `11` on `main` got worse in 2 metrics\.\n\n`Startup.*\+3\d\.\d%/);
  assert.match(message.text, /commits:\nhttps:\/\/git.example\/c10..c11$/);
  assert.equal(message.attachments, undefined);
  for (const { url } of [message, ...message.steps])
    assert.equal((await get(server, url.replace(server.url, ""))).status, 200);
  const [{ method, url, headers }] = listener.requests;
  assert.deepEqual([method, url, headers["content-type"]], ["POST", SECRET, "application/json"]);
});

test("a message is retried ever later, also after a crash, and no secret is logged", async (t) => {
  const elsewhere = await listen(t);
  const listener = await listen(t, (response) =>
    response.writeHead(307, { location: elsewhere.url }).end(SECRET),
  );
  const options = { args: hook(listener), dataDir: temporaryFolder() };
  const first = await serve(t, options);
  await uploadSlowdown(first);
  await until(() => /in 1 s[^]*in 2 s/.test(first.log()));
  await first.stop();
  assert.match(first.log(), /Webhook 1 .* build 11.* 307, and redirects are not followed/);
  assert.doesNotMatch(first.log(), new RegExp(`secret|${listener.url}`));
  assert.ok(listener.requests[1].atMs - listener.requests[0].atMs >= 990);
  await (await serve(t, { dataDir: options.dataDir })).kill();

  listener.answer = accept;
  listener.requests.length = 0;
  const second = await serve(t, options);
  await until(() => listener.requests.length);
  assert.deepEqual((await messagesSoFar(second, listener)).map(({ build }) => build), ["11"]);
  assert.deepEqual(elsewhere.requests, []);
});

test("a webhook that never answers holds up neither uploads nor the server's end", async (t) => {
  let hasClosed = false;
  const listener = await listen(t, (response) => response.on("close", () => (hasClosed = true)));
  const options = { args: hook(listener), dataDir: temporaryFolder() };
  const server = await serve(t, options);
  await uploadSlowdown(server);
  await until(() => listener.requests.length);
  await uploadNight(server, 15, { [METRIC]: 400 });
  assert.equal(hasClosed, false);
  await server.stop();
  assert.doesNotMatch(server.log(), /Timeout/);
  listener.answer = accept;
  await serve(t, options);
  await until(() => listener.requests.length === 2);
});

test("each webhook gets its own projects, and one that fails holds up no other", async (t) => {
  const [all, shop, broken] = [await listen(t), await listen(t), await listen(t, refuse)];
  const args = [...hook(broken), ...hook(shop, "shop="), ...hook(all), ...hook(all, "shop=")];
  const server = await serve(t, { args });
  await uploadSlowdown(server);
  await uploadSlowdown(server, { labels: { project: "shop" }, model: "Other" });
  const projects = (messages) => messages.map(({ project }) => project);
  assert.deepEqual(projects(await messagesSoFar(server, all, { project: "shop" })), [null, "shop"]);
  await until(() => shop.requests.length === 2);
  assert.deepEqual(projects(shop.requests.map(({ json }) => json)), ["shop", "shop"]);
});

test("a new address gets what is unsent, unless its build was deleted", async (t) => {
  const [old, fresh] = [await listen(t), await listen(t)];
  const dataDir = temporaryFolder();
  const first = await serve(t, { args: hook(old), dataDir });
  await uploadSlowdown(first, { labels: { branch: "sent" }, model: "A" });
  await until(() => old.requests.length);
  old.answer = refuse;
  await uploadSlowdown(first, { labels: { branch: "unsent" }, model: "B" });
  await uploadSlowdown(first, { labels: { branch: "deleted" }, model: "C" });
  for (const build of range(11, 14))
    await send(first, "DELETE", `/api/v1/builds?branch=deleted&build=${build}`);
  await first.stop();
  const second = await serve(t, { env: { ARTFLAME_WEBHOOK: fresh.url }, dataDir });
  assert.deepEqual((await messagesSoFar(second, fresh)).map(({ branch }) => branch), ["unsent"]);
});

test("a step that a late build moves is not announced again", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: hook(listener) });
  const stepBuilds = async () =>
    (await getJson(server, `${TRENDS}?label=branch=main`)).series[0].steps.map(({ build }) => build);
  await uploadNights(server, levelsOf([12, 300], [2, null], [6, 400]), { last: 20 });
  assert.deepEqual((await messagesSoFar(server, listener)).map(({ build }) => build), ["15"]);
  for (const night of [14, 13]) {
    await uploadNight(server, night, 400);
    assert.deepEqual(await stepBuilds(), [`${night}`]);
  }
  await uploadNights(server, levelsOf([12, 600]), { last: 32 });
  assert.deepEqual(await stepBuilds(), ["13", "21"]);
  await until(() => listener.requests.at(-1).json.build === "21");
  assert.deepEqual(listener.requests.map(({ json }) => json.build), ["15", "11", "21"]);
});

test("a step that moves before its message has gone out is announced where it is", async (t) => {
  const listener = await listen(t);
  const dataDir = temporaryFolder();
  const first = await serve(t, { dataDir });
  await uploadSlowdown(first, { nights: [...range(1, 10), ...range(12, 15), 11] });
  await first.stop();
  const server = await serve(t, { args: hook(listener), dataDir });
  assert.deepEqual((await messagesSoFar(server, listener)).map(({ build }) => build), ["11"]);
});

test("a slowdown that follows deleted bad builds is news", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: hook(listener) });
  await uploadSlowdown(server, { nights: range(1, 13) });
  await messagesSoFar(server, listener);
  for (const build of range(11, 13)) await send(server, "DELETE", `/api/v1/builds?branch=main&build=${build}`);
  await uploadSlowdown(server, { nights: range(14, 17) });
  await until(() => listener.requests.at(-1).json.build === "14");
});

test("the synthetic month and a step of long ago are no news", async (t) => {
  const listener = await listen(t);
  const server = await serve(t, { args: hook(listener) });
  assert.ok((await send(server, "POST", "/api/v1/example/trends")).status < 300);
  await uploadSlowdown(server, { nights: [...range(11, 50), ...range(1, 10)] });
  assert.deepEqual(await messagesSoFar(server, listener), []);
});

test("names stay text, a long list is cut, and a workflow of Teams gets a card", async (t) => {
  const listener = await listen(t);
  const url = `${listener.url}/workflows/1/triggers/manual/paths/invoke?api-version=1&sig=x`;
  const args = ["--webhook", url, "--no-auth", "--public-url", "https://perf.example/art"];
  const server = await serve(t, { args });
  const name = "<!channel> `@all` [a](b) \u202eevil";
  for (const night of range(1, 14)) {
    const levels = range(10, 69).map((number) => [`part${number}Ms`, night > 10 ? 400 : 300]);
    const options = { labels: { build: `${night}&${name}` }, benchmark: { name } };
    await uploadNight(server, night, Object.fromEntries(levels), options);
  }
  await until(() => listener.requests.length);
  const [{ json }] = listener.requests;
  assert.deepEqual([json.build, json.step_count, json.steps.length], [`11&${name}`, 60, 50]);
  assert.doesNotMatch(json.text, /[<>@\u202e]|\]\(/);
  assert.match(json.text, /And 55 more\.\nhttps:\/\/perf\.example\/art\/trends\?/);
  assert.equal(new URL(json.steps[0].url).searchParams.get("build"), json.build);
  const [{ contentType, content }] = json.attachments;
  assert.deepEqual(
    [json.type, contentType, content.type],
    ["message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard"],
  );
  assert.match(content.body[0].inlines[0].text, /^Build 11&.* got worse in 60 metrics/);
  assert.equal(content.body[2].actions[0].url, json.steps[0].url);
});

test("an address that is not HTTP is refused without being shown", () => {
  for (const value of ["ftp://127.0.0.1/secret", "shop=secret", ""]) {
    const { status, stderr } = failToServe(["--webhook", value]);
    assert.equal(status, 2);
    assert.match(stderr, /--webhook must be \[PROJECT=\]URL/);
    assert.doesNotMatch(stderr, /secret/);
  }
});
