import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/builds.js";
import { fieldTrace, HANG, LOAD } from "../support/field-traces.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import {
  assertFailure,
  bearer,
  get,
  getJson,
  idOf,
  metric,
  send,
  serve,
  serveWithTokens,
  stores,
  TRACES,
  until,
  WRITE_TOKEN,
} from "./client.js";
import { ask, beginEndlessUpload, untilMetric } from "./endless.js";

const MERGED = `${TRACES}/merged`;
const MS = 1e6;
const patch = (server, id, json) => send(server, "PATCH", `${TRACES}/${id}`, { json });
const rowOf = ({ methods }, name) => methods.find((row) => row.name === name);
const reasons = ({ left_out }) => left_out.map(({ code, count }) => `${code} ${count}`);

/** Five phones of version 4.2, of which the last hangs, and one of 4.3. Resolves to their ids. */
async function uploadPhones(server) {
  const ids = [];
  for (let run = 1; run <= 6; run++) {
    const labels = { version: run < 6 ? "4.2" : "4.3", ...(run > 1 && { device: run < 4 ? "fast" : "slow" }) };
    const bytes = fieldTrace(run, { loadMs: 10 * run, hangMs: run === 5 ? 9000 : 0 });
    ids.push((await server.upload(bytes, { labels, recorded_at: `2024-03-0${run}T12:00:00Z` })).id);
  }
  return ids;
}

test("merged sums a label's traces, and one hung phone does not pass for a common cost", async (t) => {
  const server = await serve(t);
  const ids = await uploadPhones(server);
  const table = await getJson(server, `${MERGED}/methods?label=version=4.2`);
  assert.deepEqual([table.trace_count, table.left_out_count, table.total_ns], [5, 0, 9150 * MS]);
  assert.deepEqual(rowOf(table, LOAD), {
    ...{ name: LOAD, signature: "()V", category: "app", source_file: "Source.java" },
    ...{ calls: 5, self_ns: 145 * MS, total_ns: 150 * MS },
    ...{ traces: 5, p50_ns: 30 * MS, p90_ns: 46 * MS, slowest_ns: 50 * MS, slowest_trace: ids[4] },
  });
  assert.deepEqual([table.methods[0].name, table.methods[0].traces], [HANG, 1]);
  assert.equal(rowOf(table, "com.example.shop.Feed$$ExternalSyntheticLambda*.run").traces, 5);

  const byTraces = `${MERGED}/methods?label=version=4.2&sort=traces`;
  assert.equal((await getJson(server, byTraces)).methods.at(-1).name, HANG);
  const page = await getJson(server, `${byTraces}&offset=1&limit=1&locate=${HANG}`);
  assert.deepEqual([page.methods.map(({ name }) => name), page.method_count, page.located_offset], [[LOAD], 5, 4]);
  const pool = await getJson(server, `${MERGED}/methods?label=version=4.2&thread=pool-9-thread-9`);
  assert.deepEqual([pool.trace_count, pool.total_ns], [5, 15 * MS]);
});

test("a set is chosen by labels, words, a time span or a list", async (t) => {
  const server = await serve(t);
  const ids = await uploadPhones(server);
  const loadMs = async (query) => rowOf(await getJson(server, `${MERGED}/methods?${query}`), LOAD).total_ns / MS;
  assert.equal(await loadMs(""), 210);
  assert.equal(await loadMs("label=version=4.2&label=device=slow"), 90);
  assert.equal(await loadMs("q=fast"), 50);
  assert.equal(await loadMs("since=2024-03-02&until=2024-03-04"), 90);
  assert.equal(await loadMs(`trace=${ids[0]},${ids[5]},${ids[0]}&trace=${ids[1]}`), 90);

  for (const query of ["trace=", "trace=abc", `trace=${ids[0]}&label=version`, "since=soon"])
    assertFailure(await get(server, `${MERGED}/methods?${query}`), 400, "bad_parameter");
  assertFailure(await get(server, `${MERGED}/methods?label=version=9`), 404, "trace_not_found");
  for (const query of ["methods?since=7d", "methods?sort=p90", `method?method=${LOAD}&by=device`])
    assertFailure(await get(server, `${TRACES}/${ids[0]}/${query}`), 400, "needs_merged_set");

  const info = await getJson(server, `${MERGED}?label=version=4.2`);
  assert.deepEqual([info.title, info.trace_count, info.label_keys], ["Merged: version=4.2", 5, ["version", "device"]]);
  assert.deepEqual(info.threads.map(({ name, traces }) => `${name} ${traces}`), ["main 5", "pool-*-thread-* 5"]);
});

test("a method's time is broken down by any label, as it is now", async (t) => {
  const server = await serve(t);
  const ids = await uploadPhones(server);
  async function groups() {
    const reply = await getJson(server, `${MERGED}/method?label=version=4.2&method=${LOAD}&by=device`);
    assert.equal(reply.method.p50_ns, 30 * MS);
    return reply.groups.map((group) => [group.value, group.traces, group.p50_ns / MS, group.slowest_trace]);
  }
  assert.deepEqual(await groups(), [["slow", 2, 45, ids[4]], ["fast", 2, 25, ids[2]], [null, 1, 10, ids[0]]]);
  await patch(server, ids[0], { labels: { device: "fast" } });
  assert.deepEqual(await groups(), [["slow", 2, 45, ids[4]], ["fast", 3, 20, ids[2]]]);
});

test("every view of the tree works on a set, and those in time order say why they cannot", async (t) => {
  const server = await serve(t);
  await uploadPhones(server);
  const view = (path) => get(server, `${MERGED}/${path}${path.includes("?") ? "&" : "?"}label=version=4.2`);
  const flame = (await view(`flame?transform=drop:${HANG}&search=Feed.load`)).json;
  assert.deepEqual([flame.trace_count, flame.total_ns], [5, 150 * MS]);
  const dropped = (await view(`methods?transform=drop:${HANG}&sort=p90`)).json.methods[0];
  assert.deepEqual([dropped.name, dropped.p90_ns], ["android.os.Looper.loop", 46 * MS]);
  assert.equal((await view("methods?clock=cpu")).json.total_ns, 150 * MS);
  assert.equal((await view("methods?to=5ms")).json.total_ns, 25 * MS);

  const folded = await view("export?format=folded");
  assert.match(folded.text, /^pool-\*-thread-\*;com\.example\.shop\.Sync\.run 15000000$/m);
  assert.match(folded.headers["content-disposition"], /merged\.folded\.txt/);
  assert.match((await view("export?format=svg")).text, /Merged: version=4\.2[^]*5 traces/);
  for (const format of ["pprof", "grafana"]) assert.equal((await view(`export?format=${format}`)).status, 200);

  assertFailure(await view("timeline"), 400, "needs_one_trace", /no timeline/);
  for (const format of ["gecko", "firefox", "speedscope", "chrome"])
    assertFailure(await view(`export?format=${format}`), 400, "needs_one_trace", /time order.*pprof/);
  for (const path of ["metrics", "export?format=original"]) assertFailure(await view(path), 400, "needs_one_trace");
  assertFailure(await send(server, "DELETE", `${MERGED}?label=version=4.2`), 400, "needs_one_trace");
  assert.equal((await getJson(server, TRACES)).total, 6);
});

test("findings and the start-up range are found in each trace", async (t) => {
  const server = await serve(t);
  const ids = [];
  for (const lookups of [5, 10, 15]) ids.push((await server.upload(launch({ lookups }))).id);
  const each = (path) => Promise.all(ids.map((id) => getJson(server, `${TRACES}/${id}/${path}`)));
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  const binder = ({ findings }) => findings.find(({ rule }) => rule === "binder");
  const finding = binder(await getJson(server, `${MERGED}/findings`));
  assert.equal(finding.time_ns, sum((await each("findings")).map((reply) => binder(reply).time_ns)));
  assert.deepEqual([finding.traces, finding.p50_ns, finding.p90_ns, finding.slowest_trace], [3, 40 * MS, 56 * MS, ids[2]]);
  assert.equal(finding.blame[0].name, "com.example.shop.Prices.lookUp");
  assert.match((await get(server, `${MERGED}/findings?format=markdown`)).text, /in 3 of 3 traces/);

  await server.upload(fieldTrace(1));
  const startup = await getJson(server, `${MERGED}/methods?range=startup`);
  assert.equal(startup.total_ns, sum((await each("methods?range=startup")).map((reply) => reply.total_ns)));
  assert.deepEqual([startup.trace_count, startup.left_out_count], [3, 1]);
});

test("the most common kind of recording is merged, and the reply says what was left out", async (t) => {
  const server = await serve(t);
  const upload = async (run, options) => (await server.upload(fieldTrace(run, options))).id;
  await upload(1);
  await upload(2);
  const sampled = (await server.upload(launch({ sampleEveryUs: 1000 }))).id;
  await upload(4, { clock: "wall" });
  const first = await getJson(server, `${MERGED}/methods`);
  assert.deepEqual([first.trace_count, first.total_ns], [2, 20 * MS]);
  assert.deepEqual(reasons(first), ["different_recording 1", "different_recording 1"]);
  assert.match(first.left_out.find(({ examples }) => examples[0] === sampled).message, /sampled.*instrumented/);

  await upload(5, { clock: "wall" });
  await upload(6, { clock: "wall" });
  const second = await getJson(server, MERGED);
  assert.deepEqual([second.trace_count, second.left_out_count, second.clocks], [3, 3, ["wall"]]);
});

test("a deleted or damaged trace is left out, and counts again once it is repaired", async (t) => {
  const server = await serve(t);
  const ids = [];
  for (const run of [1, 2, 3, 4]) ids.push((await server.upload(fieldTrace(run))).id);
  await send(server, "DELETE", `${TRACES}/${ids[0]}`);
  await stores.replaceOriginal(server, ids[1], Buffer.from("damaged"));
  await stores.loseOriginal(server, ids[2]);
  for (const id of ids.slice(1, 3))
    for (const folder of ["indexes", "cache"]) rmSync(join(server.dataDir, folder, id), { force: true });
  const path = `${MERGED}/methods?trace=${ids}`;
  const table = await getJson(server, path);
  assert.deepEqual([table.trace_count, table.total_ns], [1, 10 * MS]);
  assert.deepEqual(reasons(table).sort(), ["original_damaged 1", "original_missing 1", "trace_not_found 1"]);
  for (const run of [2, 3]) await server.upload(fieldTrace(run));
  assert.deepEqual(reasons(await getJson(server, path)), ["trace_not_found 1"]);
});

test("each trace has its own mapping, which is read once", async (t) => {
  const server = await serve(t);
  const other = MAPPING.replace("add(int)", "put(int)");
  for (const body of [MAPPING, other]) await send(server, "POST", "/api/v1/mappings", { body });
  const ids = [];
  for (let run = 0; run < 6; run++) {
    const mapping = idOf(run % 2 ? other : MAPPING);
    ids.push((await server.upload(shrunkTrace({ properties: { run } }), { mapping })).id);
  }
  const counts = async (query = "") =>
    (await getJson(server, `${MERGED}/methods?sort=name&search=Cart&${query}`)).methods.map(
      ({ name, traces }) => `${name.split(".").at(-1)} ${traces}`,
    );
  const reads = await metric(server, "read_mappings_total");
  assert.deepEqual(await counts(), ["add 3", "put 3", "total 6"]);
  assert.equal(await metric(server, "read_mappings_total"), reads + 2);
  await patch(server, ids[1], { mapping: idOf(MAPPING) });
  assert.deepEqual(await counts(), ["add 4", "put 2", "total 6"]);
  assert.deepEqual(await counts(`mapping=${idOf(other)}`), ["put 6", "total 6"]);
  assert.deepEqual(await counts("mapping="), []);
});

test("later views read no trace, and one more trace is the only one read", async (t) => {
  const server = await serve(t);
  const ids = await uploadPhones(server);
  const reads = () => metric(server, "merged_traces_total");
  for (const view of ["?", "/flame?", "/methods?sort=p50&", `/method?method=${LOAD}&`, "/flame?clock=cpu&hide_idle=true&"])
    await getJson(server, `${MERGED}${view}label=version=4.2`);
  assert.equal(await reads(), 5);
  const totalMs = async () => (await getJson(server, `${MERGED}/methods?label=version=4.2`)).total_ns / MS;
  await server.upload(fieldTrace(7), { labels: { version: "4.2" } });
  assert.deepEqual([await totalMs(), await reads()], [9160, 6]);
  await send(server, "DELETE", `${TRACES}/${ids[4]}`);
  assert.deepEqual([await totalMs(), await reads()], [110, 6]);
  assert.equal(rowOf(await getJson(server, `${MERGED}/methods?label=version=4.2`), HANG), undefined);
  await server.upload(fieldTrace(5, { loadMs: 50, hangMs: 9000 }), { labels: { version: "4.2" } });
  assert.deepEqual([await totalMs(), await reads()], [9160, 7]);
});

test("a set past a limit is refused, by its count before any trace is read", async (t) => {
  const server = await serve(t, { args: ["--max-merged", "5", "--max-merge-memory", "1K"] });
  await uploadPhones(server);
  assertFailure(await get(server, `${MERGED}/flame`), 413, "set_too_large", /6 traces.* 5 .*--max-merged/);
  assert.equal(await metric(server, "merged_traces_total"), 0);
  assertFailure(await get(server, `${MERGED}/flame?label=version=4.2`), 413, "set_too_large", /memory/);
});

test("a merge shows its progress, holds up no query, and stops when its client leaves", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1", "--max-queries", "1", "--max-wait", "10m"] });
  const ids = (await uploadPhones(server)).sort();
  // The merge has to wait for the last trace's index to be built again.
  rmSync(join(server.dataDir, "indexes", ids[5]));
  const upload = await beginEndlessUpload(server);
  const client = await ask(server, `${MERGED}/flame?label=version`);
  const progress = () => getJson(server, `${MERGED}/progress?label=version`);
  await until(async () => (await progress()).done === 5);
  assert.deepEqual(await progress(), { merging: true, done: 5, total: 6 });
  assert.equal((await getJson(server, `${MERGED}/progress?label=device`)).merging, false);
  await getJson(server, `${TRACES}/${ids[0]}/flame`);
  client.socket.destroy();
  await untilMetric(server, "running_merges", 0);
  await until(async () => !(await progress()).merging);
  upload.socket.destroy();
  assert.equal((await getJson(server, `${MERGED}/flame?label=version`)).trace_count, 6);
});

test("a signed link shows its own set and no other", async (t) => {
  const server = await serveWithTokens(t);
  const ids = await uploadPhones(server);
  const sign = (json) => send(server, "POST", "/api/v1/links", { json: { trace: "merged", ...json }, headers: bearer(WRITE_TOKEN) });
  const { json: link } = await sign({ labels: { version: "4.2" }, since: "2024-03-02" });
  const query = new URL(link.embed_url).search.slice(1);
  assert.equal((await getJson(server, `${MERGED}/methods?${query}`)).trace_count, 4);
  assert.equal((await getJson(server, `${MERGED}/progress?${query}`)).merging, false);
  assert.equal((await fetch(link.svg_url)).status, 200);
  const signature = `signature=${link.signature}`;
  const others = [signature, `label=version=4.2&${signature}`, `${query}&since=2020-01-01`, `${query}&q=slow`, `trace=${ids[5]}&${signature}`];
  for (const other of others) assertFailure(await get(server, `${MERGED}/methods?${other}`), 403, "bad_signature");
  for (const id of ["latest", ids[1]])
    assertFailure(await get(server, `${TRACES}/${id}/methods?label=version=4.2&${signature}`), 403, "bad_signature");
  for (const path of ["export?format=folded", "methods?mapping="])
    assertFailure(await get(server, `${MERGED}/${path}&${query}`), 403, "forbidden");

  const listed = (await sign({ traces: [ids[0], ids[5]] })).json;
  const reordered = `${MERGED}/methods?trace=${ids[5]},${ids[0]}&signature=${listed.signature}`;
  assert.equal((await getJson(server, reordered)).total_ns, 70 * MS);
  const long = await sign({ traces: [ids[0], ...Array.from({ length: 300 }, (_, n) => idOf(String(n)))] });
  assert.match(await (await fetch(long.json.svg_url)).text(), /1 trace, 300 left out/);
  assertFailure(await sign({ since: "7d" }), 400, "link_needs_label");
  assert.equal((await sign({ trace: "latest", labels: { a: "b" }, since: "7d" })).status, 400);
});

test("set_revision follows the traces and their mappings, and not the view", async (t) => {
  const server = await serve(t);
  const ids = await uploadPhones(server);
  const revision = async (route = "") => (await getJson(server, `${MERGED}${route}`)).set_revision;
  const seen = [await revision()];
  assert.match(seen[0], /^[0-9a-f]{16}$/);
  for (const route of ["/methods?thread=all", "/flame?to=5ms", "/findings", `/method?method=${LOAD}`])
    assert.equal(await revision(route), seen[0], route);
  await send(server, "DELETE", `${TRACES}/${ids[0]}`);
  await server.upload(fieldTrace(7));
  seen.push(await revision());
  await patch(server, ids[1], { app: "com.example" });
  seen.push(await revision());
  assert.equal(new Set(seen).size, 3);
});

test("a method has its most common source file, whatever was merged before", async (t) => {
  const server = await serve(t);
  const fileIn = async (query) => rowOf(await getJson(server, `${MERGED}/methods?${query}`), LOAD).source_file;
  const upload = (run, file) => {
    const bytes = Buffer.from(fieldTrace(run).toString("latin1").replaceAll("Source.java", file), "latin1");
    return server.upload(bytes, { labels: { file } });
  };
  await upload(1, "Source.java");
  assert.equal(await fileIn(""), "Source.java");
  await upload(2, "Sources2.kt");
  assert.equal(await fileIn(""), "Source.java");
  assert.equal(await fileIn("label=file=Sources2.kt"), "Sources2.kt");
  await upload(3, "Sources2.kt");
  assert.equal(await fileIn(""), "Sources2.kt");
});

test("spaces around an age change nothing, and a choice that finds nothing says what to check", async (t) => {
  const server = await serve(t);
  await server.upload(fieldTrace(1));
  assert.equal((await getJson(server, `${MERGED}?since=+7d+&until=+`)).trace_count, 1);
  assertFailure(await get(server, `${MERGED}?q=nowhere`), 404, "trace_not_found", /these words/);
  assertFailure(await get(server, "/api/v1/compare?base=merged&head=merged"), 400, "bad_parameter", /head_label/);
});
