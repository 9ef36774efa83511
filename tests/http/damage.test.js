// A stored file whose bytes have changed is never used or sent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { largeTrace } from "../support/traces.js";
import { assertFailure, get, getJson, idOf, send, serve, stores, TRACES } from "./client.js";

const RULES = Buffer.from("HSPLa/a;->b()J\n");

function flipBit(server, bytes, offset) {
  const damaged = Buffer.from(bytes);
  damaged[offset] ^= 1;
  stores.replaceOriginal(server, idOf(bytes), damaged);
}

const assertDamaged = (reply, message) => assertFailure(reply, 500, "original_damaged", message);

test("no download of a damaged file starts, whole or in part, until it is uploaded again", async (t) => {
  const server = await serve(t);
  const files = [
    ["traces", "export?format=original", shrunkTrace()],
    ["mappings", "original", Buffer.from(MAPPING)],
    ["profiles", "original", RULES],
  ];
  for (const [kind, route, body] of files) {
    const upload = () => send(server, "POST", `/api/v1/${kind}`, { body });
    const path = `${(await upload()).headers.location}/${route}`;
    flipBit(server, body, body.length - 2);
    for (const headers of [{}, { range: "bytes=0-3" }, { range: "bytes=4-" }])
      assertDamaged(await get(server, path, headers), new RegExp(idOf(body)));
    await upload();
    assert.deepEqual((await get(server, path)).bytes, body);
  }
});

test("a large file that has just been downloaded is checked again once it changes", async (t) => {
  const server = await serve(t);
  const bytes = largeTrace(17 << 20);
  const { id } = await server.upload(bytes);
  const download = () => get(server, `${TRACES}/${id}/export?format=original`);
  assert.ok((await download()).bytes.equals(bytes));
  flipBit(server, bytes, 9 << 20);
  // A replica still has its own good copy.
  const reply = await download();
  if (reply.status === 200) assert.ok(reply.bytes.equals(bytes));
  else assertDamaged(reply);
});

test("a damaged mapping gives no names, and cannot be attached", async (t) => {
  const server = await serve(t);
  const { id: mapping } = (await send(server, "POST", "/api/v1/mappings", { body: MAPPING })).json;
  const { id } = await server.upload(shrunkTrace());
  const profile = await server.upload(RULES);
  flipBit(server, MAPPING, MAPPING.indexOf("Cart"));
  const replies = [
    await get(server, `${TRACES}/${id}/methods?mapping=${mapping}`),
    await get(server, `/api/v1/profiles/${profile.id}/rules?mapping=${mapping}`),
    await send(server, "PATCH", `${TRACES}/${id}`, { json: { mapping } }),
    await send(server, "POST", `${TRACES}?mapping=${mapping}`, {
      body: shrunkTrace({ properties: { run: 2 } }),
    }),
  ];
  for (const reply of replies) assertDamaged(reply, /^The mapping cannot be used/);
  const { traces } = await getJson(server, TRACES);
  assert.deepEqual([traces.length, traces[0].mapping], [1, null]);
});

test("a damaged profile gives no rules and no coverage", async (t) => {
  const server = await serve(t);
  const trace = await server.upload(shrunkTrace());
  const { id } = await server.upload(RULES);
  flipBit(server, RULES, RULES.indexOf("b"));
  for (const route of ["", "/contents", "/rules"])
    assertDamaged(await get(server, `/api/v1/profiles/${id}${route}`));
  assertDamaged(await get(server, `${TRACES}/${trace.id}/coverage?profile=${id}`));
});
