import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { nightFiles } from "../support/nights.js";
import { noRecordsTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  assertHolds,
  beginUpload,
  connect,
  files,
  get,
  getJson,
  head,
  idOf,
  metric,
  postRaw,
  runTrace,
  serve,
  temporaryFolder,
  TRACES,
  until,
} from "./client.js";

const isRefused = (server) =>
  connect(server).then(
    (client) => !client.socket.destroy(),
    (error) => error.code === "ECONNREFUSED",
  );

test("SIGTERM lets a running upload finish, and fails readiness meanwhile", async (t) => {
  const dataDir = temporaryFolder();
  const server = await serve(t, { dataDir });
  const [probe, idle] = [await connect(server), await connect(server)];
  const upload = await beginUpload(server, runTrace(1));
  const stopped = server.stop();
  await until(() => isRefused(server));
  await probe.write(head("GET", "/readyz", { Connection: "keep-alive" }));
  assert.match(await probe.closed, /^HTTP\/1.1 503.*shutting down/s);
  assert.match(await upload.finish(), /^HTTP\/1.1 201/);
  await stopped;
  assert.equal(await idle.closed, "");
  await assertHolds(await serve(t, { dataDir }), [idOf(runTrace(1))]);
});

test("a stalled request holds up a stop only until --stop-timeout or a second signal", async (t) => {
  for (const args of [
    ["--stop-timeout", "200ms"],
    ["--stop-timeout", "1h", "--timeout", "1h"],
  ]) {
    const server = await serve(t, { args, dataDir: temporaryFolder() });
    const upload = await beginUpload(server, runTrace(1));
    const stopped = server.stop();
    await until(() => server.log().includes("Signal again"));
    if (args.includes("1h")) process.kill(server.pid, "SIGINT");
    await stopped;
    assert.equal(await upload.closed, "");
    assert.deepEqual(files(server, "scratch"), []);
  }
});

test("readiness fails without the data directory, while health does not", async (t) => {
  const server = await serve(t);
  assert.equal((await get(server, "/readyz")).status, 200);
  rmSync(server.dataDir, { recursive: true });
  assertFailure(await get(server, "/readyz"), 503, null, /data directory/);
  assert.equal((await get(server, "/healthz")).status, 200);
});

test("each request is one line of the log, which a client cannot forge", async (t) => {
  const server = await serve(t);
  const stored = await postRaw(server, runTrace(1));
  await get(server, '/api/"%0Astatus\x9b?q=private');
  await server.stop();
  const lines = server.log().trimEnd().split("\n");
  const requests = lines.filter((line) => line.includes(" client="));
  assert.equal(requests.length, 2);
  assert.ok(lines.every((line) => /^time=\d{4}-\S+Z /.test(line)));
  const sizes = `received=${runTrace(1).length} sent=${stored.bytes.length}`;
  const upload = `client=127.0.0.1 method=POST path="${TRACES}" status=201 ${sizes} ms=`;
  assert.ok(server.log().includes(upload), server.log());
  assert.match(server.log(), /path="\/api\/'%0Astatus\?+" status=404 .* error=not_found\n/);

  const quiet = await serve(t, { args: ["--quiet"] });
  await get(quiet, "/");
  await quiet.stop();
  assert.doesNotMatch(quiet.log(), /client=/);
});

test("metrics count requests by route, never by id", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  for (const name of [id, "latest", "missing"]) await get(server, `${TRACES}/${name}/flame`);
  const route = 'method="GET",route="/api/v1/traces/{id}/flame"';
  await until(async () => (await metric(server, `request_duration_seconds_count{${route}}`)) === 3);
  assert.equal(await metric(server, `requests_total{${route},status="200"}`), 2);
  assert.equal(await metric(server, `request_duration_seconds_bucket{${route},le="+Inf"}`), 3);
  assert.equal(await metric(server, "traces"), 1);
  assert.equal(await metric(server, "stored_bytes"), runTrace(1).length);
  const { text } = await get(server, "/metrics");
  assert.ok(!text.includes(id));
  for (const line of text.trimEnd().split("\n"))
    assert.match(line, /^(# (HELP|TYPE) artflame_\w+ .+|artflame_\w+(\{.+"\})? [\d.]+)$/);
});

test("the OpenAPI document has exactly the routes of the table", async (t) => {
  const server = await serve(t);
  const { paths } = await getJson(server, "/api/v1/openapi.json");
  const documented = Object.entries(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  // The metrics have a series for each row of the table, used or not.
  const series = (await get(server, "/metrics")).text.matchAll(
    /_count\{method="(.+)",route="(\/.*)"/g,
  );
  const served = [...series].map(([, method, route]) => `${method} ${route}`);
  assert.deepEqual(documented.sort(), served.sort());
});

test("the OpenAPI document's references and fields are real", async (t) => {
  const server = await serve(t);
  const document = await getJson(server, "/api/v1/openapi.json");
  const resolve = (item) =>
    item.$ref
      ?.split("/")
      .slice(1)
      .reduce((at, key) => at[key], document) ?? item;
  for (const [, $ref] of JSON.stringify(document).matchAll(/"\$ref":"(.+?)"/g))
    assert.equal(resolve({ $ref }).$ref, undefined, $ref);

  const stored = await server.upload(runTrace(1));
  const { schemas } = document.components;
  const fields = ({ allOf = [], properties }) => [
    ...new Set([...allOf.map(resolve).flatMap(fields), ...Object.keys(properties)]),
  ];
  const { bytes } = await get(server, `${TRACES}/${stored.id}/export?format=original`);
  const labels = { benchmark: "start", build: "1" };
  // Between them, these replies have every optional field.
  const replies = [
    await server.upload(bytes),
    await server.upload(runTrace(2), { labels }),
    await server.upload(noRecordsTrace(), { labels }),
    ...(await server.upload(zip(nightFiles(1)))).items.filter(({ kind }) => kind === "trace"),
  ];
  const keysOf = (objects) => [...new Set(objects.flatMap(Object.keys))].sort();
  assert.deepEqual(fields(schemas.Trace).sort(), keysOf(replies));
  // This field shows only until the background has read a trace again.
  const outdated = { is_summary_outdated: true };
  const { traces } = await getJson(server, TRACES);
  assert.deepEqual(fields(schemas.ListedTrace).sort(), keysOf([...traces, outdated]));
});
