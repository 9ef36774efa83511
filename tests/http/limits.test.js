import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { call, largeTrace, smallTrace, writeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  connect,
  failToServe,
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
  TRACES,
  until,
} from "./client.js";
import { ask, beginEndlessUpload, ENDLESS_OPTIONS, endlessExport, endlessTrace, untilMetric } from "./endless.js";

const trace = smallTrace();
const chunked = { "transfer-encoding": "chunked" };

test("--max-upload counts the file, to the byte", async (t) => {
  const server = await serve(t, { args: ["--max-upload", String(trace.length)] });
  const longer = Buffer.concat([trace, Buffer.of(0)]);
  assertFailure(await postRaw(server, longer), 413, "upload_too_large", /--max-upload/);
  assertFailure(await postRaw(server, longer, chunked), 413, "upload_too_large");
  assertFailure(await postForm(server, form(["trace", longer])), 413, "upload_too_large");
  await assertHolds(server, []);
  assert.equal((await postForm(server, form(["trace", trace], ["title", "x"]))).status, 201);
  assert.ok((await get(server, "/")).text.includes(`"${trace.length}"`));
});

test("--max-upload counts a file and its mapping together", async (t) => {
  const server = await serve(t, { args: ["--max-upload", String(trace.length)] });
  const body = form(["trace", trace], ["mapping", "a.B -> c.d:\n", "mapping.txt"]);
  assertFailure(await postForm(server, body, chunked), 413, "upload_too_large", /mapping separately/);
});

test("a known length that is too large gets 413 before the body", async (t) => {
  const server = await serve(t, { env: { ARTFLAME_MAX_UPLOAD: "1M" } });
  for (const expect of [{ Expect: "100-continue" }, {}]) {
    const client = await connect(server);
    await client.write(head("POST", TRACES, { "Content-Length": 2e6, ...expect }));
    assert.match(await client.closed, /^HTTP\/1.1 413.*limit of 1 MiB/s);
  }
});

test("a client that sends everything before it reads still gets its 413", async (t) => {
  const server = await serve(t, { args: ["--max-upload", "1M"] });
  const large = largeTrace(30e6);
  const client = await connect(server);
  client.socket.pause();
  await client.write(head("POST", TRACES, { "Content-Length": large.length }));
  assert.ifError(await client.write(large));
  client.socket.resume();
  assert.match(await client.closed, /^HTTP\/1.1 413/);
  for (let i = 0; i < 5; i++) await assert.rejects(server.upload(large), /413/);
  assertFailure(await postRaw(server, large, chunked), 413, "upload_too_large");
  await assertHolds(server, []);
});

test("a refused body that never ends is cut off", async (t) => {
  const server = await serve(t, { args: ["--max-upload", "1K", "--timeout", "500ms"] });
  const client = await connect(server);
  await client.write(head("POST", TRACES, { "Transfer-Encoding": "chunked" }));
  const piece = `1000\r\n${"x".repeat(4096)}\r\n`;
  await until(async () => (await client.write(piece), client.socket.destroyed));
  await assertHolds(server, []);
});

test("each limit on a trace's content can be set", async (t) => {
  const limits = [
    ["--max-unpacked", "1K", gzipSync(largeTrace(1e5))],
    ["--max-names", "100", trace],
    ["--max-threads", "1", trace],
    ["--max-methods", "5", trace],
    ["--max-depth", "3", trace],
    ["--max-call-paths", "5", trace],
  ];
  for (const [option, value, bytes] of limits) {
    await t.test(option, async (t) => {
      const server = await serve(t, { args: [option, value] });
      assertFailure(await postRaw(server, bytes), 413);
      await assertHolds(server, []);
    });
  }
});

test("fields, labels and request bodies have limits", async (t) => {
  const args = ["--max-field", "20", "--max-labels", "2", "--max-request", "1K"];
  const server = await serve(t, { args });
  const upload = (...parts) => postForm(server, form(["trace", trace], ...parts));
  const labels = (...keys) => keys.map((key) => ["label", `${key}=1`]);
  assertFailure(await upload(["title", "x".repeat(21)]), 413, "field_too_large", /operator to raise --max-field/);
  assertFailure(await upload(...labels("a", "b", "c")), 413, "too_many_labels", /operator to raise --max-labels/);
  for (const count of [30, 9000])
    assertFailure(await upload(...labels(..."a".repeat(count))), 413, "request_too_large");
  await assertHolds(server, []);

  assert.equal((await upload(["title", "x".repeat(20)], ...labels("a", "b"))).status, 201);
  assertFailure(await upload(["title", "New"], ...labels("c")), 413, "too_many_labels");
  const patch = (json, headers) => send(server, "PATCH", `${TRACES}/latest`, { json, headers });
  assertFailure(await patch({ title: "x".repeat(21) }), 413, "field_too_large");
  assertFailure(await patch({ title: "x".repeat(2000) }), 413, "request_too_large");
  assertFailure(await patch({ title: "x".repeat(2000) }, chunked), 413, "request_too_large");
  for (const [length, status] of [
    [19, 413],
    [18, 200],
  ]) {
    const value = "x".repeat(length);
    assert.equal((await upload(["label", `a=${value}`])).status, status);
    assert.equal((await patch({ labels: { a: value } })).status, status);
  }
  const { json } = await patch({ labels: { c: "1", a: null } });
  assert.deepEqual([json.title, json.labels], ["x".repeat(20), { b: "1", c: "1" }]);
  await assertHolds(server, [idOf(trace)]);
});

test("an export past --max-export is a 413, not a cut-off 200", async (t) => {
  const server = await serve(t, { args: ["--max-export", "1K"] });
  await server.upload(trace);
  for (const route of ["export?format=gecko", "export?format=svg", "methods?limit=0&thread=all"])
    assertFailure(await get(server, `${TRACES}/latest/${route}`), 413, "export_too_large");
  for (const route of ["export?format=original", "export?format=folded&thread=worker", "flame"])
    assert.equal((await get(server, `${TRACES}/latest/${route}`)).status, 200);
});

test("a search pattern has a bounded cost", async (t) => {
  const steps = [call(`${"a".repeat(14)}.b`, 10)];
  const bytes = writeTrace({ threads: [{ name: "main", steps }] });
  const search = `search=${encodeURIComponent("^(a|aa)+$")}`;
  const generous = await serve(t);
  const strict = await serve(t, { args: ["--max-search-steps", "20"] });
  for (const server of [generous, strict]) await server.upload(bytes);
  await getJson(generous, `${TRACES}/latest/methods?${search}`);
  assertFailure(await get(strict, `${TRACES}/latest/methods?${search}`), 400, null, /pattern/i);
});

test("uploads beyond --max-ingests get 503, while viewing goes on", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1", "--max-wait", "100ms"] });
  await server.upload(trace);
  const long = await beginEndlessUpload(server);
  const busy = await postRaw(server, runTrace(2));
  assertFailure(busy, 503, "busy");
  assert.ok(Number(busy.headers["retry-after"]) > 0);
  assertFailure(await send(server, "POST", "/api/v1/mappings", { body: "a.B -> c.d:\n" }), 503);
  assert.equal((await get(server, `${TRACES}/latest/flame`)).status, 200);
  long.socket.destroy();
  await untilMetric(server, "running_ingests", 0);
  assert.equal((await postRaw(server, runTrace(2))).status, 201);
});

test("within --max-wait, uploads and queries wait their turn", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1", "--max-queries", "1"] });
  const runs = Array.from({ length: 12 }, async (_, run) => {
    const { id } = await server.upload(runTrace(run));
    assert.equal((await getJson(server, `${TRACES}/${id}/flame`)).total_ns, 200e6);
    return id;
  });
  await assertHolds(server, await Promise.all(runs));
});

// Far more than the sockets' buffers hold, so that a client which does not read stalls it.
const LARGE_EXPORT = `${TRACES}/latest/export?format=gecko&interval=1us`;
const longTrace = writeTrace({ threads: [{ name: "main", steps: [call("a.B.c", 1500000)] }] });

test("exports beyond --max-exports get 503 until the first has been written", async (t) => {
  const args = ["--max-exports", "1", "--max-wait", "0", ...ENDLESS_OPTIONS];
  const server = await serve(t, { args });
  await server.upload(endlessTrace());
  const long = await ask(server, endlessExport("latest"));
  await untilMetric(server, "running_exports", 1);
  const folded = () => get(server, `${TRACES}/latest/export?format=folded`);
  assertFailure(await folded(), 503, "busy");
  assert.equal((await get(server, `${TRACES}/latest/export?format=svg`)).status, 200);
  long.socket.destroy();
  await until(async () => (await folded()).status === 200);
});

test("slow clients are dropped, and a steady one is not", { concurrency: true }, async (t) => {
  const server = await serve(t, { args: ["--timeout", "1s", "--min-rate", "1K"] });
  async function drip(start, piece) {
    const client = await connect(server);
    await client.write(start);
    await until(async () => {
      await sleep(100);
      await client.write(piece);
      return client.socket.destroyed;
    });
    assert.equal(client.received(), "");
  }
  await Promise.all([
    t.test("silence", async () => assert.equal(await (await connect(server)).closed, "")),
    t.test("dripping headers", () => drip("GET / HTTP/1.1\r\nX-Slow: ", "x")),
    t.test("a dripping body", () => drip(head("POST", "/", { "Content-Length": 9999 }), "*")),
    t.test("a steady upload that takes longer than the timeout", async () => {
      const bytes = largeTrace(50000);
      const client = await connect(server);
      await client.write(head("POST", "/", { "Content-Length": bytes.length }));
      for (let at = 0; at < bytes.length; at += bytes.length >> 4) {
        await sleep(100);
        await client.write(bytes.subarray(at, at + (bytes.length >> 4)));
      }
      assert.match(await client.closed, /^HTTP\/1.1 201/);
    }),
  ]);
  await until(() => files(server, "scratch").length === 0);
});

test("a client that reads an export too slowly is cut off", async (t) => {
  const server = await serve(t, { args: ["--timeout", "500ms", "--min-rate", "1G"] });
  await server.upload(longTrace);
  const slow = await connect(server);
  slow.socket.pause();
  await slow.write(head("GET", LARGE_EXPORT));
  await until(() => (slow.socket.read(1), /export" status=200 .*cut_off=true/.test(server.log())));
  slow.socket.destroy();
  await untilMetric(server, "scratch_bytes", 0);
});

test("connections beyond --max-connections are not served until one closes", async (t) => {
  const server = await serve(t, { args: ["--max-connections", "2"] });
  const held = [await connect(server), await connect(server)];
  for (const client of held) {
    await client.write(head("GET", "/healthz", { Connection: "keep-alive" }));
    await until(() => client.received().includes("ok"));
  }
  const extra = await connect(server);
  await extra.write(head("GET", "/healthz"));
  await Promise.race([extra.closed, sleep(300)]);
  assert.equal(extra.received(), "");
  for (const client of [extra, ...held]) client.socket.destroy();
  await until(async () => (await get(server, "/healthz").catch(() => ({}))).status === 200);
});

test("a malformed option is a usage error that names it", () => {
  const options = [
    ["--max-upload", "lots"],
    ["--max-ingests", "0"],
    ["--max-depth", "4294967297"],
    ["--timeout", "30"],
    ["--max-storage", "200"],
    ["--listen", "127.0.0.1:65536"],
    ["--public-url", "traces.invalid"],
    ["--public-url", "https://traces.invalid/a?b"],
    ["--cors-origin", "https://a.invalid/path"],
    ["--frame-ancestor", "https://a.invalid;script-src"],
  ];
  for (const [option, value] of options) {
    const { status, stderr } = failToServe([option, value]);
    assert.equal(status, 2, `${option} ${value}`);
    assert.ok(stderr.startsWith(`artflame: ${option} `), stderr);
  }
});
