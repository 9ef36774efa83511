import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { largeTrace, smallTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  beginUpload,
  connect,
  files,
  form,
  FORM_TYPE,
  get,
  getJson,
  head,
  idOf,
  metric,
  postForm,
  postRaw,
  send,
  serve,
  temporaryFolder,
  TRACES,
  until,
} from "./client.js";

const trace = smallTrace();

test("curl -F stores a trace and answers with its info and link", async (t) => {
  const server = await serve(t);
  const path = join(temporaryFolder(), "launch.trace");
  writeFileSync(path, trace);
  const words = ["-sS", "--noproxy", "*", "-F", `trace=@${path}`, server.url];
  const reply = JSON.parse((await promisify(execFile)("curl", words)).stdout);
  assert.equal(reply.id, idOf(trace));
  assert.equal(reply.url, `${server.url}/t/${reply.id}`);
  assert.equal(reply.kind, "trace");
  assert.equal(reply.title, "launch.trace");
  assert.equal(reply.size_bytes, trace.length);
  assert.equal(reply.duration_ns, 200e6);
  assert.deepEqual([reply.labels, reply.app, reply.pinned], [{}, null, false]);
  assert.ok(Math.abs(Date.parse(reply.uploaded_at) - Date.now()) < 60000);
  const { findings, finding_notes, ...info } = reply;
  assert.ok(findings.length && finding_notes.length);
  assert.deepEqual(await getJson(server, `${TRACES}/${reply.id}`), info);
  assert.equal(await metric(server, "rebuilt_indexes_total"), 0);
});

test("fields may stand before or after the file, which may be called trace_file", async (t) => {
  const server = await serve(t);
  const body = form(
    ["title", "Kälte 冷 start"],
    ["label", "branch=main"],
    ["trace_file", trace, "C:\\runs\\cold.trace"],
    ["label", "query=a=b"],
    ["label", ""],
    ["app", "okhttp3"],
  );
  const reply = await postForm(server, body);
  assert.equal(reply.status, 201);
  assert.equal(reply.headers.location, `${TRACES}/${idOf(trace)}`);
  assert.equal(reply.json.title, "Kälte 冷 start");
  assert.equal(reply.json.file_name, "cold.trace");
  assert.deepEqual(reply.json.labels, { branch: "main", query: "a=b" });
  assert.deepEqual(reply.json.app_packages, ["okhttp3"]);
});

test("a raw body is the file, whatever its type, and takes fields from the URL", async (t) => {
  const server = await serve(t);
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const path = `${TRACES}?title=Raw+one&label=a%3Db`;
  const named = await send(server, "POST", path, { body: trace, headers });
  assert.deepEqual([named.json.title, named.json.labels], ["Raw one", { a: "b" }]);

  const packed = gzipSync(trace);
  const chunked = await postRaw(server, packed, { "transfer-encoding": "chunked" });
  assert.equal(chunked.json.title, idOf(packed).slice(0, 8));
  assert.equal(chunked.json.records, named.json.records);
  const original = await get(server, `${TRACES}/${idOf(packed)}/export?format=original`);
  assert.deepEqual(original.bytes, packed);
});

test("the example is stored once, and says that it is synthetic", async (t) => {
  const server = await serve(t);
  const first = await send(server, "POST", "/api/v1/example");
  assert.equal(first.status, 201);
  assert.match(first.json.title, /synthetic/);
  assert.deepEqual(first.json.labels, { synthetic: "true" });
  assert.ok(first.json.threads.length > 1);
  assert.equal((await send(server, "POST", "/api/v1/example")).status, 200);
});

test("files that are not traces are refused by cause and leave nothing behind", async (t) => {
  const server = await serve(t);
  assertFailure(
    await postRaw(server, "<!doctype html><p>Sign in</p>"),
    415,
    null,
    /HTML|web page/i,
  );
  assertFailure(await postRaw(server, trace.subarray(0, 60)), 422);
  assertFailure(await postRaw(server, ""), 400, "empty_upload");
  assertFailure(await postForm(server, form(["trace", "launch.trace"])), 415, null, /put @/);
  // This one is refused while most of it is still on its way.
  const noise = Buffer.alloc(20e6, "not a trace ");
  assertFailure(await postForm(server, form(["trace", noise, "big.bin"])), 415);
  await assertHolds(server, []);
});

test("a trace that is cut off opens with a warning", async (t) => {
  const server = await serve(t);
  const reply = await server.upload(trace.subarray(0, -20));
  assert.equal(reply.truncated, true);
  assert.ok(reply.warnings.length > 0);
});

test("malformed forms get 400 and store nothing", async (t) => {
  const server = await serve(t);
  const good = form(["trace", trace, "a.trace"]);
  const edited = (from, to) => Buffer.from(good.toString("latin1").replace(from, to), "latin1");
  const cases = [
    ["no closing boundary", good.subarray(0, -12), "bad_form"],
    ["an empty body", "", "no_file"],
    ["no boundary in the body", trace, "no_file"],
    ["a part without a name", edited(' name="trace";', ""), "bad_form"],
    ["an empty file input", form(["trace", "", ""]), "empty_upload"],
    ["only a title", form(["title", "x"]), "no_file"],
    ["another name", form(["file", Buffer.alloc(5000, "x"), "a.trace"]), "unknown_field"],
    ["two files", form(["trace", trace, "a"], ["trace", trace, "b"]), "several_files"],
    ["a label without a value", form(["trace", trace], ["label", "main"]), "bad_field"],
    ["a label without a key", form(["label", "=main"], ["trace", trace]), "bad_field"],
    ["a title in Latin-1", form(["trace", trace], ["title", Buffer.of(0x4b, 0xe4)]), "bad_field"],
    ["a title with a NUL", form(["trace", trace], ["title", "a\0b"]), "bad_field"],
    ["a title of two lines", form(["trace", trace], ["title", "a\r\nb"]), "bad_field"],
  ];
  for (const [name, body, code] of cases)
    await t.test(name, async () => assertFailure(await postForm(server, body), 400, code));
  for (const type of ["multipart/form-data", "multipart/mixed; boundary=fence"]) {
    const reply = await postForm(server, good, { "content-type": type });
    assertFailure(reply, 400, "bad_form", /Content-Type/);
  }
  await assertHolds(server, []);
});

test("a form arrives intact however it is split", async (t) => {
  const server = await serve(t);
  const bytes = smallTrace({ properties: { near: "--fenc\r\nx=--fence-" } });
  const body = form(["label", "a=1"], ["trace", bytes, "a.trace"], ["label", "b=2"]);
  const headersEnd = body.indexOf(bytes);
  const cuts = [body.indexOf("a=1"), body.indexOf("a=1") + 1, headersEnd - 2, headersEnd];
  cuts.push(headersEnd + 1, body.indexOf("--fenc\r") + 4, headersEnd + bytes.length + 5);
  cuts.push(body.indexOf("b=2"), body.length - 3, body.length);
  const client = await connect(server);
  await client.write(
    head("POST", TRACES, { "Content-Type": FORM_TYPE, "Content-Length": body.length }),
  );
  for (const [i, cut] of cuts.entries()) {
    await sleep(20);
    await client.write(body.subarray(cuts[i - 1] ?? 0, cut));
  }
  assert.match(await client.closed, /^HTTP\/1.1 201/);
  assert.deepEqual((await getJson(server, `${TRACES}/${idOf(bytes)}`)).labels, { a: "1", b: "2" });
});

test("a file's name is repaired, and stays text in the download's header", async (t) => {
  const server = await serve(t);
  const body = form(["trace", trace, "caf# é;x.trace"]);
  body[body.indexOf("#")] = 0xe9;
  assert.equal((await postForm(server, body)).json.file_name, "caf\ufffd é;x.trace");
  const { headers } = await get(server, `${TRACES}/latest/export?format=gecko`);
  assert.equal(
    headers["content-disposition"],
    `attachment; filename="caf_______x.gecko.json"; ` +
      `filename*=UTF-8''caf%EF%BF%BD%20%C3%A9%3Bx.gecko.json`,
  );
});

test("an upload whose client goes away is cleaned up and gives back its turn", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1"] });
  const upload = await beginUpload(server, largeTrace(1e6));
  upload.socket.destroy();
  await until(() => files(server, "scratch").length === 0);
  await assertHolds(server, [(await server.upload(trace)).id]);
  await until(() => /status=499 .*cut_off=true/.test(server.log()));
});
