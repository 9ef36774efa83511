// `artflame backup`, in both directions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { execute } from "../support/cli.js";
import { levelsOf, uploadNights } from "../support/nights.js";
import { program } from "../support/server.js";
import {
  bearer,
  getJson,
  idOf,
  runTrace,
  send,
  serve,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  WRITE_TOKEN,
} from "./client.js";
import { assertHoldsFixture, FIXTURES } from "./fixtures.js";

/** Without a PATH, since the container image has no tools to rely on. */
const backUp = (...paths) => execute(program, ["backup", ...paths], { env: { PATH: "" } });
const newFolder = () => join(temporaryFolder(), "it's new");

function restore(backup) {
  const dataDir = newFolder();
  assert.equal(backUp(backup, dataDir).status, 0);
  return dataDir;
}

test("a backup of a running server restores everything, and copies each file once", async (t) => {
  const server = await serveWithTokens(t);
  const headers = bearer(WRITE_TOKEN);
  await server.upload(runTrace(1), { title: "Kept", labels: { a: "b" } });
  await server.upload(runTrace(2));
  const json = { trace: "latest", labels: { a: "c" } };
  const link = await send(server, "POST", "/api/v1/links", { json, headers });
  const backup = newFolder();
  assert.match(backUp(server.dataDir, backup).stdout, /2 new, 0 left out/);
  await server.upload(runTrace(3), { labels: { a: "c" } });
  assert.match(backUp(server.dataDir, backup).stdout, /1 new, 0 left out/);
  for (const name of [".", ...readdirSync(backup, { recursive: true })])
    assert.equal(statSync(join(backup, name)).mode & 0o077, 0, name);

  const restored = await serveWithTokens(t, { dataDir: restore(backup) });
  const asOneHost = { ...headers, host: "localhost" };
  for (const path of [TRACES, `${TRACES}/latest/flame?label=a=b`])
    assert.deepEqual(
      await getJson(restored, path, asOneHost),
      await getJson(server, path, asOneHost),
    );
  const signed = `label=a=c&signature=${link.json.signature}`;
  assert.equal((await getJson(restored, `${TRACES}/latest?${signed}`)).id, idOf(runTrace(3)));
});

test("a stopped server's directory keeps its format, its files and its owner", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  // Root backs up the service, which runs as another user.
  if (process.getuid() === 0) execFileSync("chown", ["-R", "61234", dataDir]);
  const state = () => [
    execFileSync("find", [dataDir, "-printf", "%p %U\n"], { encoding: "utf8" }),
    readFileSync(join(dataDir, "catalog.sqlite")),
  ];
  const [before, backup] = [state(), newFolder()];
  assert.equal(backUp(dataDir, backup).status, 0);
  assert.deepEqual(state(), before);
  await assertHoldsFixture(await serveWithTokens(t, { dataDir: restore(backup) }), 2);
});

test("a damaged file is named, and never replaces a good copy", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  const backup = newFolder();
  backUp(server.dataDir, backup);
  await server.upload(runTrace(2));
  writeFileSync(join(server.dataDir, "originals", id), "cut off");
  const { status, stdout, stderr } = backUp(server.dataDir, backup);
  assert.equal(status, 1);
  assert.match(stdout, /1 new, 1 left out/);
  assert.match(stderr, new RegExp(`^[^\\n]*${id} has changed[^\\n]*\\n$`));
  assert.deepEqual(readFileSync(join(backup, "originals", id)), runTrace(1));
});

test("paths that are swapped or wrong overwrite nothing", async (t) => {
  const server = await serve(t, { dataDir: temporaryFolder() });
  const backup = newFolder();
  backUp(server.dataDir, backup);
  const { id } = await server.upload(runTrace(1));
  await server.stop();
  assert.match(backUp(backup, server.dataDir).stderr, /A server has used/);
  assert.match(backUp(temporaryFolder(), backup).stderr, /not a data directory/);
  assert.equal(backUp(backup).status, 2);
  await getJson(await serve(t, { dataDir: server.dataDir }), `${TRACES}/${id}`);
});

test("a backup holds the marks of steps", async (t) => {
  const server = await serve(t);
  await uploadNights(server, levelsOf([12, 300], [4, 360]));
  const stepsOf = async (each) => (await getJson(each, "/api/v1/trends?summary=true")).steps;
  const json = { status: "expected", comment: "The new feed" };
  await send(server, "PATCH", `/api/v1/steps/${(await stepsOf(server))[0].id}`, { json });
  const backup = newFolder();
  assert.equal(backUp(server.dataDir, backup).status, 0);
  const [{ status, comment }] = await stepsOf(await serve(t, { dataDir: restore(backup) }));
  assert.deepEqual({ status, comment }, json);
});
