// Kills, races and full disks.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  asStored,
  canRun,
  connect,
  files,
  form,
  get,
  getJson,
  head,
  idOf,
  postForm,
  postRaw,
  runTrace,
  send,
  serve,
  temporaryFolder,
  TRACES,
  until,
} from "./client.js";

test("50 kills during uploads lose no trace that was answered", async (t) => {
  const dataDir = temporaryFolder();
  const sent = new Map();
  const answered = [];
  let interrupted = 0;
  async function keepUploading(server, makeTrace) {
    for (let i = 0; i < 100; i++) {
      const bytes = makeTrace(sent.size + 1);
      sent.set(idOf(bytes), bytes);
      const reply = await postRaw(server, bytes).catch(() => null);
      if (!reply) return;
      assert.equal(reply.status, 201, reply.text);
      answered.push(reply.json.id);
    }
  }
  for (let kill = 0; kill < 50; kill++) {
    const server = await serve(t, { dataDir });
    assert.deepEqual(files(server, "scratch"), []);
    const before = answered.length;
    const makers = [runTrace, runTrace, (seed) => largeTrace(200000, seed)];
    const clients = makers.map((makeTrace) => keepUploading(server, makeTrace));
    // Every other kill follows an answer closely; the rest land anywhere.
    if (kill % 2) await until(() => answered.length > before);
    else await sleep(kill / 2);
    await server.kill();
    await Promise.all(clients);
    interrupted += files(server, "scratch").length > 0;
  }
  t.diagnostic(`${answered.length} answered; ${interrupted} kills left unfinished files`);
  assert.ok(answered.length >= 25 && interrupted >= 10);

  const server = await serve(t, { dataDir });
  const stored = files(server, "originals");
  await assertHolds(server, stored);
  assert.deepEqual(
    answered.filter((id) => !stored.includes(id)),
    [],
  );
  for (const id of stored) {
    const original = await get(server, `${TRACES}/${id}/export?format=original`);
    assert.ok(original.bytes.equals(sent.get(id)));
    assert.ok((await getJson(server, `${TRACES}/${id}/flame`)).total_ns > 0);
  }
});

test("a start finishes what a crash left between the files and the catalog", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serve(t, { dataDir });
  const { id } = await first.upload(runTrace(1));
  await first.kill();
  const [halfStored, unlisted] = [idOf("a"), idOf("b")];
  const marks = [id, halfStored].map((name) => `scratch/unsettled-${name}`);
  const blobs = [`originals/${halfStored}`, `indexes/${halfStored}`, `originals/${unlisted}`];
  for (const path of [...marks, ...blobs]) writeFileSync(join(dataDir, path), "");

  const server = await serve(t, { dataDir });
  assert.deepEqual(files(server, "originals"), [id, unlisted].sort(), "unmarked files are spared");
  rmSync(join(dataDir, "originals", unlisted));
  await assertHolds(server, [id]);
});

test("uploads of the same bytes at once make one trace with all their labels", async (t) => {
  const server = await serve(t);
  const bytes = largeTrace(1e6);
  const keys = [..."abcdef"];
  const replies = await Promise.all(
    keys.map((key) => postForm(server, form(["trace", bytes], ["label", `${key}=1`]))),
  );
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 200, 200, 200, 200, 201]);
  assert.deepEqual(Object.keys((await getJson(server, `${TRACES}/latest`)).labels), keys);
  await assertHolds(server, [idOf(bytes)]);
});

test("views during deletes and uploads get the right answer or trace_not_found", async (t) => {
  const server = await serve(t);
  const bytes = largeTrace(300000);
  const path = `${TRACES}/${idOf(bytes)}`;
  await postRaw(server, bytes);
  const routes = ["flame?from_ns=1000", "timeline", "export", "export?format=original"];
  const expected = await Promise.all(routes.map((route) => get(server, `${path}/${route}`)));
  let rounds = 0;
  const viewers = routes.map(async (route, i) => {
    for (let views = 0; rounds < 15 && views < 2000; views++) {
      const reply = await get(server, `${path}/${route}`);
      if (reply.status === 404) assertFailure(reply, 404, "trace_not_found");
      else assert.ok(reply.bytes.equals(expected[i].bytes), reply.text);
    }
  });
  for (; rounds < 15; rounds++) {
    if (rounds % 3 === 0) rmSync(join(server.dataDir, "indexes", idOf(bytes)));
    assert.equal((await send(server, "DELETE", path)).status, 204);
    assert.equal((await postRaw(server, bytes)).status, 201);
  }
  await Promise.all(viewers);
  await assertHolds(server, [idOf(bytes)]);
});

test("a download that has begun outlives the trace's deletion", async (t) => {
  const server = await serve(t);
  const bytes = largeTrace(16e6);
  await postRaw(server, bytes);
  const download = await connect(server);
  download.socket.once("data", () => download.socket.pause());
  await download.write(head("GET", `${TRACES}/latest/export?format=original`));
  await until(() => download.received());
  assert.equal((await send(server, "DELETE", `${TRACES}/latest`)).status, 204);
  download.socket.resume();
  assert.ok((await download.closed).endsWith(bytes.toString("latin1")));
});

test("a limit on file size gives 507 and harms nothing", async (t) => {
  const server = await serve(t, { wrapper: ["prlimit", "--fsize=1000000"] });
  const { id } = await server.upload(runTrace(1));
  assertFailure(await postRaw(server, largeTrace(3e6)), 507, "disk_full");
  assertFailure(await get(server, `${TRACES}/${id}/export?interval=1us`), 507, "disk_full");
  await assertHolds(server, [id, (await server.upload(runTrace(2))).id]);
});

const skip = !canRun("unshare", "-rm", "mount", "-t", "tmpfs", "none", temporaryFolder());
test("a full disk gives 507, and deleting makes room again", { skip }, async (t) => {
  const dataDir = temporaryFolder();
  const mount = 'mount -t tmpfs -o size=4m none "$0" && exec "$@"';
  const inside = await serve(t, {
    dataDir,
    wrapper: ["unshare", "-rm", "sh", "-c", mount, dataDir],
  });
  const server = { ...inside, dataDir: `/proc/${inside.pid}/root${dataDir}` };
  const kept = await server.upload(runTrace(1));
  const tiny = await server.upload(runTrace(3));
  const spare = await server.upload(largeTrace(1e6));
  const large = largeTrace(5e6);
  assertFailure(await postRaw(server, large), 507, "disk_full", /are free/);
  assertFailure(await postRaw(server, large, { "transfer-encoding": "chunked" }), 507, "disk_full");

  assert.throws(() => writeFileSync(join(server.dataDir, "filler"), large), /ENOSPC/);
  assertFailure(await postRaw(server, runTrace(2)), 507, "disk_full");
  const rename = await send(server, "PATCH", `${TRACES}/${kept.id}`, { json: { title: "New" } });
  assertFailure(rename, 507, "disk_full");
  assert.deepEqual(await getJson(server, `${TRACES}/${kept.id}`), asStored(kept));
  await assertHolds(server, [kept.id, tiny.id, spare.id]);

  for (const { id } of [tiny, spare])
    assert.equal((await send(server, "DELETE", `${TRACES}/${id}`)).status, 204);
  await assertHolds(server, [kept.id, (await server.upload(runTrace(2))).id]);
});
