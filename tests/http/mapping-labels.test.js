// A mapping with labels applies to the traces that have them and no mapping of their own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { assertFailure, getJson, send, serve, TRACES, until } from "./client.js";

const MAPPINGS = "/api/v1/mappings";

/** Stores a mapping that calls the app's class `name`. */
async function storeMapping(server, name, ...labels) {
  const query = new URLSearchParams(labels.map((label) => ["label", label]));
  const body = MAPPING.replace("com.example.shop.Cart", `org.${name.toLowerCase()}.${name}`);
  return (await send(server, "POST", `${MAPPINGS}?${query}`, { body })).json;
}

let runs = 0;
const storeTrace = (server, labels, fields) =>
  server.upload(shrunkTrace({ properties: { run: ++runs } }), { labels, ...fields });

async function classOf(server, { id }) {
  const { methods } = await getJson(server, `${TRACES}/${id}/methods?sort=total`);
  return methods[0].name.split(".").at(-2);
}

const setLabels = (server, { kind, id }, labels) =>
  send(server, "PATCH", `/api/v1/${kind}s/${id}`, { json: { labels } });

test("a mapping applies by its labels, whichever arrived first", async (t) => {
  const server = await serve(t);
  const own = await storeMapping(server, "Own");
  const traces = [
    await storeTrace(server, { version: "4.2", device: "slow" }),
    await storeTrace(server, { version: "4.2" }, { mapping: own.id }),
    await storeTrace(server, { version: "4.20" }),
  ];
  const classes = () => Promise.all(traces.map((trace) => classOf(server, trace)));
  assert.deepEqual(await classes(), ["a", "Own", "a"]);
  const mapping = await storeMapping(server, "Field", "version=4.2");
  assert.equal(mapping.trace_count, 1);
  const later = await storeTrace(server, { version: "4.2" });
  traces.push(later);
  assert.deepEqual(await classes(), ["Field", "Own", "a", "Field"]);
  assert.deepEqual(
    [later.mapping, later.mapping_by_labels.id, later.app_packages],
    [null, mapping.id, ["org.field"]],
  );
  await until(async () => (await getJson(server, `${TRACES}?q=org.field`)).total === 2);
});

test("the mapping with the most labels applies, then the newest, and the next after a deletion", async (t) => {
  const server = await serve(t);
  const trace = await storeTrace(server, { version: "1", flavor: "free" });
  const exact = await storeMapping(server, "Exact", "version=1", "flavor=free");
  const older = await storeMapping(server, "Older", "version=1");
  const newer = await storeMapping(server, "Newer", "version=1");
  await storeMapping(server, "Paid", "version=1", "flavor=paid");
  // As it comes beside a trace, without labels.
  await storeMapping(server, "Older");
  for (const [{ id }, name] of [
    [exact, "Exact"],
    [newer, "Newer"],
    [older, "Older"],
  ]) {
    assert.equal(await classOf(server, trace), name);
    assert.equal((await send(server, "DELETE", `${MAPPINGS}/${id}`)).status, 204);
  }
  assert.equal(await classOf(server, trace), "a");
  await until(async () => (await getJson(server, `${TRACES}?q=org.`)).total === 0);
});

test("a change of labels or of the trace's own mapping takes effect at once", async (t) => {
  const server = await serve(t);
  const trace = await storeTrace(server, { version: "1" });
  const mapping = await storeMapping(server, "Field", "version=2");
  const own = await storeMapping(server, "Own");
  const changed = await setLabels(server, trace, { version: "2" });
  assert.deepEqual(changed.json.app_packages, ["org.field"]);
  for (const [id, name] of [
    [own.id, "Own"],
    [null, "Field"],
  ]) {
    await send(server, "PATCH", `${TRACES}/${trace.id}`, { json: { mapping: id } });
    assert.equal(await classOf(server, trace), name);
  }
  await setLabels(server, mapping, { version: null });
  assert.equal(await classOf(server, trace), "a");
});

test("the labels of each upload of the same mapping apply, until they are taken off", async (t) => {
  const server = await serve(t);
  const sets = [{ version: "4.2" }, { flavor: "free", version: "4.2.1" }, { channel: "beta" }];
  const traces = [];
  for (const labels of [...sets, { version: "4.2.1" }]) traces.push(await storeTrace(server, labels));
  const classes = () => Promise.all(traces.map((trace) => classOf(server, trace)));
  await storeMapping(server, "Field", "version=4.2");
  await storeMapping(server, "Field", "version=4.2.1", "flavor=free");
  await storeMapping(server, "Field", "channel=beta");
  await storeMapping(server, "Field", "version=4.2");
  const mapping = await storeMapping(server, "Field", "flavor=free", "version=4.2.1");
  assert.deepEqual(
    [mapping.labels, mapping.other_labels, mapping.trace_count, mapping.differences],
    [sets[0], sets.slice(1), 3, []],
  );
  assert.deepEqual(await classes(), ["Field", "Field", "Field", "a"]);
  const later = await storeTrace(server, { ...sets[1], channel: "beta" });
  assert.deepEqual(later.mapping_by_labels.labels, sets[1]);
  for (const query of ["label=version=4.2", "label=version=4.2.1", "q=beta"])
    assert.deepEqual((await getJson(server, `${MAPPINGS}?${query}`)).mappings[0].other_labels, sets.slice(1));

  await storeMapping(server, "Newer", "version=4.2.1");
  assert.deepEqual(await classes(), ["Field", "Field", "Field", "Newer"], "the larger set wins");
  const change = (json) => send(server, "PATCH", `${MAPPINGS}/${mapping.id}`, { json });
  const changed = await change({ other_labels: [{ " channel ": " beta" }], labels: { version: null } });
  assert.deepEqual(changed.json.other_labels, [sets[2]]);
  assert.deepEqual(await classes(), ["a", "Newer", "Field", "Newer"]);
  const stale = await change({ other_labels: [], expected: { other_labels: sets.slice(1) } });
  assertFailure(stale, 409, "edit_conflict", /other_labels/);
  assert.equal((await send(server, "DELETE", `${MAPPINGS}/${mapping.id}`)).status, 204);
  assert.deepEqual(await classes(), ["a", "Newer", "a", "Newer"]);
});

test("a mapping's other labels are checked, and their number is limited", async (t) => {
  const server = await serve(t);
  const { id } = await storeMapping(server, "Field", "version=0");
  const change = (sets) => send(server, "PATCH", `${MAPPINGS}/${id}`, { json: { other_labels: sets } });
  for (const sets of [null, { a: "b" }, [{}], ["a=b"], [{ a: null }], [{ a: 1 }], [{ " ": "b" }]])
    assert.equal((await change(sets)).status, 400, JSON.stringify(sets));
  const most = Array.from({ length: 200 }, (_, i) => ({ version: `${i + 1}` }));
  assert.equal((await change(most)).status, 200);
  assert.equal((await storeTrace(server, { version: "200" })).mapping_by_labels.id, id);
  assert.match(JSON.stringify(await storeMapping(server, "Field", "version=201")), /too_many_labels/);
  assert.deepEqual((await getJson(server, `${MAPPINGS}/${id}`)).other_labels, most);
});
