import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  assertHolds,
  get,
  getJson,
  runTrace,
  send,
  serve,
  stores,
  TRACES,
} from "./client.js";

async function serveRuns(t) {
  const server = await serve(t);
  const runs = [
    { title: "Cold start", labels: { branch: "main", device: "pixel" } },
    { title: "Warm start", labels: { branch: "main", device: "tablet" } },
    { title: "100% O'Scroll", labels: { branch: "fix/größe" }, fileName: "list.trace" },
  ];
  const ids = [];
  for (const [run, fields] of runs.entries())
    ids.push((await server.upload(runTrace(run), fields)).id);
  return { server, ids };
}

test("the list is newest first, and pages", async (t) => {
  const { server, ids } = await serveRuns(t);
  const { traces, ...paging } = await getJson(server, `${TRACES}?limit=1&offset=1`);
  assert.deepEqual(paging, { total: 3, limit: 1, offset: 1 });
  const info = await getJson(server, `${TRACES}/${ids[1]}`);
  const { thread_count: threadCount, ...shared } = traces[0];
  assert.equal(threadCount, 2);
  for (const [field, value] of Object.entries(shared)) assert.deepEqual(value, info[field], field);
  assert.deepEqual((await getJson(server, `${TRACES}?offset=3`)).traces, []);
  for (const query of ["limit=-1", "offset=x", "limit=99999999999999999999", "label=", "lable=a"])
    assertFailure(await get(server, `${TRACES}?${query}`), 400);
});

test("the list filters by labels and searches by words", async (t) => {
  const { server, ids } = await serveRuns(t);
  const cases = {
    "": [2, 1, 0],
    "label=branch=main": [1, 0],
    "label=branch%3Dmain&label=device=pixel": [0],
    "label=device": [1, 0],
    "label=branch=mai": [],
    "label=branch=fix/gr%C3%B6%C3%9Fe": [2],
    "q=START": [1, 0],
    "q=start++tablet": [1],
    "q=start&label=device=pixel": [0],
    "q=list.trace": [2],
    "q=com.example": [2, 1, 0],
    "q=%25": [2],
    "q=o'scroll": [2],
    "q=_": [],
    "q='+OR+1=1+--": [],
    [`q=${ids[1].slice(0, 8)}`]: [1],
  };
  for (const [query, runs] of Object.entries(cases)) {
    const { traces, total } = await getJson(server, `${TRACES}?${query}`);
    assert.deepEqual([total, traces.map(({ id }) => ids.indexOf(id))], [runs.length, runs], query);
  }
});

test("latest stands for the newest trace with the labels, in the API and in pages", async (t) => {
  const { server, ids } = await serveRuns(t);
  assert.equal((await getJson(server, `${TRACES}/latest`)).id, ids[2]);
  assert.equal((await getJson(server, `${TRACES}/latest?label=branch=main`)).id, ids[1]);
  const original = await get(server, `${TRACES}/latest/export?format=original&label=device=pixel`);
  assert.deepEqual(original.bytes, runTrace(0));
  for (const page of ["/t", "/embed"]) {
    assert.match((await get(server, `${page}/latest?label=device=pixel`)).text, /Cold start/);
    assert.equal((await get(server, `${page}/latest?label=device=watch`)).status, 404);
  }
  assertFailure(await get(server, `${TRACES}/latest/flame?label=a=b`), 404, "trace_not_found");
});

test("at keeps one view of latest from mixing two traces", async (t) => {
  const { server, ids } = await serveRuns(t);
  const flame = (id) => get(server, `${TRACES}/latest/flame?label=branch=main&at=${id}`);
  assert.equal((await flame(ids[1])).status, 200);
  assertFailure(await flame(ids[2]), 409, "latest_changed");
  await server.upload(runTrace(9), { labels: { branch: "main" } });
  assertFailure(await flame(ids[1]), 409, "latest_changed");
});

test("PATCH changes what it names and nothing else", async (t) => {
  const { server, ids } = await serveRuns(t);
  const path = `${TRACES}/${ids[0]}`;
  const before = await getJson(server, path);
  const patch = async (json) => (await send(server, "PATCH", path, { json })).json;
  const labels = { branch: "main", build: "7" };
  const changed = await patch({ labels: { device: null, build: "7" }, pinned: true });
  assert.deepEqual(changed, { ...before, labels, pinned: true });
  assert.equal((await getJson(server, `${TRACES}/latest`)).id, ids[2]);
  assert.equal((await patch({ title: "Renamed" })).title, "Renamed");
  assert.equal((await patch({ title: null })).title, "test.trace");

  const category = async (query = "") => {
    const table = await getJson(server, `${path}/methods?thread=all&search=RealCall${query}`);
    return table.methods[0].category;
  };
  assert.deepEqual((await patch({ app: "okhttp3" })).app_packages, ["okhttp3"]);
  assert.deepEqual((await getJson(server, `${TRACES}?q=okhttp`)).traces[0].app_packages, [
    "okhttp3",
  ]);
  assert.equal(await category(), "app");
  assert.equal(await category("&app=com.example"), "other");
  assert.deepEqual((await patch({ app: null })).app_packages, before.app_packages);
  assert.equal(await category(), "other");
});

test("a PATCH that is refused changes nothing", async (t) => {
  const { server, ids } = await serveRuns(t);
  const path = `${TRACES}/${ids[0]}`;
  const before = await getJson(server, path);
  const wrong = [{ pinned: 1 }, { app: 1 }, { id: "x" }, { labels: [] }, { labels: { a: 1 } }];
  for (const fields of [...wrong, { labels: { "a=b": "c" } }, { labels: { a: "b\nc" } }])
    assertFailure(await send(server, "PATCH", path, { json: { title: "New", ...fields } }), 400);
  for (const body of ["", "[]", "{", '{"title": "a\\u0000"}'])
    assertFailure(await send(server, "PATCH", path, { body }), 400, "bad_json");
  assertFailure(await send(server, "PATCH", `${path}?lable=a`, { json: { title: "New" } }), 400);
  assert.deepEqual(await getJson(server, path), before);
});

test("DELETE removes the entry, its labels and its files", async (t) => {
  const { server, ids } = await serveRuns(t);
  const path = `${TRACES}/${ids[1]}`;
  assertFailure(await send(server, "DELETE", `${TRACES}/latest?lable=device=tablet`), 400);
  assert.equal((await send(server, "DELETE", path)).status, 204);
  await assertHolds(server, [ids[0], ids[2]]);
  assertFailure(await send(server, "DELETE", path), 404, "trace_not_found");
  assertFailure(await get(server, `${path}/flame`), 404, "trace_not_found");
  assert.deepEqual((await server.upload(runTrace(1))).labels, {});
});

test("filters give the same answers in a large catalog, for common and rare labels", async (t) => {
  const server = await serve(t);
  await server.upload(runTrace(1));
  const fill = `WITH RECURSIVE runs(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM runs WHERE n < 3000)
    INSERT INTO files (id, kind, sequence, uploaded_at_ms, size_bytes, summary, title)
      SELECT '${"f".repeat(28)}' || (n + 1000), 'trace', n + 1, 0, 1, '{}', n FROM runs;
    INSERT INTO labels SELECT id, 'odd', (sequence - 1) % 2 FROM files WHERE sequence > 1;
    INSERT INTO labels SELECT id, 'batch', (sequence - 1) / 10 FROM files WHERE sequence > 1;`;
  stores.runSql(server, fill);
  const cases = {
    "label=odd": [3000, "3000"],
    "label=odd=1": [1500, "2999"],
    "label=odd=0&label=batch=7": [5, "78"],
  };
  for (const [query, [count, newest]] of Object.entries(cases)) {
    const { total, traces } = await getJson(server, `${TRACES}?${query}&limit=0`);
    assert.deepEqual(
      [total, traces.length, traces[0].title],
      [count, Math.min(count, 1000), newest],
    );
    assert.match((await get(server, `/t/latest?${query}`)).text, new RegExp(`<title>${newest} `));
  }
});
