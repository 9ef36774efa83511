import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertHolds,
  asStored,
  bearer,
  failToServe,
  get,
  getJson,
  idOf,
  metric,
  READ_TOKEN,
  runTrace,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  until,
  WRITE_TOKEN,
} from "./client.js";
import { assertHoldsFormat2, FIXTURES } from "./fixtures.js";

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

// Opening this one is what tests a migration of stored traces.
test("the data directory of format 1 opens, with its signed link", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-1", FIXTURES), dataDir, { recursive: true });
  const server = await serveWithTokens(t, { dataDir });
  const { traces } = await getJson(server, TRACES, bearer(READ_TOKEN));
  assert.deepEqual(
    traces.map((trace) => [trace.title, trace.labels, trace.app, trace.pinned]),
    [
      ["warm.trace.gz", { bench: "warm" }, null, false],
      ["Kälte start", { bench: "cold", synthetic: "true" }, "okhttp3", true],
    ],
  );
  for (const { id } of traces) {
    const path = `${TRACES}/${id}`;
    const original = await get(server, `${path}/export?format=original`, bearer(READ_TOKEN));
    assert.equal(idOf(original.bytes), id);
    const { methods } = await getJson(server, `${path}/methods?thread=worker`, bearer(READ_TOKEN));
    assert.deepEqual([methods[0].name, methods[0].self_ns], ["com.example.app.Sync.hash", 80e6]);
  }
  const signature = "0.5310680b78344bd1bde7434d3506002d4ca59436cf6d68a9";
  const linked = await getJson(server, `${TRACES}/latest?label=bench=cold&signature=${signature}`);
  assert.equal(linked.id, traces[1].id);
  assert.equal((await server.upload(runTrace(1))).title, "test.trace");
});

test("the data directory of format 2 opens, with its mapping and its profile", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  await assertHoldsFormat2(await serveWithTokens(t, { dataDir }));
});

function snapshot(folder) {
  return ["", ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const status = statSync(join(folder, name));
    return [name, status.mtimeMs, status.isFile() && idOf(readFileSync(join(folder, name)))];
  });
}

test("a newer data directory is refused untouched", async (t) => {
  const dataDir = temporaryFolder();
  const server = await serve(t, { dataDir });
  await server.upload(runTrace(1));
  await server.stop();
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), "PRAGMA user_version = 999"]);
  writeFileSync(join(dataDir, "scratch", idOf("unfinished")), "");
  const before = snapshot(dataDir);
  const { status, stderr } = failToServe([], { dataDir });
  assert.equal(status, 1);
  assert.match(stderr, /newer artflame \(format 999/);
  assert.deepEqual(snapshot(dataDir), before);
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

test("the documented backup of a running server restores everything", async (t) => {
  const manual = readFileSync(new URL("../../docs/operations.md", import.meta.url), "utf8");
  const [, script, check] = /## Backup.*?```sh\n(.*?)```.*?```sh\n(.*?)```/s.exec(manual);
  const server = await serveWithTokens(t);
  const headers = bearer(WRITE_TOKEN);
  await server.upload(runTrace(1), { title: "Kept", labels: { a: "b" } });
  await server.upload(runTrace(2));
  const link = await send(server, "POST", "/api/v1/links", { json: { trace: "latest" }, headers });
  const backup = join(temporaryFolder(), "backup");
  const env = { PATH: process.env.PATH, DATA: server.dataDir, BACKUP: backup };
  execFileSync("sh", ["-eu", "-c", script], { env });
  await server.upload(runTrace(3), { labels: { a: "c" } });
  execFileSync("sh", ["-eu", "-c", script], { env });

  const restored = await serveWithTokens(t, { dataDir: backup });
  const asOneHost = { ...headers, host: "localhost" };
  for (const path of [TRACES, `${TRACES}/latest/flame?label=a=b`])
    assert.deepEqual(
      await getJson(restored, path, asOneHost),
      await getJson(server, path, asOneHost),
    );
  const linked = await getJson(restored, `${TRACES}/latest?signature=${link.json.signature}`);
  assert.equal(linked.id, idOf(runTrace(3)));

  const damaged = () => execFileSync("sh", ["-eu", "-c", check], { env, encoding: "utf8" });
  assert.equal(damaged(), "");
  writeFileSync(join(backup, "originals", linked.id), "cut off");
  assert.match(damaged(), new RegExp(`^\\w+ +\\./${linked.id}\\n$`));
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
  const backdate = `UPDATE traces SET uploaded_at_ms = uploaded_at_ms - 86400000 * (4 - sequence)`;
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), backdate]);

  const second = await serve(t, { dataDir, args: ["--max-age", "36h"] });
  await until(async () => (await metric(second, "expired_traces_total")) === 1);
  await assertHolds(second, [ids[0], ids[2]]);
  await second.stop();

  const third = await serve(t, { dataDir, args: ["--max-age", "500ms"] });
  await third.upload(runTrace(3));
  await until(async () => (await metric(third, "expired_traces_total")) === 2);
  await assertHolds(third, [ids[0]]);
});
