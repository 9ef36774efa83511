import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  bearer,
  get,
  READ_TOKEN,
  runTrace,
  send,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  until,
  WRITE_TOKEN,
} from "./client.js";

const headers = bearer(WRITE_TOKEN);
const requestLink = (server, json) => send(server, "POST", "/api/v1/links", { json, headers });
const makeLink = async (server, json) => (await requestLink(server, json)).json;
const follow = (server, url) => get(server, url.slice(server.url.length));

test("a link shows its view and its picture, and exports nothing else", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const link = await makeLink(server, { trace: id });
  assert.equal(link.expires_at, null);
  const page = await follow(server, link.embed_url);
  assert.match(page.text, /"link"/);
  assert.equal(page.headers["referrer-policy"], "no-referrer");
  assert.equal(page.headers["set-cookie"], undefined);
  assert.match((await follow(server, link.svg_url)).text, /<svg/);

  const signed = `signature=${link.signature}`;
  const formats = ["format=original", "format=gecko", "", "format=svg&format=original"];
  for (const format of formats)
    assertFailure(await get(server, `${TRACES}/${id}/export?${format}&${signed}`), 403);
  assertFailure(await get(server, `${TRACES}/latest?${signed}`), 403, "bad_signature");
});

test("a link to latest follows new uploads, but only within its labels", async (t) => {
  const server = await serveWithTokens(t);
  const labels = { bench: "cold & dark=1", device: "größe" };
  const link = await makeLink(server, { trace: "latest", labels });
  assert.equal((await follow(server, link.embed_url)).status, 404);
  const first = await server.upload(runTrace(1), { labels });
  const second = await server.upload(runTrace(2), { labels, title: "Second" });
  const secret = await server.upload(runTrace(3), { labels: { device: "größe" } });
  assert.match((await follow(server, link.embed_url)).text, /Second/);

  const [bench, device, signed] = new URL(link.embed_url).search.slice(1).split("&");
  const ask = (name, ...query) => get(server, `${TRACES}/${name}?${[...query, signed].join("&")}`);
  assert.equal((await ask("latest", device, bench)).json.id, second.id);
  for (const query of [[], [device], [bench, device, "label=a=b"], ["label=bench", device]])
    assertFailure(await ask("latest", ...query), 403, "bad_signature");
  assertFailure(await ask(second.id, bench, device), 403, "bad_signature");
  for (const { id } of [first, secret])
    assertFailure(await ask("latest", bench, device, `at=${id}`), 409, "latest_changed");
});

test("a link expires, and its expiry cannot be moved", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const month = await makeLink(server, { trace: id, expires_in: "30d" });
  assert.ok(Math.abs(Date.parse(month.expires_at) - Date.now() - 30 * 86400e3) < 60e3);
  assert.equal((await follow(server, month.svg_url)).status, 200);

  const brief = await makeLink(server, { trace: id, expires_in: "1ms" });
  await until(() => Date.now() > Date.parse(brief.expires_at));
  assertFailure(await follow(server, brief.svg_url), 403, "link_expired");
  assert.match((await follow(server, brief.embed_url)).text, /has expired/);
  const forEver = brief.svg_url.replace(/signature=\d+/, "signature=0");
  assertFailure(await follow(server, forEver), 403, "bad_signature");
});

test("links outlive a restart, and end when the key is rotated", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serveWithTokens(t, { dataDir });
  const { id } = await first.upload(runTrace(1));
  const { signature } = await makeLink(first, { trace: id });
  await first.stop();

  const server = await serveWithTokens(t, { dataDir });
  const path = `${TRACES}/${id}?signature=${signature}`;
  assert.equal((await get(server, path)).status, 200);
  const justOne = [[`?signature=${signature}`], ["", { trace: "latest" }]];
  for (const [query, json] of justOne)
    assertFailure(await send(server, "DELETE", `/api/v1/links${query}`, { json, headers }), 400);
  assert.equal((await get(server, path)).status, 200);
  assert.equal((await send(server, "DELETE", "/api/v1/links", { headers })).status, 204);
  assertFailure(await get(server, path), 403, "bad_signature");
  const renewed = await makeLink(server, { trace: id });
  assert.equal((await follow(server, renewed.embed_url)).status, 200);
});

test("a request that could give a wider link than was meant is refused", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const requests = [
    {},
    { trace: "newest" },
    { trace: "latest", label: { a: "b" } },
    { trace: "latest", labels: { a: null } },
    { trace: id, labels: { a: "b" } },
    { trace: id, expires_in: 30 },
    { trace: id, expires_in: "0" },
  ];
  for (const json of requests) assertFailure(await requestLink(server, json), 400, "bad_field");
  for (const labels of [undefined, null, {}])
    assertFailure(await requestLink(server, { trace: "latest", labels }), 400, "link_needs_label");
  assertFailure(await requestLink(server, { trace: "0".repeat(32) }), 404);
  const options = { json: { trace: id }, headers };
  assertFailure(await send(server, "POST", "/api/v1/links?expires_in=1h", options), 400);
});

test("a link ends with its trace, even if the same bytes are uploaded again", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const link = await makeLink(server, { trace: id });
  await server.upload(runTrace(1));
  assert.equal((await follow(server, link.svg_url)).status, 200);

  await send(server, "DELETE", `${TRACES}/${id}`, { headers });
  assertFailure(await follow(server, link.svg_url), 403, "bad_signature", /deleted/);
  assertFailure(await get(server, `${TRACES}/${id}?signature=`), 403, "bad_signature");
  await server.upload(runTrace(1));
  assertFailure(await follow(server, link.svg_url), 403, "bad_signature");
  assert.equal((await follow(server, (await makeLink(server, { trace: id })).svg_url)).status, 200);
});

test("signing out ends every copy of that cookie, and no other session", async (t) => {
  const dataDir = temporaryFolder();
  let server = await serveWithTokens(t, { dataDir });
  const signIn = async (headers) => {
    const reply = await send(server, "POST", "/sign-in", { body: `token=${WRITE_TOKEN}`, headers });
    return { cookie: reply.headers["set-cookie"][0].split(";")[0] };
  };
  const [copied, replaced, other] = await Promise.all([signIn(), signIn(), signIn()]);
  for (let twice = 0; twice < 2; twice++)
    assert.equal((await send(server, "POST", "/sign-out", { headers: copied })).status, 303);
  const fresh = await signIn(replaced);
  await server.stop();

  server = await serveWithTokens(t, { dataDir });
  for (const headers of [copied, replaced]) {
    assertFailure(await get(server, TRACES, headers), 401);
    assertFailure(await send(server, "POST", "/api/v1/example", { headers }), 401);
  }
  for (const headers of [other, fresh])
    assert.equal((await get(server, TRACES, headers)).status, 200);
});

test("links are listed for writers, and one can be ended alone", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1), { title: "One", labels: { a: "1" } });
  const ended = await makeLink(server, { trace: id, note: "Vendor" });
  const kept = await makeLink(server, { trace: "latest", labels: { a: "1" }, expires_in: "1d" });
  const listed = async () => (await get(server, "/api/v1/links", headers)).json.links;
  assert.deepEqual(new Set(await listed()), new Set([kept, { ...ended, title: "One" }]));
  const end = (token) =>
    send(server, "DELETE", `/api/v1/links/${ended.id}`, { headers: bearer(token) });
  assertFailure(await get(server, "/api/v1/links", bearer(READ_TOKEN)), 403);
  assertFailure(await end(READ_TOKEN), 403);
  assert.equal((await end(WRITE_TOKEN)).status, 204);
  assertFailure(await end(WRITE_TOKEN), 404, "link_not_found");
  assertFailure(await follow(server, ended.svg_url), 403, "link_ended");
  for (const otherId of ["", `.${kept.id}`]) {
    const url = ended.svg_url.replace(`.${ended.id}`, otherId);
    assertFailure(await follow(server, url), 403, "bad_signature");
  }
  assert.equal((await follow(server, kept.svg_url)).status, 200);

  await makeLink(server, { trace: id });
  await send(server, "DELETE", `${TRACES}/${id}`, { headers });
  assert.deepEqual(await listed(), [kept]);
  await send(server, "DELETE", "/api/v1/links", { headers });
  assert.deepEqual(await listed(), []);
});
