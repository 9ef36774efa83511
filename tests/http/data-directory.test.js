import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertHolds,
  asStored,
  failToServe,
  getJson,
  idOf,
  metric,
  runTrace,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  until,
} from "./client.js";
import { assertHoldsFixture, FIXTURES } from "./fixtures.js";

test("traces and what was said about them survive a restart", async (t) => {
  const dataDir = join(temporaryFolder(), "made", "on demand");
  const first = await serve(t, { dataDir });
  const stored = await first.upload(runTrace(1), { title: "Kept", labels: { a: "b" }, app: "x.y" });
  await first.stop();
  assert.equal(statSync(dataDir).mode & 0o777, 0o700);
  assert.equal(statSync(join(dataDir, "catalog.sqlite")).mode & 0o777, 0o600);
  const second = await serve(t, { dataDir });
  const url = `${second.url}/t/${stored.id}`;
  assert.deepEqual(await getJson(second, `${TRACES}/${stored.id}`), { ...asStored(stored), url });
  assert.equal(await metric(second, "rebuilt_indexes_total"), 0);
});

for (const format of [2, 3]) {
  test(`the data directory of format ${format} opens, with its files and its links`, async (t) => {
    const dataDir = temporaryFolder();
    cpSync(new URL(`format-${format}`, FIXTURES), dataDir, { recursive: true });
    await assertHoldsFixture(await serveWithTokens(t, { dataDir }), format);
  });
}

test("the summaries that release 0.1.0 stored are refreshed without a request for them", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  const outdate = "UPDATE traces SET summary = json_set(summary, '$.duration_ns', 1)";
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), outdate]);
  const server = await serve(t, { dataDir });
  const list = async () => (await getJson(server, TRACES)).traces;
  await until(async () => !(await list()).some((trace) => trace.is_summary_outdated));
  const traces = await list();
  assert.ok(traces.length > 0);
  for (const { id, duration_ns, app_packages, title } of traces) {
    const info = await getJson(server, `${TRACES}/${id}`);
    assert.deepEqual([duration_ns, app_packages], [info.duration_ns, info.app_packages]);
    const found = await getJson(server, `${TRACES}?q=${encodeURIComponent(title.toUpperCase())}`);
    assert.ok(found.traces.some((trace) => trace.id === id));
  }
});

/** Two calls in Android 17's records, under a header without a tick rate and with one clock. */
function ratelessTrace() {
  const header = Buffer.alloc(32);
  header.write("SLOW\x04", "latin1");
  const method = "a.B\trun\t()V\tB.java\n";
  const name = [1, 8, 0, 0, 0, 0, 0, 0, 0, method.length, 0, ...Buffer.from(method)];
  const block = [2, 1, 0, 0, 0, 4, 0, 0, 6, 0, 0, 0, ...[4, 8, 41, 39, 0, 41]];
  return Buffer.concat([header, Buffer.from([...name, ...block])]);
}

test("a trace that release 0.1.0 stored opens, even if it does not tell its unit of time", async (t) => {
  const bytes = ratelessTrace();
  const id = idOf(bytes);
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  writeFileSync(join(dataDir, "originals", id), bytes);
  const insert = `INSERT INTO traces (id, sequence, uploaded_at_ms, size_bytes, summary, pinned)
    SELECT '${id}', 1000, uploaded_at_ms, ${bytes.length}, summary, 1 FROM traces LIMIT 1`;
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), insert]);
  const server = await serve(t, { dataDir });
  const { duration_ns, warnings } = await getJson(server, `${TRACES}/${id}`);
  assert.deepEqual([duration_ns, warnings[0].code], [0, "no_times"]);
  const { methods } = await getJson(server, `${TRACES}/${id}/methods?thread=all`);
  assert.deepEqual(
    methods.map(({ name, calls }) => [name, calls]),
    [["a.B.run", 2]],
  );
  for (const view of ["flame", "timeline", "findings", "export?format=gecko"])
    assert.equal((await send(server, "GET", `${TRACES}/${id}/${view}`)).status, 200, view);
  const refusal = await send(await serve(t), "POST", TRACES, { body: bytes });
  assert.match(refusal.text, /without a tick rate/);
});

test("a label that release 0.1.0 stored with spaces can be found and changed", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  const pad = "UPDATE labels SET key = ' build ', value = 'a, b=c ' WHERE key = 'build'";
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), pad]);
  const server = await serve(t, { dataDir });
  const filter = new URLSearchParams({ label: " build =a, b=c " });
  const { id } = await getJson(server, `${TRACES}/latest?${filter}`);
  const change = async (labels) =>
    (await send(server, "PATCH", `${TRACES}/${id}`, { json: { labels } })).json.labels;
  assert.deepEqual(await change({ synthetic: null }), { " build ": "a, b=c " });
  assert.deepEqual(await change({ " build ": "42" }), { build: "42" });
});

function snapshot(folder) {
  return ["", ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const status = statSync(join(folder, name));
    return [name, status.mtimeMs, status.isFile() && idOf(readFileSync(join(folder, name)))];
  });
}

test("a data directory of an unknown format is refused untouched", async (t) => {
  const dataDir = temporaryFolder();
  const server = await serve(t, { dataDir });
  await server.upload(runTrace(1));
  await server.stop();
  writeFileSync(join(dataDir, "scratch", idOf("unfinished")), "");
  for (const [format, message] of [
    [999, /newer artflame \(format 999/],
    [1, /before the first release/],
  ]) {
    execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), `PRAGMA user_version = ${format}`]);
    const before = snapshot(dataDir);
    const { status, stderr } = failToServe([], { dataDir });
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.deepEqual(snapshot(dataDir), before);
  }
});

test("a directory or port that cannot be used is refused by name", async (t) => {
  const server = await serve(t);
  const broken = temporaryFolder();
  writeFileSync(join(broken, "catalog.sqlite"), "not a database ".repeat(100));
  const cases = [
    [failToServe([], { dataDir: server.dataDir }), /Another artflame is using/],
    [failToServe(["--listen", new URL(server.url).host]), /Another program listens/],
    [failToServe([], { dataDir: broken }), /catalog.*not a database/],
    [failToServe([], { dataDir: join(broken, "catalog.sqlite") }), /Not a directory/],
  ];
  for (const [{ status, stderr }, message] of cases) {
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

const pin = (server, id, pinned) => send(server, "PATCH", `${TRACES}/${id}`, { json: { pinned } });

test("--max-storage removes the oldest, but not a pinned one or the newest", async (t) => {
  const limit = runTrace(0).length * 3;
  const server = await serve(t, { args: ["--max-storage", `${limit}B`] });
  const ids = [];
  for (let run = 0; run < 5; run++) {
    ids.push((await server.upload(runTrace(run))).id);
    if (run === 0) await pin(server, ids[0], true);
  }
  await until(async () => (await metric(server, "expired_traces_total")) === 2);
  await assertHolds(server, [ids[0], ids[3], ids[4]]);
  const large = await server.upload(runTrace("x".repeat(limit)));
  await until(async () => (await metric(server, "expired_traces_total")) === 4);
  await assertHolds(server, [ids[0], large.id]);
});

test("--max-age removes old traces unless they are pinned", async (t) => {
  const dataDir = temporaryFolder();
  const first = await serve(t, { dataDir });
  const ids = [];
  for (let run = 0; run < 3; run++) ids.push((await first.upload(runTrace(run))).id);
  await pin(first, ids[0], true);
  await first.stop();
  const backdate = `UPDATE files SET uploaded_at_ms = uploaded_at_ms - 86400000 * (4 - sequence)`;
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), backdate]);

  const second = await serve(t, { dataDir, args: ["--max-age", "36h"] });
  await until(async () => (await metric(second, "expired_traces_total")) === 1);
  await until(() => !readdirSync(join(dataDir, "scratch")).length); // The files go after the row.
  await assertHolds(second, [ids[0], ids[2]]);
  await second.stop();

  const third = await serve(t, { dataDir, args: ["--max-age", "500ms"] });
  await third.upload(runTrace(3));
  await until(async () => (await metric(third, "expired_traces_total")) === 2);
  await until(() => !readdirSync(join(dataDir, "scratch")).length);
  await assertHolds(third, [ids[0]]);
});
