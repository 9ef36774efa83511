// Replicas and stores that crash, stall and come back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  beginUpload,
  get,
  getJson,
  idOf,
  metric,
  postRaw,
  runTrace,
  send,
  TRACES,
  until,
} from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { bucketRelay, byteRelay, signal } from "./relays.js";
import { KEYS, minio, PASSWORD, postgres } from "./services.js";

const isReady = async (server) => (await get(server, "/readyz")).status === 200;
const listedIds = async (server) =>
  (await getJson(server, `${TRACES}?limit=1000`)).traces.map(({ id }) => id);

/** Through a new replica, so that no cache can stand in for the stores. */
async function assertKept(t, stores, acknowledged) {
  const fresh = await stores.replica(t);
  const listed = await listedIds(fresh);
  for (const id of acknowledged) assert.ok(listed.includes(id), `${id} was lost`);
  for (const id of listed)
    assert.equal(idOf((await get(fresh, `${TRACES}/${id}/export?format=original`)).bytes), id);
  await fresh.stop();
}

/** Two clients on each replica upload and view, up to a bound, until stop() is called. */
function startLoad(replicas) {
  const load = { acknowledged: [], refused: 0 };
  let runs = 0;
  let goesOn = true;
  const clients = [...replicas, ...replicas].map(async (server) => {
    while (goesOn && load.acknowledged.length < 900 && runs < 20000) {
      const upload = await postRaw(server, runTrace(runs++));
      if (upload.status === 201) load.acknowledged.push(upload.json.id);
      else assertFailure(upload, 503, "store_unavailable");
      load.refused += upload.status === 503;
      const view = await get(server, `${TRACES}/latest/flame`);
      if (view.status !== 200) assertFailure(view, 503, "store_unavailable");
      await sleep(20);
    }
  });
  const ended = Promise.all(clients);
  load.until = (condition) => Promise.race([ended, until(condition)]);
  load.stop = () => ((goesOn = false), ended);
  return load;
}

for (const [name, store] of Object.entries({ PostgreSQL: postgres, MinIO: minio })) {
  test(`${name} crashes and returns under load, and no acknowledged trace is lost`, async (t) => {
    const stores = createDeployment();
    const pair = await stores.pair(t);
    const load = startLoad(pair);
    t.after(load.stop);
    await load.until(() => load.acknowledged.length >= 15);

    await store.crash();
    try {
      await load.until(() => load.refused >= 8);
      for (const server of pair) {
        const refusal = await postRaw(server, runTrace("during"));
        assertFailure(refusal, 503, "store_unavailable", /database|bucket/);
        assert.ok(refusal.headers["retry-after"]);
        assertFailure(await get(server, "/readyz"), 503, "store_unavailable");
        assert.equal((await get(server, "/healthz")).status, 200);
        assert.equal(await metric(server, "catalog_up"), Number(store !== postgres));
      }
    } finally {
      await store.start();
    }

    for (const server of pair) await until(() => isReady(server));
    const before = load.acknowledged.length;
    await load.until(() => load.acknowledged.length >= before + 15);
    await load.stop();
    await assertKept(t, stores, load.acknowledged);
    for (const secret of [PASSWORD, ...Object.values(KEYS)])
      for (const server of pair) assert.ok(!server.log().includes(secret));
  });
}

test("a restart of the database between requests goes unnoticed", async (t) => {
  const server = await createDeployment().replica(t);
  await server.upload(runTrace(1));
  await listedIds(server);
  await postgres.crash();
  await postgres.start();
  await until(() => isReady(server));
  await server.upload(runTrace(2));
  assert.equal((await listedIds(server)).length, 2);
});

test("a replica killed mid-upload loses nothing, and what it left is swept", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const [a, b] = await stores.pair(t, { ports: { bucketPort: relay.port } });
  const survivor = await stores.replica(t);
  const kept = [(await a.upload(runTrace(1))).id, (await b.upload(runTrace(2))).id];

  const receiving = await beginUpload(a, largeTrace(1 << 20));
  await a.kill();
  assert.doesNotMatch(await receiving.closed, /HTTP/);

  // Between the bucket and the catalog, with new bytes and with those of a stored trace.
  const killed = signal();
  relay.handle = async (request, forward) => (await forward(), killed);
  const cutOff = [3, 1].map((run) => assert.rejects(postRaw(b, runTrace(run))));
  await until(() => stores.objects().length === 4);
  await b.kill();
  killed.resolve({ status: 200 });
  await Promise.all(cutOff);
  assert.deepEqual((await listedIds(survivor)).sort(), [...kept].sort());

  kept.push((await survivor.upload(runTrace(4))).id);
  assert.equal(stores.objects().length, 5, "they might still be on their way");
  stores.query("UPDATE blobs SET reserved_at = reserved_at - interval '25 hours'");
  kept.push((await survivor.upload(runTrace(5))).id);
  await until(() => stores.objects().length === 4);
  assert.deepEqual(stores.storedIds(), kept.sort());
  await assertKept(t, stores, kept);
});

test("a delete that reaches the bucket late spares a new upload of the same bytes", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const a = await stores.replica(t, { ports: { bucketPort: relay.port } });
  const b = await stores.replica(t);
  const { id } = await a.upload(runTrace(1));
  const uploadedAgain = signal();
  relay.handle = (request, forward) => uploadedAgain.then(forward);
  const deleting = send(a, "DELETE", `${TRACES}/${id}`);
  await until(() => relay.seen.at(-1).startsWith("DELETE"));
  await b.upload(runTrace(1));
  uploadedAgain.resolve();
  assert.equal((await deleting).status, 204);
  await assertKept(t, stores, [id]);
});

test("a fetch goes on when the same bytes are uploaded again under it", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const a = await stores.replica(t, { ports: { bucketPort: relay.port } });
  const b = await stores.replica(t);
  const { id } = await b.upload(runTrace(1));
  const replaced = signal();
  relay.handle = (request, forward) => replaced.then(forward);
  const viewing = get(a, `${TRACES}/${id}/flame`);
  await until(() => relay.seen.at(-1).includes(id));
  await b.upload(runTrace(1));
  await until(() => stores.objects().length === 1);
  replaced.resolve();
  assert.equal((await viewing).status, 200);
});

test("a failing bucket is tried three times, and a delete is finished later", async (t) => {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const server = await stores.replica(t, { ports: { bucketPort: relay.port } });
  const { id } = await server.upload(runTrace(1));
  const { handle } = relay;
  relay.seen.length = 0;
  relay.handle = () => ({ status: 503, body: "<Error><Code>ServiceUnavailable</Code></Error>" });
  assertFailure(await postRaw(server, runTrace(2)), 503, "store_unavailable", /503 ServiceUn/);
  assert.equal(relay.seen.length, 3);
  await getJson(server, `${TRACES}/${id}/flame`);
  assert.equal((await send(server, "DELETE", `${TRACES}/${id}`)).status, 204);

  relay.handle = handle;
  await until(() => isReady(server));
  const next = await server.upload(runTrace(3));
  await until(() => stores.objects().length === 1);
  assert.deepEqual([stores.storedIds(), await listedIds(server)], [[next.id], [next.id]]);
});

for (const [name, { port }] of Object.entries({ database: postgres, bucket: minio })) {
  test(`a ${name} that goes silent gives 503 after --store-timeout`, async (t) => {
    const stores = createDeployment();
    const relay = await byteRelay(t, port);
    const ports = { [`${name}Port`]: relay.port };
    const server = await stores.replica(t, { ports, args: ["--store-timeout", "2s"] });
    relay.drops = () => true;
    const requests = [1, 2, 3].map((run) => postRaw(server, runTrace(run)));
    for (const reply of await Promise.all([...requests, get(server, "/readyz")]))
      assertFailure(reply, 503, "store_unavailable");
    relay.drops = () => false;
    await until(() => isReady(server));
    await assertKept(t, stores, [(await server.upload(runTrace(1))).id]);
  });
}

test("a commit whose answer is lost is not acknowledged, and keeps its file", async (t) => {
  const stores = createDeployment();
  const relay = await byteRelay(t, postgres.port);
  const ports = { databasePort: relay.port };
  const server = await stores.replica(t, { ports, args: ["--store-timeout", "2s"] });
  let isListing = false;
  relay.drops = (text) => {
    isListing ||= text.includes("INSERT INTO files");
    return isListing && text.startsWith("C") && text.includes("COMMIT");
  };
  assertFailure(await postRaw(server, runTrace(1)), 503, "store_unavailable");
  relay.drops = () => false;
  stores.query("UPDATE blobs SET reserved_at = reserved_at - interval '25 hours'");
  await until(() => isReady(server));
  await server.upload(runTrace(2));
  await assertKept(t, stores, [idOf(runTrace(1)), idOf(runTrace(2))]);
});
