// Samples can give a call more CPU than wall time. In no view of a set may that cancel the waiting
// of another trace.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAIN_THREAD, sample, writeSimpleperf } from "../support/simpleperf.js";
import { get, getJson, idOf, serve, TRACES } from "./client.js";

const [LOAD, PARSE] = ["com.example.app.Main.load", "com.example.app.Main.parse"];
const NAMES = [LOAD, PARSE, "android.view.View.draw"];
const IDLE = "android.os.MessageQueue.nativePollOnce";
const SELECTIONS = [
  "thread=main",
  "thread=all&hide_idle=true&category=app",
  `transform=focus:${PARSE}`,
  `hide_idle=true&transform=recursion:${LOAD}&transform=drop:${PARSE}&category=android`,
  `thread=all&transform=merge:${LOAD}&transform=collapse:${PARSE}`,
];

/** Random stacks on two threads. A sample's CPU time is up to nearly twice the time between samples. */
function recording(seed) {
  const below = (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
  const stack = () => [...Array.from({ length: 1 + below(3) }, () => NAMES[below(3)]), ...(below(6) ? [] : [IDLE])];
  return writeSimpleperf(
    Array.from({ length: 80 }, (_, i) => sample(100 + 50 * i, stack(), 1 + below(180), MAIN_THREAD + (i % 2))),
  );
}

/** The sum of each key's values, without those that are zero. */
function addUp(entries) {
  const sums = {};
  for (const [key, ns] of entries) if (ns) sums[key] = (sums[key] ?? 0) + ns;
  return sums;
}

const boxes = ({ nodes }) =>
  ["self", "total"].flatMap((time) =>
    nodes.key.map((key, i) => [
      `${time} of ${key}`,
      nodes[`${time}_waiting_ns`]?.[i] ?? Math.max(0, nodes[`${time}_wall_ns`][i] - nodes[`${time}_cpu_ns`][i]),
    ]),
  );

const wholes = (reply) => [
  ...["total_ns", "idle_ns", "filtered_ns"].map((name) => [name, reply[name]]),
  ...Object.entries(reply.categories),
  ["matches", reply.matches.total_ns],
];

const rows = (reply) =>
  ["methods", "method", "callers", "callees"].flatMap((part) =>
    [reply[part] ?? []].flat().flatMap((row) => ["self_ns", "total_ns"].map((time) => [`${part} ${row.name} ${time}`, row[time]])),
  );

/** A set calls each trace's main thread "main". */
const stacks = (folded) =>
  folded.replace(/^com\.example\.app;/gm, "main;").trim().split("\n").map((line) => line.split(" ")).map(([stack, ns]) => [stack, Number(ns)]);

test("each view's waiting time is the sum of the traces' own", async (t) => {
  const server = await serve(t);
  const recordings = [11, 2222, 333333, 44444444].map(recording);
  for (const bytes of recordings) await server.upload(bytes);
  const ask = (id, path) => getJson(server, `${TRACES}/${id}/${path}&clock=waiting&app=com.example.app`);
  const askText = async (id, path) => (await fetch(`${server.url}${TRACES}/${id}/${path}&clock=waiting&app=com.example.app`)).text();
  async function assertSums(path, read, request = ask) {
    const [merged, ...each] = await Promise.all(["merged", ...recordings.map(idOf)].map((id) => request(id, path)));
    assert.notDeepEqual(addUp(read(merged)), {}, path);
    assert.deepEqual(addUp(read(merged)), addUp(each.flatMap(read)), path);
  }
  async function withAllRowsOpen(path) {
    let open = "";
    for (let depth = 0; depth < 4; depth++)
      open = (await ask("merged", path + open)).nodes.key.map((key) => `&open=${key}`).join("");
    return path + open;
  }

  for (const selection of SELECTIONS) {
    for (const view of ["inverted=false", "inverted=true", `callers_of=${PARSE}`]) {
      const path = await withAllRowsOpen(`flame?${selection}&${view}&search=load|draw&width=0&limit=1000`);
      await assertSums(path, (reply) => [...boxes(reply), ...wholes(reply)]);
    }
    await assertSums(`methods?${selection}`, rows);
    await assertSums(`export?format=folded&${selection}`, stacks, askText);
  }
  await assertSums(`method?thread=all&method=${LOAD}`, rows);

  const { nodes } = await ask("merged", "flame?inverted=true");
  assert.ok(nodes.key.some((_, i) => nodes.total_waiting_ns[i] > Math.max(0, nodes.total_wall_ns[i] - nodes.total_cpu_ns[i])));
  const { method } = await ask("merged", `method?method=${LOAD}`);
  assert.deepEqual([method.self_waiting_ns, method.total_waiting_ns], [method.self_ns, method.total_ns]);
  const onWall = (await getJson(server, `${TRACES}/merged/method?method=${LOAD}`)).method;
  assert.deepEqual([onWall.total_cpu_ns, onWall.total_waiting_ns], [method.total_cpu_ns, null]);
  assert.equal((await get(server, `${TRACES}/merged/export?format=html&clock=waiting`)).status, 200);
});
