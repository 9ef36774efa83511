// Who waits for whom on a busy server. Endless work holds the slots, so nothing here is timed.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import { getPriority } from "node:os";
import { test } from "node:test";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { call, largeTrace, writeTrace } from "../support/traces.js";
import {
  assertFailure,
  assertHolds,
  bearer,
  beginUpload,
  connect,
  form,
  get,
  getJson,
  head,
  idOf,
  metric,
  postForm,
  postRaw,
  READ_TOKEN,
  runTrace,
  send,
  serve,
  serveWithTokens,
  TRACES,
  until,
} from "./client.js";
import {
  ask,
  beginEndlessUpload,
  ENDLESS_OPTIONS,
  endlessExport,
  endlessQuery,
  endlessTrace,
  untilMetric,
} from "./endless.js";

const COMPARE = "/api/v1/compare";
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));
const leave = (...clients) => clients.flat().forEach((client) => client.socket.destroy());

/** A server that has the endless trace and a small one, and never tires of waiting. */
async function serveEndless(t, ...args) {
  const patience = ["--max-wait", "1h", "--timeout", "1h"];
  const server = await serve(t, { args: [...ENDLESS_OPTIONS, ...patience, ...args] });
  const { id: endless } = await server.upload(endlessTrace());
  const { id: small } = await server.upload(runTrace(1));
  return { server, endless, small };
}

/** How much nicer than this process each running thread of the server is. */
function runningNiceness({ pid }) {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    try {
      const fields = readFileSync(`/proc/${pid}/task/${thread}/stat`, "utf8").split(") ")[1].split(" ");
      return fields[0] === "R" ? [Number(fields[16]) - getPriority()] : [];
    } catch {
      return []; // It has ended.
    }
  });
}

// Its export is far more than the sockets' buffers hold, so a client that does not read stalls it.
const longTrace = writeTrace({ threads: [{ name: "main", steps: [call("a.B.c", 1000000)] }] });
async function beginSlowDownload(server, id, toNs) {
  const client = await connect(server);
  client.socket.once("data", () => client.socket.pause());
  await client.write(head("GET", `${endlessExport(id)}&to_ns=${toNs}`));
  await until(() => client.received());
  assert.match(client.received(), /^HTTP\/1.1 200/);
  return client;
}

test("slow uploads and slow downloads hold no slot, and finish intact", async (t) => {
  const args = ["--max-ingests", "1", "--max-exports", "1", "--max-wait", "1h", "--timeout", "1h"];
  const server = await serve(t, { args });
  const { id } = await server.upload(longTrace);
  const silent = await times(4, () => connect(server));
  for (const client of silent) await client.write(head("POST", TRACES, { "Content-Length": 1e6 }));
  const traces = Array.from({ length: 8 }, (_, n) => largeTrace(2e6, n + 1));
  const [uploads, downloads] = [[], []];
  for (const [n, bytes] of traces.entries()) {
    uploads.push(await beginUpload(server, bytes));
    downloads.push(await beginSlowDownload(server, id, 1e9 - n));
  }
  await untilMetric(server, "running_ingests", 0);
  assert.equal(await metric(server, "running_exports"), 0);
  assert.equal((await postRaw(server, runTrace(1))).status, 201);
  assert.equal((await get(server, `${TRACES}/${id}/export?format=folded`)).status, 200);

  for (const upload of uploads) assert.match(await upload.finish(), /^HTTP\/1.1 201/);
  const atOnce = await serve(t);
  await atOnce.upload(traces[0]);
  const range = `${TRACES}/${idOf(traces[0])}/methods?thread=all&from_ns=1000000`;
  assert.deepEqual(await getJson(server, range), await getJson(atOnce, range));
  assert.equal(await metric(server, "rebuilt_indexes_total"), 0);
  leave(silent, downloads);
  await untilMetric(server, "scratch_bytes", 0);
});

test("a file and its mapping get by with one slot, in either order", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1"] });
  for (const run of [0, 1]) {
    const parts = [["trace", shrunkTrace({ properties: { run } })], ["mapping", MAPPING, "m.txt"]];
    const reply = await postForm(server, form(...(run ? parts.reverse() : parts)));
    assert.equal(reply.json.mapping_result.resolved, 3);
  }
});

test("--max-scratch bounds what slow clients hold", async (t) => {
  const server = await serve(t, { args: ["--max-scratch", "3M"] });
  const chunked = { "transfer-encoding": "chunked" };
  const { id } = await server.upload(longTrace);
  assertFailure(await postRaw(server, largeTrace(4e6)), 413, "scratch_too_small", /--max-scratch/);
  assertFailure(await get(server, endlessExport(id)), 413, "scratch_too_small");

  const slow = await beginUpload(server, largeTrace(3e6));
  await until(async () => (await metric(server, "scratch_bytes")) >= 1.5e6);
  const other = largeTrace(2e6, 2);
  for (const headers of [{}, chunked])
    assertFailure(await postRaw(server, other, headers), 503, "busy", /scratch space/);
  assert.match(await slow.finish(), /^HTTP\/1.1 201/);
  assert.equal((await postRaw(server, other)).status, 201);
  assert.equal(await metric(server, "scratch_bytes"), 0);
});

test("work stops when its client has gone", async (t) => {
  const { server, endless, small } = await serveEndless(t);
  const kinds = {
    running_queries: () => ask(server, endlessQuery(endless)),
    running_exports: () => ask(server, endlessExport(endless)),
    running_ingests: () => beginEndlessUpload(server),
  };
  for (const [gauge, begin] of Object.entries(kinds)) {
    const client = await begin();
    await untilMetric(server, gauge, 1);
    leave(client);
    await untilMetric(server, gauge, 0);
  }
  await until(() => server.log().match(/status=499 .*error=cancelled/g)?.length === 3);
  await assertHolds(server, [endless, small]);
});

test("a stop that will not wait cancels the running work", async (t) => {
  for (const timeout of ["0", "1h"]) {
    const { server, endless } = await serveEndless(t, "--stop-timeout", timeout);
    const paths = [endlessQuery(endless), endlessExport(endless)];
    const clients = await Promise.all([...paths, ...paths].map((path) => ask(server, path)));
    clients.push(await beginEndlessUpload(server));
    await untilMetric(server, "joined_jobs_total", 2);
    const stopped = server.stop();
    await until(() => server.log().includes("Signal again"));
    if (timeout === "1h") process.kill(server.pid, "SIGTERM");
    await stopped;
    for (const client of clients) assert.equal(await client.closed, "");
    assert.equal(server.log().match(/status=499 .*error=cancelled/g).length, clients.length, server.log());
  }
});

test("everything that reads an index waits for a slot, until its client leaves", async (t) => {
  const { server, endless, small } = await serveEndless(t, "--max-queries", "1");
  const holder = await ask(server, endlessQuery(endless));
  await untilMetric(server, "running_queries", 1);
  const leaver = await ask(server, `${TRACES}/${small}/timeline`);
  await untilMetric(server, "waiting_jobs", 1);
  leave(leaver);
  await untilMetric(server, "waiting_jobs", 0);

  const replies = [
    get(server, `${TRACES}/${small}`),
    send(server, "PATCH", `${TRACES}/${small}`, { json: { title: "New" } }),
    get(server, `${COMPARE}?base=${small}&head=${small}`),
  ];
  await untilMetric(server, "waiting_jobs", replies.length);
  assert.ok((await server.upload(runTrace(2))).findings.length, "uploads need no query slot");
  leave(holder);
  for (const reply of await Promise.all(replies)) assert.equal(reply.status, 200, reply.text);
});

test("equal jobs are joined, and outlive the client that asked first", async (t) => {
  const { server, endless, small } = await serveEndless(t, "--max-queries", "1");
  const holder = await ask(server, endlessQuery(endless));
  await untilMetric(server, "running_queries", 1);
  const path = `${TRACES}/${small}/flame`;
  const replies = times(5, () => get(server, path));
  await untilMetric(server, "joined_jobs_total", 4);
  assert.equal(await metric(server, "waiting_jobs"), 1);

  // A third client shows when the server has seen the first one go.
  const second = await ask(server, endlessQuery(endless));
  const third = await ask(server, endlessQuery(endless));
  await untilMetric(server, "joined_jobs_total", 6);
  leave(holder, third);
  await until(() => server.log().includes("status=499"));
  assert.equal(await metric(server, "waiting_jobs"), 1, "the endless query still has the slot");
  leave(second);
  const totals = (await replies).map(({ json }) => json.total_ns);
  assert.deepEqual(totals, Array(5).fill(200e6));
});

test("equal exports share one file while it is being sent", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(longTrace);
  const slow = await beginSlowDownload(server, id, 1e9);
  const held = await metric(server, "scratch_bytes");
  const whole = await get(server, `${endlessExport(id)}&to_ns=${1e9}`, { host: "localhost" });
  assert.equal(whole.bytes.length, held);
  assert.equal(await metric(server, "reused_replies_total"), 1);
  slow.socket.resume();
  assert.ok((await slow.closed).endsWith(whole.bytes.toString("latin1")));
  await untilMetric(server, "scratch_bytes", 0);
});

test("queries pass the comparisons that wait", async (t) => {
  const { server, endless, small } = await serveEndless(t, "--max-queries", "1");
  const holder = await ask(server, endlessQuery(endless));
  await untilMetric(server, "running_queries", 1);
  const comparisons = times(3, (n) =>
    get(server, `${COMPARE}?base=${small}&head=${small}&limit=${n + 1}`),
  );
  await untilMetric(server, "waiting_jobs", 3);
  const flame = getJson(server, `${TRACES}/${small}/flame`);
  await untilMetric(server, "waiting_jobs", 4);
  const next = await ask(server, `${endlessQuery(endless)}&limit=1`);
  await untilMetric(server, "waiting_jobs", 5);
  leave(holder);
  assert.equal((await flame).total_ns, 200e6);
  await untilMetric(server, "waiting_jobs", 2);
  leave(next);
  for (const reply of await comparisons) assert.equal(reply.status, 200);
});

test("bulk work runs at a lower priority than queries", { skip: getPriority() > 9 }, async (t) => {
  const { server, endless } = await serveEndless(t);
  const kinds = [
    [10, "running_ingests", () => beginEndlessUpload(server)],
    [10, "running_exports", () => ask(server, endlessExport(endless))],
    [0, "running_queries", () => ask(server, endlessQuery(endless))],
  ];
  for (const [niceness, gauge, begin] of kinds) {
    const client = await begin();
    await untilMetric(server, gauge, 1);
    await until(() => [...new Set(runningNiceness(server))].join() === String(niceness));
    leave(client);
    await untilMetric(server, gauge, 0);
  }
});

test("a cached reply never outlives what it was made from", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(shrunkTrace(), { title: "First", labels: { side: "a" } });
  const mapping = (await send(server, "POST", "/api/v1/mappings", { body: MAPPING })).json.id;
  const patch = (json) => send(server, "PATCH", `${TRACES}/${id}`, { json });
  async function twice(path) {
    const before = await metric(server, "reused_replies_total");
    const [first, second] = [await get(server, path), await get(server, path)];
    assert.equal(second.text, first.text);
    assert.equal(await metric(server, "reused_replies_total"), before + 1, path);
    return first.text;
  }
  const [svg, methods] = ["export?format=svg", "methods"].map((end) => `${TRACES}/latest/${end}`);
  assert.match(await twice(svg), /First/);
  await patch({ title: "Second" });
  assert.match(await twice(svg), /Second/);
  assert.equal((await get(server, svg, { "accept-encoding": "gzip" })).headers["content-encoding"], "gzip");
  assert.doesNotMatch(await twice(methods), /Cart/);
  await patch({ mapping });
  assert.equal(JSON.parse(await twice(methods)).methods[0].category, "app");
  await patch({ app: "org.other" });
  assert.notEqual(JSON.parse(await twice(methods)).methods[0].category, "app");

  const comparison = `${COMPARE}?base_label=side=a&head=${id}`;
  const before = await twice(comparison);
  const newer = await server.upload(runTrace(1), { labels: { side: "a" } });
  assert.notEqual(await twice(comparison), before);
  assert.match(await twice(methods), /Store.parse/);
  await twice(`${TRACES}/${newer.id}/flame`);
  await send(server, "DELETE", `${TRACES}/${newer.id}`);
  assertFailure(await get(server, `${TRACES}/${newer.id}/flame`), 404, "trace_not_found");
});

test("the cache of replies is bounded, and still helps when not all fit", async (t) => {
  const server = await serve(t, { args: ["--quiet"] });
  const { id } = await server.upload(shrunkTrace());
  const agent = new http.Agent({ keepAlive: true });
  const count = 4300; // It holds 4096 small ones.
  for (let n = 0; n < 2 * count; n++)
    await send(server, "GET", `${TRACES}/${id}/methods?from_ns=${n % count}`, { agent });
  agent.destroy();
  const reused = await metric(server, "reused_replies_total");
  assert.ok(reused > count / 2 && reused <= 4096, `${reused} were reused`);
});

test("a cached reply goes only to those who may read it", async (t) => {
  const server = await serveWithTokens(t);
  const { id } = await server.upload(runTrace(1));
  const path = `${TRACES}/${id}/methods`;
  await getJson(server, path, bearer(READ_TOKEN));
  assertFailure(await get(server, path), 401);
  assertFailure(await get(server, path, bearer("guess")), 401);
});

test("a comparison of many runs does not read their mapping again", async (t) => {
  const server = await serve(t);
  const mapping = (await send(server, "POST", "/api/v1/mappings", { body: MAPPING })).json.id;
  for (let run = 0; run < 100; run++)
    await server.upload(shrunkTrace({ properties: { run } }), { labels: { side: run % 2 } });
  const path = `${COMPARE}?base_label=side=0&head_label=side=1&runs=50&mapping=${mapping}`;
  assert.match((await get(server, path)).text, /com.example.shop.Cart/);
  const reads = await metric(server, "read_mappings_total");
  assert.ok(reads > 0);
  assert.match((await get(server, `${path}&limit=7`)).text, /com.example.shop.Cart/);
  assert.equal(await metric(server, "read_mappings_total"), reads);
});
