import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { program } from "../support/server.js";
import { call, smallTrace, writeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  get,
  getJson,
  idOf,
  serve,
  temporaryFolder,
  TRACES,
} from "./client.js";

const trace = smallTrace();
const path = `${TRACES}/${idOf(trace)}`;

async function serveTrace(t) {
  const server = await serve(t);
  await server.upload(trace, { fileName: "launch.trace" });
  return server;
}

test("the API and the command line give the same answers", async (t) => {
  const server = await serveTrace(t);
  const file = join(temporaryFolder(), "launch.trace");
  writeFileSync(file, trace);
  const run = (words) => execFileSync(program, [...words.split(" "), file], { encoding: "utf8" });
  const pairs = {
    methods: "top --json",
    "methods?thread=all&clock=cpu&sort=total&limit=0":
      "top --json --thread all --clock cpu --sort total --limit 0",
    "methods?from_ns=10000000&to_ns=50000000": "top --json --from 10ms --to 50ms",
    "method?method=com.example.app.Store.load": "top --json --method com.example.app.Store.load",
  };
  for (const [route, words] of Object.entries(pairs))
    assert.deepEqual(await getJson(server, `${path}/${route}`), JSON.parse(run(words)), route);
  const folded = await get(server, `${path}/export?format=folded&thread=worker`);
  assert.equal(folded.text, run("convert --format folded --thread worker"));
  const info = await getJson(server, path);
  for (const [field, value] of Object.entries(JSON.parse(run("info --json"))))
    assert.deepEqual(info[field], value, field);
});

test("flame and timeline answer for the selection", async (t) => {
  const server = await serveTrace(t);
  assert.equal((await getJson(server, `${path}/flame`)).total_ns, 200e6);
  assert.equal((await getJson(server, `${path}/flame?hide_idle=true`)).total_ns, 120e6);
  const { frames } = await getJson(server, `${path}/timeline?thread=worker&width=800`);
  assert.ok(frames.name.includes("com.example.app.Sync.hash"));
});

test("a query that makes no sense gets 400 and says why", async (t) => {
  const server = await serveTrace(t);
  const cases = {
    "methods?colck=cpu": /colck/,
    "methods?clock=moon": /moon|clock/,
    "methods?thread=nobody": /nobody/,
    "methods?format=csv": /no parameter 'format'/,
    "methods?search=%ff": /UTF-8/,
    "flame?search=(": /pattern|search/i,
    "export?format=pdf": /gecko/,
    "export?thread=nobody": /nobody/,
  };
  for (const [route, message] of Object.entries(cases))
    assertFailure(await get(server, `${path}/${route}`), 400, null, message);
});

test("replies are gzipped only for a client that takes it", async (t) => {
  const server = await serveTrace(t);
  const [styles] = /\/static\/\S+\.css/.exec((await get(server, "/")).text);
  for (const route of [path, `${path}/flame`, `${path}/export`, "/", styles]) {
    const plain = await get(server, route, { "accept-encoding": "br, gzip;q=0" });
    const packed = await get(server, route, { "accept-encoding": "deflate, GZIP;q=0.5" });
    assert.equal(plain.headers["content-encoding"], undefined, route);
    assert.equal(packed.headers["content-encoding"], "gzip", route);
    assert.match(packed.headers.vary, /Accept-Encoding/);
    assert.deepEqual(gunzipSync(packed.bytes), plain.bytes, route);
  }
});

test("exports have a type, a name and a length, and leave no file", async (t) => {
  const server = await serveTrace(t);
  const gecko = await get(server, `${path}/export?format=gecko`);
  assert.equal(gecko.json.threads.length, 2);
  assert.match(gecko.headers["content-disposition"], /^attachment; filename="launch.gecko.json"/);
  assert.equal(Number(gecko.headers["content-length"]), gecko.bytes.length);
  const svg = await get(server, `${path}/export?format=svg`);
  assert.match(svg.headers["content-type"], /^image\/svg\+xml/);
  assert.match(svg.headers["content-disposition"], /^inline/);
  assert.match(svg.headers["content-security-policy"], /default-src 'none'.*sandbox/);
  assert.doesNotMatch(svg.headers["content-security-policy"], /frame-ancestors/);
  assert.match(svg.text, /launch\.trace/);
  await assertHolds(server, [idOf(trace)]);
});

test("the original comes byte for byte, whole or in ranges", async (t) => {
  const server = await serveTrace(t);
  const original = (headers) => get(server, `${path}/export?format=original`, headers);
  const whole = await original({ "accept-encoding": "gzip" });
  assert.deepEqual(whole.bytes, trace);
  const size = trace.length;
  const ranges = { "2-5": [2, 6], "10-": [10, size], "-7": [size - 7, size], "0-99999": [0, size] };
  for (const [range, [start, end]] of Object.entries(ranges)) {
    const part = await original({ range: `bytes=${range}`, "if-range": whole.headers.etag });
    assert.equal(part.status, 206);
    assert.equal(part.headers["content-range"], `bytes ${start}-${end - 1}/${size}`);
    assert.deepEqual(part.bytes, trace.subarray(start, end));
  }
  assert.equal((await original({ range: `bytes=${size}-` })).status, 416);
  for (const range of ["bytes=5-2", "bytes=0-1,4-5", "bytes=-", "lines=1-2"])
    assert.deepEqual((await original({ range })).bytes, trace, range);
  assert.equal((await original({ range: "bytes=2-5", "if-range": '"other"' })).status, 200);
});

test("JSON replies escape the control characters in names", async (t) => {
  const server = await serve(t);
  const name = "x\u001b\u007f\u009b";
  const { id } = await server.upload(
    writeTrace({ threads: [{ name, steps: [call("app.Job.run", 1)] }] }),
  );
  const { text, json } = await get(server, `${TRACES}/${id}`);
  assert.equal(json.threads[0].name, name);
  assert.doesNotMatch(text.replaceAll("\n", ""), /\p{Cc}/u);
});
