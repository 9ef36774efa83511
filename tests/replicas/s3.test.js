// What S3's documentation allows a service to do, played by a relay in front of MinIO.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  connect,
  failToServe,
  get,
  head,
  idOf,
  postRaw,
  runTrace,
  temporaryFolder,
  TRACES,
  until,
} from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { bucketRelay, signal } from "./relays.js";
import { KEYS, minio, temporaryKeys } from "./services.js";

const large = largeTrace(33 << 20);
const refusal = (status, code) => ({ status, body: `<Error><Code>${code}</Code></Error>` });
const completes = ({ method, url }) => method === "POST" && url.includes("uploadId=");

async function relayed(t, options) {
  const stores = createDeployment();
  const relay = await bucketRelay(t);
  const server = await stores.replica(t, { ports: { bucketPort: relay.port }, ...options });
  return { stores, relay, server };
}

test("a completion may send only spaces for longer than the time-out", async (t) => {
  const { stores, relay, server } = await relayed(t, { args: ["--store-timeout", "3s"] });
  relay.handle = async (request, forward, response) => {
    if (!completes(request)) return forward();
    response.write(" \n".repeat(5000));
    for (const pauseMs of [5000, 4000]) await sleep(pauseMs).then(() => response.write(" "));
    response.end((await forward()).body);
  };
  assert.equal((await postRaw(server, large)).status, 201);
  assert.deepEqual(stores.storedIds(), [idOf(large)]);
  assert.ok(!relay.seen.some((line) => line.startsWith("HEAD")), "the reply was understood");
});

test("when a completion's reply is lost, the upload counts only if the object is there", async (t) => {
  const { stores, relay, server } = await relayed(t);
  relay.handle = (request, forward) =>
    completes(request) ? refusal(404, "NoSuchUpload") : forward();
  assertFailure(await postRaw(server, large), 503, "store_unavailable", /NoSuchUpload/);

  let attempts = 0;
  relay.handle = async (request, forward, response) => {
    if (!completes(request)) return forward();
    if (attempts++) return refusal(404, "NoSuchUpload");
    await forward();
    response.write(" ", () => response.destroy());
  };
  assert.equal((await postRaw(server, large)).status, 201);
  assert.deepEqual([attempts, stores.storedIds()], [2, [idOf(large)]]);
});

test("every PUT has the checksum that Object Lock needs", async (t) => {
  const { relay, server } = await relayed(t);
  relay.handle = ({ method, headers, body }, forward) =>
    method !== "PUT" || headers["content-md5"] === createHash("md5").update(body).digest("base64")
      ? forward()
      : refusal(400, "InvalidRequest");
  for (const bytes of [runTrace(1), large]) assert.equal((await postRaw(server, bytes)).status, 201);
});

test("SlowDown is tried six times", async (t) => {
  const { relay, server } = await relayed(t);
  for (const [refusals, status] of [
    [5, 201],
    [6, 503],
  ]) {
    let attempts = 0;
    relay.handle = (request, forward) =>
      request.method === "PUT" && ++attempts <= refusals ? refusal(503, "SlowDown") : forward();
    assert.deepEqual([(await postRaw(server, runTrace(refusals))).status, attempts], [status, 6]);
  }
});

test("a transfer stops when its client has gone, and its parts are aborted", async (t) => {
  const { relay, server } = await relayed(t, { args: ["--store-timeout", "1h"] });
  relay.handle = ({ method }, forward) => (method === "PUT" ? signal() : forward());
  const client = await connect(server);
  await client.write(head("POST", TRACES, { "Content-Length": large.length }));
  await client.write(large);
  await until(() => relay.seen.at(-1).startsWith("PUT"));
  client.socket.resetAndDestroy();
  await until(() => relay.seen.some((line) => /^DELETE.*uploadId=/.test(line)));
  assert.equal((await get(server, "/readyz")).status, 200);
});

test("a refusal names its cause", async (t) => {
  const { relay, server } = await relayed(t);
  const elsewhere = { "x-amz-bucket-region": "eu-west-1", location: `${minio.url}/elsewhere` };
  for (const [reply, advice] of [
    [refusal(400, "ExpiredToken"), /keys have expired/],
    [refusal(403, "RequestTimeTooSkewed"), /clock/],
    [{ ...refusal(307, "TemporaryRedirect"), headers: elsewhere }, /redirects.*is eu-west-1/],
    [refusal(400, "AuthorizationHeaderMalformed"), /AWS_REGION/],
    [refusal(400, "Unheard"), /400 Unheard\.$/],
  ]) {
    relay.handle = () => reply;
    assertFailure(await postRaw(server, runTrace(1)), 503, "store_unavailable", advice);
  }
});

test("an endpoint that names the bucket is refused as such", () => {
  const stores = createDeployment();
  // libcurl takes any name under localhost for loopback, without asking a name server.
  const endpoint = `http://${stores.name}.localhost:${minio.port}`;
  const { stderr } = failToServe([...stores.args(), "--s3-endpoint", endpoint], { env: KEYS });
  assert.match(stderr, /--s3-endpoint seems to name the bucket/);
});

test("keys in a file are renewed without a restart, and outlast its rewriting", async (t) => {
  const path = join(temporaryFolder(), "credentials");
  const section = (keys) => Object.entries(keys).map(([name, value]) => `${name} = ${value} \r\n`);
  const save = (keys) =>
    writeFileSync(path, `\ufeff[ ci ]\r\n${section(keys).join("")}[default]\naws_access_key_id=x`);
  const [first, second] = [temporaryKeys(), temporaryKeys()];
  save(first);
  const env = { AWS_SHARED_CREDENTIALS_FILE: path, AWS_PROFILE: "ci" };
  for (const name of Object.keys(KEYS)) env[name] = "";
  const { stores, relay, server } = await relayed(t, { env });
  await server.upload(runTrace(1));
  const expire = (keys) =>
    (relay.handle = ({ headers }, forward) =>
      headers["x-amz-security-token"] === keys.AWS_SESSION_TOKEN
        ? refusal(400, "ExpiredToken")
        : forward());

  expire(first);
  assertFailure(await postRaw(server, runTrace(2)), 503, "store_unavailable", /expired/);
  save(second);
  await server.upload(runTrace(2));
  writeFileSync(path, "");
  await server.upload(runTrace(3));
  expire(second);
  const advice = /section \[ci\] of \S+ needs aws_access_key_id/;
  assertFailure(await postRaw(server, runTrace(4)), 503, "store_unavailable", advice);
  assert.match(failToServe(stores.args(), { env }).stderr, advice);
});

test("a libcurl that signs wrongly is refused at start", () => {
  const library = join(temporaryFolder(), "old-curl.so");
  const input = `#include <curl/curl.h>
    static curl_version_info_data old = {.version = "7.81.0", .version_num = 0x075100};
    curl_version_info_data *curl_version_info(CURLversion age) { return &old; }`;
  execFileSync("cc", ["-shared", "-fPIC", "-o", library, "-x", "c", "-"], { input });
  const ASAN_OPTIONS = `${process.env.ASAN_OPTIONS ?? ""}:verify_asan_link_order=0`;
  const env = { ...KEYS, LD_PRELOAD: library, ASAN_OPTIONS };
  assert.match(failToServe(createDeployment().args(), { env }).stderr, /7\.81\.0.*7\.88 or later/);
});
