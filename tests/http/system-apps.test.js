// Each app of a system trace has an index of its own.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APP, coldLaunch, MAIN } from "../support/system-traces.js";
import { zip } from "../support/zip.js";
import { assertFailure, files, get, getJson, idOf, metric, send, serve, TRACES } from "./client.js";

const trace = coldLaunch()
  .process(600, "org.other")
  .section(600, "other work", 0, 50)
  .methods(MAIN, [["a.B.run: ()V", 10, 20]])
  .perfetto();
const path = `${TRACES}/${idOf(trace)}`;

const pids = async (server, query = "") => (await getJson(server, `${path}?${query}`)).pids;

test("the parameter, the upload's field and a change pick the app", async (t) => {
  const server = await serve(t);
  assert.deepEqual((await server.upload(trace, { app: "org.other" })).pids, [600]);
  assert.deepEqual(await pids(server), [600]);
  assert.deepEqual(await pids(server, `app=${APP}`), [MAIN]);
  assert.equal((await getJson(server, `${path}/methods`)).methods[0].name, "other work");

  const change = (app) => send(server, "PATCH", path, { json: { app } });
  assertFailure(await change("org.typo"), 400, "no_such_app", /org\.other/);
  assert.deepEqual(await pids(server), [600]);
  assert.equal((await change("")).status, 200);
  assert.deepEqual(await pids(server), [MAIN]);
});

test("an app's index is built once however it is named, and goes with its trace", async (t) => {
  const server = await serve(t);
  await server.upload(trace);
  const names = ["org.other", "600", "com.lib,org.other", "org.other:sync"];
  for (const found of await Promise.all(names.map((app) => pids(server, `app=${app}`))))
    assert.deepEqual(found, [600]);
  assertFailure(await get(server, `${path}?app=org.typo`), 400, "no_such_app");
  assert.equal(await metric(server, "rebuilt_indexes_total"), 1);

  for (const name of files(server, "indexes")) rmSync(join(server.dataDir, "indexes", name));
  assert.deepEqual(await pids(server, "app=org.other"), [600]);
  assert.equal(files(server, "indexes").length, 2);
  await send(server, "DELETE", path);
  assert.deepEqual(files(server, "indexes"), []);
});

test("an upload that names an app that it lacks is not stored", async (t) => {
  const server = await serve(t);
  await assert.rejects(server.upload(trace, { app: "org.typo" }), /400.*no_such_app/s);
  assert.equal((await get(server, path)).status, 404);
});

test("`source` picks the stacks without another index", async (t) => {
  const server = await serve(t);
  await server.upload(trace);
  const first = async (query) => (await getJson(server, `${path}/methods?${query}`)).methods[0].name;
  assert.equal(await first(""), "a.B.run");
  assert.equal(await first("source=sections&search=inflate"), "inflate");
  assertFailure(await get(server, `${path}/methods?source=samples`), 400, "no_such_source");
  assert.equal(files(server, "indexes").length, 1);
});

test("the limit on events applies", async (t) => {
  const server = await serve(t, { args: ["--max-app-events", "20"] });
  await assert.rejects(server.upload(trace), /413.*more than 20 events of one app/s);
});

test("Jetpack's zip is stored as one trace", async (t) => {
  const server = await serve(t);
  const bytes = zip({ "Trace_output.pb": coldLaunch().perfetto(), "MethodTrace.pb": trace });
  const { id, sources } = await server.upload(bytes);
  assert.deepEqual([id, sources], [idOf(bytes), ["methods", "sections"]]);
});
