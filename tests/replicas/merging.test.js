import assert from "node:assert/strict";
import { test } from "node:test";
import { getJson, metric, send, TRACES } from "../http/client.js";
import { fieldTrace } from "../support/field-traces.js";
import { createDeployment } from "./deployment.js";

test("a replica merges what another has stored, and follows its changes", async (t) => {
  const [a, b] = await createDeployment().pair(t);
  const upload = (run) => a.upload(fieldTrace(run, { loadMs: run }), { labels: { version: "4.2" } });
  const path = `${TRACES}/merged/methods?label=version=4.2`;
  async function assertBothHave(totalMs) {
    const table = await getJson(b, path);
    assert.equal(table.total_ns, totalMs * 1e6);
    assert.deepEqual(table, await getJson(a, path));
  }
  const { id } = await upload(1);
  for (const run of [2, 4]) await upload(run);
  await assertBothHave(7);
  await upload(8);
  await assertBothHave(15);
  await send(a, "DELETE", `${TRACES}/${id}`);
  await assertBothHave(14);
  assert.equal(await metric(b, "merged_traces_total"), 4);
});
