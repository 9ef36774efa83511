// An index is only a cache: whatever happens to it, the answers stay the same.
import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  get,
  getJson,
  idOf,
  metric,
  postRaw,
  runTrace,
  send,
  serve,
  TRACES,
  until,
} from "./client.js";
import { beginEndlessUpload, untilMetric } from "./endless.js";

const trace = largeTrace(500000);
const id = idOf(trace);
const RANGE = `${TRACES}/${id}/methods?thread=all&from_ns=1000000&to_ns=9000000`;
const EVERYTHING = `${TRACES}/${id}/export?format=gecko&interval=10us`;

function overwrite(path, change) {
  const bytes = readFileSync(path);
  change(bytes);
  writeFileSync(path, bytes, { flag: "r+" });
}

test("a missing, stale or damaged index is rebuilt once, while the server runs", async (t) => {
  const server = await serve(t);
  await server.upload(trace);
  const path = join(server.dataDir, "indexes", id);
  const answers = () => Promise.all([RANGE, EVERYTHING, RANGE].map((r) => getJson(server, r)));
  const expected = await answers();
  const mishaps = {
    deleted: () => rmSync(path),
    emptied: () => truncateSync(path, 0),
    "cut short": () => truncateSync(path, readFileSync(path).length >> 1),
    replaced: () => (writeFileSync(`${path}.new`, "no index"), renameSync(`${path}.new`, path)),
    "changed at its start": () => overwrite(path, (bytes) => bytes.fill(0x7f, 8, 16)),
    "changed at its end": () => overwrite(path, (bytes) => bytes.fill(0x7f, bytes.length - 64)),
    "changed in its timeline": () => overwrite(path, (bytes) => (bytes[bytes.length >> 2] ^= 1)),
  };
  let rebuilds = 0;
  for (const [name, mishap] of Object.entries(mishaps)) {
    mishap();
    assert.deepEqual(await answers(), expected, name);
    assert.equal(await metric(server, "rebuilt_indexes_total"), ++rebuilds, name);
  }
  await assertHolds(server, [id]);
});

test("more traces than stay mapped can all be queried", async (t) => {
  const server = await serve(t);
  const ids = [];
  for (let run = 0; run < 260; run++) ids.push((await postRaw(server, runTrace(run))).json.id);
  for (const [i, id] of [...ids, ...ids].entries())
    assert.equal((await getJson(server, `${TRACES}/${id}`)).properties.run, String(i % 260));
  const mapped = () => readFileSync(`/proc/${server.pid}/maps`, "utf8").match(/\/indexes\//g);
  assert.ok(mapped().length < 260);
  for (const id of ids) await send(server, "DELETE", `${TRACES}/${id}`);
  assert.equal(mapped(), null, "a mapping would keep the disk space of a deleted trace");
});

test("a changed or lost original is reported, and uploading it again mends it", async (t) => {
  const server = await serve(t);
  await server.upload(trace, { title: "Kept" });
  const expected = await getJson(server, RANGE);
  const original = join(server.dataDir, "originals", id);
  rmSync(join(server.dataDir, "indexes", id));
  overwrite(original, (bytes) => (bytes[bytes.length - 3] ^= 1));
  assertFailure(await get(server, RANGE), 500, "original_damaged");
  await until(() => /status=500 .*has changed since/.test(server.log()));
  rmSync(original);
  assertFailure(await get(server, RANGE), 404, "original_missing");
  assert.equal((await server.upload(trace)).title, "Kept");
  assert.deepEqual(await getJson(server, RANGE), expected);
});

test("a rebuild counts as an ingest towards --max-ingests", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1", "--max-wait", "100ms"] });
  await server.upload(trace);
  rmSync(join(server.dataDir, "indexes", id));
  const long = await beginEndlessUpload(server);
  for (const reply of await Promise.all([RANGE, RANGE, RANGE].map((path) => get(server, path))))
    assertFailure(reply, 503, "busy");
  long.socket.destroy();
  await untilMetric(server, "running_ingests", 0);
  assert.equal((await get(server, RANGE)).status, 200);
});
