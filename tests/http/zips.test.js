import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { largeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  get,
  idOf,
  postAsBrowser,
  postRaw,
  runTrace,
  serve,
  TRACES,
} from "./client.js";

test("each trace of a zip is stored, and the reply says what was passed over", async (t) => {
  const server = await serve(t);
  const packed = gzipSync(runTrace(2));
  const bytes = zip({
    "results/": "",
    "results/first.trace": runTrace(1),
    "results/second.trace.gz": packed,
    "results/cut.trace": runTrace(3).subarray(0, 40),
    "results/<b>.json": "{}",
  });
  const reply = await server.upload(bytes, { title: "Build 7", labels: { branch: "main" } });
  assert.equal(reply.kind, "archive");
  assert.deepEqual(
    reply.items.map(({ id, title, labels }) => [id, title, labels.branch]),
    [
      [idOf(runTrace(1)), "Build 7: first.trace", "main"],
      [idOf(packed), "Build 7: second.trace.gz", "main"],
    ],
  );
  assert.deepEqual(
    reply.skipped.map(({ name, code }) => `${name} ${code}`),
    ["results/<b>.json not_a_method_trace", "results/cut.trace cut_off"],
  );
  assert.equal(reply.skipped_count, 2);
  const original = await get(server, `${TRACES}/${reply.items[0].id}/export?format=original`);
  assert.equal(original.text, runTrace(1).toString());
  assert.equal((await postRaw(server, bytes)).status, 200);
  await assertHolds(server, [idOf(runTrace(1)), idOf(packed)]);
});

test("a zip of one trace leads to that trace, and takes a mapping", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1"] });
  const bytes = zip({ "only.trace": shrunkTrace() });
  const { items } = await server.upload(bytes, { mapping: new Blob([MAPPING]) });
  assert.equal(items[0].mapping_result.resolved, 3);
  const page = await postAsBrowser(server, bytes);
  assert.deepEqual([page.status, page.headers.location], [303, `/t/${items[0].id}`]);
});

test("a zip without a readable trace is refused, and leaves nothing", async (t) => {
  const server = await serve(t, { args: ["--max-unpacked", "100K"] });
  const whole = zip({ "a.trace": runTrace(1) });
  const wrongChecksum = Buffer.from(whole);
  for (const at of [14, whole.lastIndexOf("PK\x01\x02") + 16]) wrongChecksum[at] ^= 1;

  assertFailure(await postRaw(server, zip({ "a.txt": "text" })), 415, "no_trace_in_zip");
  assertFailure(await postRaw(server, zip({})), 415, "no_trace_in_zip");
  assertFailure(await postRaw(server, whole.subarray(0, -30)), 422, "damaged_zip");
  assertFailure(await postRaw(server, wrongChecksum), 422, "damaged_zip", /a\.trace/);
  const bomb = zip({ "big.trace": largeTrace(300000) });
  assertFailure(await postRaw(server, bomb), 413, "unpacked_too_large");
  await assertHolds(server, []);
});

test("--max-unpacked bounds a zip's traces together, to the byte, gzipped or not", async (t) => {
  const traces = [largeTrace(300000, 1), largeTrace(300000, 2)];
  const total = traces[0].length + traces[1].length;
  const tight = await serve(t, { args: ["--max-unpacked", String(total - 1)] });
  const exact = await serve(t, { args: ["--max-unpacked", String(total)] });
  for (const pack of [(bytes) => bytes, gzipSync, (bytes) => gzipSync(gzipSync(bytes))]) {
    const bytes = zip({ "a.trace": pack(traces[0]), "b.trace": pack(traces[1]) });
    assertFailure(await postRaw(tight, bytes), 413, "unpacked_too_large");
    assert.equal((await exact.upload(bytes)).items.length, 2);
  }
  await assertHolds(tight, []);
});
