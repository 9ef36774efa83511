// How a replica reaches its stores: settings, keys and TLS.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { failToServe, getJson, runTrace, TRACES, until } from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { bucketBehindTls, bucketRelay, byteRelay } from "./relays.js";
import {
  freePort,
  KEYS,
  minio,
  PASSWORD,
  postgres,
  startPgBouncer,
  temporaryKeys,
} from "./services.js";

test("wrong settings are named at start, without showing a password or a key", async (t) => {
  const stores = createDeployment();
  const args = stores.args();
  const withPassword = (text) => args.map((word) => word.replace(PASSWORD, text));
  const closed = await freePort();
  const cases = [
    [args.slice(0, 4), {}, 2, /go together/],
    [args.slice(2), {}, 2, /go together/],
    [withPassword("hush@hush"), {}, 2, /%40/],
    [withPassword("hush/hush"), {}, 2, /%2F/],
    [withPassword("hush%zz"), {}, 2, /%25/],
    [withPassword("hush"), {}, 1, /password authentication failed/],
    [stores.args({ databasePort: closed }), {}, 1, /database is unavailable/],
    [stores.args({ bucketPort: closed }), {}, 1, /bucket is unavailable/],
    [[...args, "--blobs", "s3://missing"], {}, 1, /404 NoSuchBucket/],
    [[...args, "--blobs", "s3://a/../b"], {}, 2, /--blobs needs/],
    [[...args, "--s3-endpoint", `http://a:hush@127.0.0.1:${minio.port}`], {}, 2, /endpoint needs/],
    [args, { AWS_SECRET_ACCESS_KEY: "" }, 2, /AWS_SECRET_ACCESS_KEY/],
    [args, { AWS_SECRET_ACCESS_KEY: "hush" }, 1, /403 SignatureDoesNotMatch/],
    [args, { AWS_SESSION_TOKEN: "hush\nX: y" }, 2, /line break/],
    [args, { AWS_SESSION_TOKEN: "hush" }, 1, /bucket answered 40/],
  ];
  for (const [words, env, expected, message] of cases) {
    const { status, stdout, stderr } = failToServe(words, { env: { ...KEYS, ...env } });
    assert.equal(status, expected, stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stdout + stderr, new RegExp(`hush|${PASSWORD}|test-key|test/secret`));
  }

  await (await stores.replica(t)).stop();
  stores.query("INSERT INTO artflame_formats VALUES (999)");
  assert.match(failToServe(args, { env: KEYS }).stderr, /newer artflame \(format 999/);
});

test("temporary keys work with their session token", async (t) => {
  const env = { ...temporaryKeys(), AWS_REGION: "eu-west-1" };
  const stores = createDeployment();
  const { id } = await (await stores.replica(t, { env })).upload(runTrace(1));
  assert.deepEqual(stores.storedIds(), [id]);
});

test("a replica lists nothing outside its prefix", async (t) => {
  const relay = await bucketRelay(t);
  const stores = [createDeployment(), createDeployment()].find(({ prefix }) => prefix);
  await stores.replica(t, { ports: { bucketPort: relay.port } });
  const prefixes = relay.seen.map((line) => new URLSearchParams(line).get("prefix"));
  assert.deepEqual(prefixes, [stores.prefix]);
});

test("both stores work over TLS, and only with a certificate that is trusted", async (t) => {
  const stores = createDeployment();
  const { certificateFile } = postgres.tls;
  const ports = { tls: `sslmode=verify-full&sslrootcert=${certificateFile}` };
  const args = ["--s3-endpoint", `https://127.0.0.1:${await bucketBehindTls(t)}`];
  const [a, b] = await stores.pair(t, { ports, args, env: { AWS_CA_BUNDLE: certificateFile } });
  const path = `${TRACES}/${(await a.upload(runTrace(1))).id}/flame`;
  assert.deepEqual(await getJson(b, path), await getJson(a, path));
  const encrypted = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
    WHERE application_name = 'artflame'`;
  assert.equal(stores.query(encrypted), "t");

  await assert.rejects(stores.replica(t, { ports, args }), /certificate.*AWS_CA_BUNDLE/);
  const unverifiable = { tls: "sslmode=verify-full&sslrootcert=missing.pem" };
  await assert.rejects(stores.replica(t, { ports: unverifiable }), /root certificate/);
});

test("the tables stay in their schema through PgBouncer, even if it ignores options", async (t) => {
  for (const setting of ["", "ignore_startup_parameters = options"]) {
    const stores = createDeployment();
    const ports = { databasePort: await startPgBouncer(setting) };
    const { id } = await (await stores.replica(t, { ports })).upload(runTrace(1));
    assert.equal(stores.query("SELECT id FROM files"), id);
  }
});

test("an idle connection to the database is probed within half a minute", async (t) => {
  const relay = await byteRelay(t, postgres.port);
  await createDeployment().replica(t, { ports: { databasePort: relay.port } });
  // Each line has the remote address, and later the kind of timer (2 is keepalive) and its ticks.
  const remote = `0100007F:${relay.port.toString(16).toUpperCase().padStart(4, "0")}`;
  const timer = new RegExp(` ${remote} 01 \\S+ 02:(\\w+)`);
  await until(() => parseInt(timer.exec(readFileSync("/proc/net/tcp", "utf8"))?.[1], 16) <= 3000);
});
