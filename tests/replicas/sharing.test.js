// Two replicas on stores that work.
import assert from "node:assert/strict";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  bearer,
  beginUpload,
  files,
  get,
  getJson,
  idOf,
  metric,
  postRaw,
  runTrace,
  send,
  temporaryFolder,
  tokenFile,
  TRACES,
  until,
  WRITE_TOKEN,
} from "../http/client.js";
import { assertHoldsFixture, FIXTURES } from "../http/fixtures.js";
import { createDeployment } from "./deployment.js";
import { bucketRelay, signal } from "./relays.js";
import { minio, UNSIGNED } from "./services.js";


const original = (server, id) => get(server, `${TRACES}/${id}/export?format=original`);
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));

test("a trace uploaded to one replica opens on the other, which fetches it once", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const [a, b] = await stores.pair(t, { ports: { bucketPort: relay.port } });
  const { id, mapping } = await a.upload(shrunkTrace(), { mapping: new Blob([MAPPING]) });
  const path = `${TRACES}/${id}/flame`;
  const expected = await getJson(a, path);
  relay.seen.length = 0;
  for (const flame of await times(20, () => getJson(b, path))) assert.deepEqual(flame, expected);
  assert.deepEqual(relay.seen, [
    `GET ${stores.objectPath(id)}`,
    `GET ${stores.objectPath(mapping)}`,
  ]);
  assert.equal(await metric(b, "rebuilt_indexes_total"), 1);
  assert.deepEqual((await original(b, id)).bytes, shrunkTrace());
});

test("a mapping's labels hold on the other replica at once, also if its traces come meanwhile", async (t) => {
  const [a, b] = await createDeployment().pair(t);
  const store = (run) => b.upload(shrunkTrace({ properties: { run } }), { labels: { v: "4.2" } });
  const flame = async ({ id }) => (await get(b, `${TRACES}/${id}/flame`)).text;
  const first = await store("first");
  assert.doesNotMatch(await flame(first), /Cart/);
  const [traces, mapping] = await Promise.all([
    times(4, store),
    send(a, "POST", "/api/v1/mappings?label=v=4.2", { body: MAPPING }),
  ]);
  for (const trace of [first, ...traces]) assert.match(await flame(trace), /Cart/);
  await send(a, "DELETE", `/api/v1/mappings/${mapping.json.id}`);
  assert.doesNotMatch(await flame(first), /Cart/);
});

test("renames, mappings and deletes hold on the other replica at once", async (t) => {
  const stores = createDeployment();
  const [a, b] = await stores.pair(t);
  const { id } = await a.upload(shrunkTrace());
  const path = `${TRACES}/${id}`;
  assert.doesNotMatch((await get(b, `${path}/flame`)).text, /Cart/);
  assert.equal((await original(b, id)).status, 200);

  const title = "Größe \\' $1; -- 🔥";
  const labels = { [title]: "\\" };
  await send(a, "POST", "/api/v1/mappings", { body: MAPPING });
  await send(a, "PATCH", path, { json: { title, labels, mapping: idOf(MAPPING) } });
  const info = await getJson(b, path);
  assert.deepEqual([info.title, info.labels], [title, labels]);
  assert.match((await get(b, `${path}/flame`)).text, /Cart/);
  assert.equal((await getJson(b, `${TRACES}?q=${encodeURIComponent("gRöße \\'")}`)).total, 1);

  assert.equal((await send(a, "DELETE", path)).status, 204);
  assertFailure(await get(b, `${path}/flame`), 404, "trace_not_found");
  assertFailure(await original(b, id), 404, "trace_not_found");
  assert.deepEqual(stores.storedIds(), [idOf(MAPPING)]);
});

test("replicas that start together migrate once, and share sign-ins and links", async (t) => {
  const stores = createDeployment();
  const options = { args: ["--tokens", tokenFile()], token: WRITE_TOKEN };
  const [a, ...others] = await times(4, () => stores.replica(t, options));
  assert.equal(stores.query("SELECT count(*) FROM secrets"), "2");
  const { id } = await a.upload(runTrace(1));
  const headers = bearer(WRITE_TOKEN);
  const link = await send(a, "POST", "/api/v1/links", { json: { trace: id }, headers });
  const linked = `${TRACES}/${id}?signature=${link.json.signature}`;
  const signedIn = await send(a, "POST", "/sign-in", {
    body: `token=${WRITE_TOKEN}`,
    headers: { "content-type": "application/x-www-form-urlencoded" },
  });
  const cookie = signedIn.headers["set-cookie"][0].split(";")[0];
  for (const other of others) {
    assert.equal((await get(other, TRACES)).status, 401);
    assert.equal((await getJson(other, TRACES, { cookie })).total, 1);
    assert.equal((await getJson(other, linked)).id, id);
  }
  await send(a, "POST", "/sign-out", { headers: { cookie } });
  for (const other of others) assertFailure(await get(other, TRACES, { cookie }), 401);
  await send(a, "DELETE", "/api/v1/links", { headers });
  for (const other of others) assertFailure(await get(other, linked), 403, "bad_signature");
});

test("retention on both replicas removes no more than it must, and spares pins", async (t) => {
  const stores = createDeployment();
  const size = runTrace(10).length;
  const pair = await stores.pair(t, { args: ["--max-storage", `${5 * size}B`] });
  const { id: pinned } = await pair[0].upload(runTrace(10));
  await send(pair[1], "PATCH", `${TRACES}/${pinned}`, { json: { pinned: true } });
  await times(4, async (n) => {
    for (let run = 0; run < 6; run++) await pair[n % 2].upload(runTrace(20 + n * 6 + run));
  });
  const expired = () => Promise.all(pair.map((server) => metric(server, "expired_traces_total")));
  await until(async () => (await expired()).reduce((a, b) => a + b) >= 20);
  await until(() => stores.objects().length <= 5);
  const ids = (await getJson(pair[0], TRACES)).traces.map(({ id }) => id);
  assert.deepEqual([ids.length, ids.at(-1)], [5, pinned]);
  assert.deepEqual(stores.storedIds(), ids.sort());
});

test("uploads and deletes of the same bytes never leave an entry without its file", async (t) => {
  const stores = createDeployment();
  const [a, b] = await stores.pair(t);
  const bytes = runTrace(1);
  for (let round = 0; round < 15; round++) {
    const deleting = send(b, "DELETE", `${TRACES}/${idOf(bytes)}`);
    await Promise.all([a.upload(bytes), b.upload(bytes), deleting].map(unlessDeleted));
    const listed = (await getJson(a, TRACES)).total;
    assert.equal((await original(a, idOf(bytes))).status, listed ? 200 : 404);
  }
  await a.upload(bytes);
  await until(() => stores.objects().length === 1);
});

// An upload reads its trace back for the reply, and may find it deleted already.
const unlessDeleted = (request) =>
  request.catch((error) => assert.match(error.message, /^upload: 404/));

test("the cache holds indexes and fetched files to --max-cache, across a restart", async (t) => {
  const stores = createDeployment();
  const a = await stores.replica(t);
  const ids = [];
  for (let run = 1; run <= 6; run++) {
    const mapping = new Blob([`${MAPPING}# ${run} ${"x".repeat(100000)}\n`]);
    ids.push((await a.upload(largeTrace(200000, run), { mapping })).id);
  }
  const cachedBytes = (server) =>
    ["indexes", "fetched"]
      .flatMap((folder) => files(server, folder).map((id) => join(server.dataDir, folder, id)))
      .reduce((sum, path) => sum + statSync(path).size, 0);
  const limit = Math.floor(cachedBytes(a) * 0.45);
  const flames = await Promise.all(ids.map((id) => getJson(a, `${TRACES}/${id}/flame`)));
  await a.stop();

  const b = await stores.replica(t, { args: ["--max-cache", `${limit}`] });
  for (const [n, id] of ids.entries()) {
    assert.deepEqual(await getJson(b, `${TRACES}/${id}/flame`), flames[n]);
    await getJson(b, `${TRACES}/${ids[0]}/flame`);
    assert.ok(cachedBytes(b) <= limit);
  }
  assert.equal(await metric(b, "rebuilt_indexes_total"), 6, "the one in use stays");

  const dataDir = temporaryFolder();
  cpSync(b.dataDir, dataDir, { recursive: true });
  const tiny = await stores.replica(t, { dataDir, args: ["--max-cache", "1K"] });
  assert.equal(files(tiny, "indexes").length + files(tiny, "fetched").length, 1);
  await times(24, async (n) =>
    assert.deepEqual(await getJson(tiny, `${TRACES}/${ids[n % 6]}/flame`), flames[n % 6]),
  );
});

test("no more files are fetched at once than --max-ingests", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const args = ["--max-ingests", "1", "--max-wait", "100ms"];
  const server = await stores.replica(t, { args, ports: { bucketPort: relay.port } });
  const [first, second] = [await server.upload(runTrace(1)), await server.upload(runTrace(2))];
  const refused = signal();
  relay.handle = (request, forward) => refused.then(forward);
  const download = original(server, first.id);
  await until(() => relay.seen.at(-1).startsWith("GET"));
  assertFailure(await original(server, second.id), 503, "busy", /downloads/);
  refused.resolve();
  assert.deepEqual((await download).bytes, runTrace(1));
  assert.deepEqual((await original(server, second.id)).bytes, runTrace(2));
});

test("transfers to and from a slow bucket are bounded, and hold no other slot", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const other = await stores.replica(t);
  const args = ["--max-ingests", "1", "--max-queries", "1"];
  const server = await stores.replica(t, { args, ports: { bucketPort: relay.port } });
  const local = await server.upload(runTrace(1));
  const remote = await other.upload(runTrace(2));
  const resumed = signal();
  relay.seen.length = 0;
  relay.handle = (request, forward) => resumed.then(forward);
  const uploads = [3, 4, 5].map((run) => server.upload(runTrace(run)));
  const rebuilt = getJson(server, `${TRACES}/${remote.id}/flame`);
  const methods = () => relay.seen.map((line) => line.split(" ")[0]).sort();
  await until(async () => (await metric(server, "scratch_bytes")) === 3 * runTrace(3).length);
  await until(async () => methods().length >= 2 && (await metric(server, "running_ingests")) === 0);
  await getJson(server, `${TRACES}/${local.id}/flame`);
  assert.deepEqual(methods(), ["GET", "PUT"]);
  resumed.resolve();
  await Promise.all([...uploads, rebuilt]);
});

test("a changed or lost object is reported, and an upload mends it", async (t) => {
  const stores = createDeployment();
  const [a, b] = await stores.pair(t);
  const { id } = await a.upload(runTrace(1));
  const path = stores.objectPath(id);
  minio.request("PUT", path, [...UNSIGNED, "--data-binary", "x".repeat(runTrace(1).length)]);
  assertFailure(await get(b, `${TRACES}/${id}/flame`), 500, "original_damaged");
  assertFailure(await original(b, id), 500, "original_damaged");
  minio.request("DELETE", path);
  assertFailure(await get(b, `${TRACES}/${id}/flame`), 404, "original_missing");
  await a.upload(runTrace(1));
  await getJson(b, `${TRACES}/${id}/flame`);
});

test("a large file goes in parts, and a part that fails is sent again", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const a = await stores.replica(t, { ports: { bucketPort: relay.port } });
  const b = await stores.replica(t);
  let failures = 1;
  relay.handle = ({ url }, forward) =>
    url.includes("partNumber=2") && failures-- > 0 ? { status: 503 } : forward();
  const bytes = largeTrace(33 << 20);
  assert.equal((await postRaw(a, bytes)).status, 201);
  assert.deepEqual(relay.seen.join().match(/(?<=partNumber=)\d/g), ["1", "2", "2"]);
  assert.ok(bytes.equals((await original(b, idOf(bytes))).bytes));
});

test("a damaged copy in a replica's cache is fetched again", async (t) => {
  const server = await createDeployment().replica(t);
  const { id } = await server.upload(runTrace(1));
  await original(server, id);
  writeFileSync(join(server.dataDir, "fetched", id), runTrace(2));
  assert.deepEqual((await original(server, id)).bytes, runTrace(1));
});

test("retention on one replica spares the mapping that an upload to another has named", async (t) => {
  const [a, b] = await createDeployment().pair(t, { args: ["--max-storage", "1B"] });
  const storeMapping = (body) => send(b, "POST", "/api/v1/mappings", { body });
  await storeMapping(MAPPING);
  const slow = await beginUpload(a, shrunkTrace(), `${TRACES}?mapping=${idOf(MAPPING)}`);
  for (const other of ["a.B -> c.d:\n", "a.C -> c.d:\n"]) await storeMapping(other);
  assert.match(await slow.finish(), /^HTTP\/1.1 201/);
});

// Each database is a dump after `artflame copy` of the data directory of the next format.
for (const format of [1, 2]) {
  test(`the database of format ${format} opens, with its bucket`, async (t) => {
    const stores = createDeployment();
    stores.query(readFileSync(new URL(`databases/format-${format}.sql`, import.meta.url), "utf8"));
    const originals = new URL(`format-${format + 1}/originals/`, FIXTURES);
    for (const name of stores.query("SELECT name FROM blobs").split("\n")) {
      const file = fileURLToPath(new URL(name.slice(0, 32), originals));
      minio.request("PUT", stores.root + name, [...UNSIGNED, "--data-binary", `@${file}`]);
    }
    const server = await stores.replica(t, { args: ["--tokens", tokenFile()], token: WRITE_TOKEN });
    await assertHoldsFixture(server, format + 1);
  });
}
