// What a server mends without a restart or an operator.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  beginUpload,
  canRun,
  get,
  getJson,
  idOf,
  postRaw,
  runTrace,
  send,
  serve,
  temporaryFolder,
  TRACES,
} from "./client.js";

const removeFolders = (server, ...names) =>
  names.forEach((name) => rmSync(join(server.dataDir, name), { recursive: true }));

test("removed folders are made again by whatever needs them first", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  const requests = [
    [200, "GET", `${TRACES}/${id}/flame`],
    [200, "GET", `${TRACES}/${id}/export?format=gecko`],
    [201, "POST", TRACES, runTrace(2)],
    [204, "DELETE", `${TRACES}/${idOf(runTrace(2))}`],
    [200, "GET", "/readyz"],
  ];
  for (const names of [["indexes"], ["scratch"], ["indexes", "scratch"]]) {
    for (const [status, method, path, body] of requests) {
      await get(server, "/readyz");
      removeFolders(server, ...names);
      const reply = await send(server, method, path, { body });
      assert.equal(reply.status, status, `${names} ${path}: ${reply.text}`);
    }
  }
  renameSync(join(server.dataDir, "indexes"), join(server.dataDir, "old"));
  await assertHolds(server, [id, (await server.upload(runTrace(3))).id]);
});

test("an upload in progress survives the loss of its scratch folder", async (t) => {
  const server = await serve(t);
  const bytes = largeTrace(1e6);
  const upload = await beginUpload(server, bytes);
  removeFolders(server, "scratch", "indexes");
  assert.match(await upload.finish(), /^HTTP\/1.1 201/);
  assert.ok((await get(server, `${TRACES}/latest/export?format=original`)).bytes.equals(bytes));
  await assertHolds(server, [idOf(bytes)]);
});

test("lost originals can be uploaded again without a restart", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  removeFolders(server, "originals");
  assertFailure(await get(server, `${TRACES}/${id}/export?format=original`), 404, "original_missing");
  assert.equal((await postRaw(server, runTrace(1))).status, 200);
  await assertHolds(server, [id]);
});

test("readiness fails while a folder cannot be made again", async (t) => {
  const server = await serve(t);
  removeFolders(server, "indexes");
  writeFileSync(join(server.dataDir, "indexes"), "");
  assertFailure(await get(server, "/readyz"), 503, null, /data directory/);
  removeFolders(server, "indexes");
  assert.equal((await get(server, "/readyz")).status, 200);
});

/** A small disk that outlives its servers. `path` reaches it from outside their namespace. */
async function smallDisk(t) {
  const dataDir = temporaryFolder();
  const script = 'mount -t tmpfs -o size=4m none "$0" && echo && exec cat';
  const keeper = spawn("unshare", ["-rm", "sh", "-c", script, dataDir]);
  t.after(() => keeper.stdin.end());
  await once(keeper.stdout, "data");
  const wrapper = ["nsenter", "--preserve-credentials", "-U", "-m", "-t", String(keeper.pid)];
  const path = `/proc/${keeper.pid}/root${dataDir}`;
  return {
    path,
    serve: () => serve(t, { dataDir, wrapper }),
    fill: () => assert.throws(() => appendFileSync(join(path, "filler"), Buffer.alloc(5e6)), /ENOSPC/),
  };
}

const skip = !canRun("unshare", "-rm", "mount", "-t", "tmpfs", "none", temporaryFolder());

for (const end of ["stop", "kill"]) {
  test(`on a disk that filled up after a ${end}, traces show and can be deleted`, { skip }, async (t) => {
    const disk = await smallDisk(t);
    let server = await disk.serve();
    const kept = await server.upload(runTrace(1));
    const spare = await server.upload(largeTrace(1e6));
    for (let restart = 0; restart < 3; restart++) {
      await server[end]();
      disk.fill();
      server = await disk.serve();
      assert.equal((await getJson(server, TRACES)).total, 2);
      assert.equal((await getJson(server, `${TRACES}/${kept.id}/flame`)).total_ns, 200e6);
      assert.ok((await getJson(server, `${TRACES}/${spare.id}/flame`)).total_ns > 0);
    }
    disk.fill();
    assert.equal((await send(server, "DELETE", `${TRACES}/${spare.id}`)).status, 204);
    assert.equal((await postRaw(server, runTrace(2))).status, 201);
  });
}

test("without reserved space, as after release 0.1.0, indexes make room", { skip }, async (t) => {
  const disk = await smallDisk(t);
  const first = await disk.serve();
  const [deleted, kept] = [await first.upload(largeTrace(6e5, 1)), await first.upload(largeTrace(6e5, 2))];
  await first.stop();
  rmSync(join(disk.path, "reserved-space"));
  disk.fill();
  const server = await disk.serve();
  assert.equal((await send(server, "DELETE", `${TRACES}/${deleted.id}`)).status, 204);
  assert.ok((await getJson(server, `${TRACES}/${kept.id}/flame`)).total_ns > 0);
});
