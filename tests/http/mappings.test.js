import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BUNDLED_MAPPING, MAPPING, shrunkTrace } from "../support/shrunk.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  bearer,
  form,
  get,
  getJson,
  idOf,
  postForm,
  send,
  serve,
  serveWithTokens,
  stores,
  TRACES,
  WRITE_TOKEN,
} from "./client.js";

const MAPPINGS = "/api/v1/mappings";
const RESTORED = [
  "com.example.shop.Cart.add app",
  "com.example.shop.Cart.total app",
  "kotlinx.coroutines.Job.start kotlin",
];

async function names(server, id, query = "") {
  const { methods } = await getJson(server, `${TRACES}/${id}/methods?${query}`);
  return methods.map(({ name, category }) => `${name} ${category}`);
}
const patch = (server, id, json) => send(server, "PATCH", `${TRACES}/${id}`, { json });
const storeMapping = (server, body) => send(server, "POST", MAPPINGS, { body });

test("a mapping in the form applies to every view, before or after the trace", async (t) => {
  const server = await serve(t);
  const mapping = ["mapping", MAPPING, "mapping.txt"];
  const first = await postForm(server, form(mapping, ["trace", shrunkTrace(), "a.trace"]));
  const other = shrunkTrace({ properties: { run: 2 } });
  const second = await postForm(server, form(["trace", other, "b.trace"], mapping));
  for (const { json } of [first, second]) {
    assert.equal(json.mapping, idOf(MAPPING));
    assert.deepEqual(json.mapping_result, { methods: 3, resolved: 3, ambiguous: 0, guessed: 0 });
    assert.deepEqual(json.app_packages, ["com.example"]);
    assert.deepEqual(await names(server, json.id), RESTORED);
  }
  const views = ["flame", "timeline", "methods?search=cart.total", "export?format=gecko"];
  for (const view of [...views, "export?format=svg", "export?format=folded"])
    assert.match((await get(server, `${TRACES}/${first.json.id}/${view}`)).text, /Cart\.total/);

  const { mappings, total } = await getJson(server, MAPPINGS);
  assert.deepEqual([total, mappings[0].file_name], [1, "mapping.txt"]);
  assert.equal((await get(server, `${MAPPINGS}/${idOf(MAPPING)}/original`)).text, MAPPING);
  assert.equal((await getJson(server, `${TRACES}?q=com.example`)).total, 2);
  await assertHolds(server, [first.json.id, second.json.id], {}, [idOf(MAPPING)]);
});

test("a stored mapping is attached and taken off without reading the trace again", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(shrunkTrace());
  const before = await names(server, id);
  const index = statSync(join(server.dataDir, "indexes", id));
  stores.loseOriginal(server, id);

  const stored = await storeMapping(server, gzipSync(MAPPING));
  assert.deepEqual([stored.status, stored.json.kind], [201, "mapping"]);
  assert.equal((await storeMapping(server, gzipSync(MAPPING))).status, 200);
  assert.deepEqual(await names(server, id, `mapping=${stored.json.id}`), RESTORED);
  assert.deepEqual(await names(server, id), before);

  assert.equal((await patch(server, id, { mapping: stored.json.id })).json.mapping, stored.json.id);
  assert.deepEqual(await names(server, id), RESTORED);
  assert.deepEqual(await names(server, id, "mapping="), before);
  assert.deepEqual((await getJson(server, TRACES)).traces[0].app_packages, ["com.example"]);
  assertFailure(await send(server, "DELETE", stored.headers.location), 409, "mapping_in_use");

  assert.equal((await patch(server, id, { mapping: null })).json.mapping_result, null);
  assert.deepEqual(await names(server, id), before);
  assert.equal(statSync(join(server.dataDir, "indexes", id)).ino, index.ino);
  assert.equal((await send(server, "DELETE", stored.headers.location)).status, 204);
  assertFailure(await get(server, stored.headers.location), 404, "mapping_not_found");
});

test("an upload names a stored mapping by its id, and keeps it when sent again", async (t) => {
  const server = await serve(t);
  const { json: mapping } = await storeMapping(server, MAPPING);
  assert.equal((await server.upload(shrunkTrace(), { mapping: mapping.id })).mapping, mapping.id);
  const again = await server.upload(shrunkTrace());
  assert.deepEqual([again.mapping, again.mapping_result.resolved], [mapping.id, 3]);

  const raw = { body: shrunkTrace({ properties: { run: 2 } }) };
  const reply = await send(server, "POST", `${TRACES}?mapping=${mapping.id}`, raw);
  assert.deepEqual(await names(server, reply.json.id), RESTORED);
});

test("what is not a mapping is refused by name and line, and changes nothing", async (t) => {
  const server = await serve(t);
  const trace = ["trace", shrunkTrace(), "a.trace"];
  const { id } = await server.upload(shrunkTrace(), { title: "Before" });
  const upload = (...mapping) =>
    postForm(server, form(trace, ["title", "After"], ["mapping", ...mapping]));

  const notes = await upload("# Notes\nBuy milk\n", "notes.txt");
  assertFailure(notes, 415, "not_a_mapping", /^notes\.txt: .*line 2 /);
  const cut = await upload(MAPPING.slice(0, -8), "cut.txt");
  assertFailure(cut, 422, "damaged_mapping", /^cut\.txt: Line 7 /);
  assertFailure(await upload("", "empty.txt"), 415, "not_a_mapping", /^empty\.txt/);
  assertFailure(await upload("mapping.txt"), 415, "not_a_mapping", /-F mapping=@FILE/);
  assertFailure(await upload("f".repeat(32)), 404, "mapping_not_found", /no mapping f{32}/);
  assertFailure(await patch(server, id, { mapping: id }), 404, "mapping_not_found");
  assertFailure(await patch(server, id, { mapping: "latest" }), 400, "bad_field");
  assertFailure(await storeMapping(server, shrunkTrace()), 415, "not_a_mapping");

  const stored = await getJson(server, `${TRACES}/${id}`);
  assert.deepEqual([stored.title, stored.mapping], ["Before", null]);
  await assertHolds(server, [id]);
  assert.deepEqual(stores.readOriginal(server, id), shrunkTrace());
});

test("a refused upload leaves no mapping behind", async (t) => {
  const server = await serve(t, { args: ["--max-labels", "1"] });
  const upload = (...parts) => postForm(server, form(["mapping", MAPPING, "m.txt"], ...parts));
  assertFailure(await upload(["trace", zip({ "a.txt": "text" })]), 415, "no_trace_in_zip");
  assertFailure(await upload(["trace", "La/B;\nHLa/B;\n"]), 422, "bad_rule");
  for (const file of [shrunkTrace(), "La/B;\n"])
    assertFailure(await upload(["trace", file], ["label", "a=1"], ["label", "b=2"]), 413);
  const withApp = await send(server, "POST", `${MAPPINGS}?app=a.b`, { body: MAPPING });
  assertFailure(withApp, 400, "unknown_field", /'app' cannot be set on a mapping/);
  await assertHolds(server, []);
});

test("a trace is opened with more mappings than are kept in memory", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(shrunkTrace());
  const views = Array.from({ length: 7 }, async (_, build) => {
    const { json } = await storeMapping(server, MAPPING.replaceAll("Cart", `Cart${build}`));
    for (let view = 0; view < 5; view++)
      assert.match((await names(server, id, `mapping=${json.id}`))[0], new RegExp(`Cart${build}`));
  });
  await Promise.all(views);
});

test("a mapping from another build is taken with a warning", async (t) => {
  const server = await serve(t);
  const mapping = new Blob(["org.other.Thing -> a.a:\n    void other() -> z\n"]);
  const { warnings } = await server.upload(shrunkTrace(), { mapping });
  assert.equal(warnings[0].code, "mapping_mismatch");
});

test("a signed link shows the trace's own mapping, and no other", async (t) => {
  const server = await serveWithTokens(t);
  const { id, mapping } = await server.upload(shrunkTrace(), { mapping: new Blob([MAPPING]) });
  const options = { json: { trace: id }, headers: bearer(WRITE_TOKEN) };
  const link = `signature=${(await send(server, "POST", "/api/v1/links", options)).json.signature}`;
  assert.deepEqual(await names(server, id, link), RESTORED);
  assertFailure(await get(server, `${TRACES}/${id}/methods?${link}&mapping=${mapping}`), 403);
});

test("retention counts mappings, and takes one only when no trace uses it", async (t) => {
  const mappingOf = (build) => `${MAPPING}# ${build} ${"x".repeat(10000)}\n`;
  const server = await serve(t, { args: ["--max-storage", "25K"] });
  const stored = [];
  for (const run of [1, 2, 3]) {
    const trace = shrunkTrace({ properties: { run } });
    stored.push(await server.upload(trace, { mapping: new Blob([mappingOf(run)]) }));
  }
  const kept = stored.slice(1);
  const mappings = kept.map(({ mapping }) => mapping);
  await assertHolds(
    server,
    kept.map(({ id }) => id),
    {},
    mappings,
  );
});

test("an AAB is stored as the mapping inside it", async (t) => {
  const server = await serve(t);
  const bundle = zip({ "base/dex/classes.dex": "", [BUNDLED_MAPPING]: MAPPING });
  const parts = form(["mapping", bundle, "app.aab"], ["trace", shrunkTrace(), "a.trace"]);
  const { json } = await postForm(server, parts);
  assert.equal(json.mapping, idOf(MAPPING));
  assert.deepEqual(await names(server, json.id), RESTORED);
  assert.equal((await storeMapping(server, bundle)).json.id, idOf(MAPPING));
  for (const entries of [
    { "classes.dex": "" },
    { [BUNDLED_MAPPING]: bundle },
    { [BUNDLED_MAPPING]: "Notes" },
  ])
    assertFailure(await storeMapping(server, zip(entries)), 415, "not_a_mapping");
  assert.equal((await getJson(server, MAPPINGS)).total, 1);
});
