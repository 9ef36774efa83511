// Retention never takes a file from an upload that is running, or from the reply that lists it.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { largeTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";
import {
  assertFailure,
  beginUpload,
  files,
  form,
  FORM_TYPE,
  getJson,
  idOf,
  postRaw,
  runTrace,
  send,
  serve,
  TRACES,
  until,
} from "./client.js";

const TINY = { args: ["--max-storage", "1B"] };

async function listed(server, kind = "traces") {
  const page = await getJson(server, `/api/v1/${kind}?limit=0`);
  return page[kind].map(({ id }) => id).sort();
}

test("every trace that a zip's reply lists stays until the next upload", async (t) => {
  const server = await serve(t, TINY);
  await server.upload(runTrace("earlier"));
  const runs = [1, 2, 3, 4, 5].map((run) => [`${run}.trace`, runTrace(run)]);
  const { items } = await server.upload(zip(Object.fromEntries(runs)));
  const ids = items.map(({ id }) => id).sort();
  assert.equal(ids.length, 5);

  // A refused upload does not count as the next one.
  assertFailure(await postRaw(server, "not a trace"), 415);
  await sleep(600); // Long enough for the retention that follows each upload.
  assert.deepEqual(await listed(server), ids);

  const { id } = await server.upload(runTrace("next"));
  await until(async () => (await listed(server)).join() === id);
});

test("uploads that run at once all succeed, each with its own mapping", async (t) => {
  const server = await serve(t, TINY);
  const rules = (run) => Buffer.from(`HSPLa/a;->run${run}()V\n`);
  const client = async (_, n) => {
    for (let run = n * 10; run < n * 10 + 10; run++) {
      const mapping = `${MAPPING}# ${run}\n`;
      const bytes = run % 3 ? shrunkTrace({ properties: { run } }) : rules(run);
      const reply = await server.upload(bytes, { mapping: new Blob([mapping]) });
      assert.equal(reply.mapping, idOf(mapping));
      if (reply.kind === "trace") assert.notEqual(reply.findings, null);
    }
  };
  await Promise.all(Array.from({ length: 4 }, client));
  await until(async () => (await listed(server)).length <= 2);
});

test("a mapping that an upload has named outlasts both rules while the file arrives", async (t) => {
  const bytes = largeTrace(2 << 20);
  const mapping = idOf(MAPPING);
  const ways = [
    [bytes, `${TRACES}?mapping=${mapping}`],
    [form(["mapping", mapping], ["trace", bytes, "a"]), TRACES, { "Content-Type": FORM_TYPE }],
  ];
  for (const way of ways) {
    const server = await serve(t, { args: [...TINY.args, "--max-age", "2s"] });
    const storeMapping = (body) => send(server, "POST", "/api/v1/mappings", { body });
    await storeMapping(MAPPING);
    const slow = await beginUpload(server, ...way);
    const hasGrown = (name) => statSync(join(server.dataDir, "scratch", name)).size > 1e5;
    await until(() => files(server, "scratch").some(hasGrown));
    await storeMapping("a.B -> c.d:\n");
    await until(async () => (await listed(server, "mappings")).length < 2);
    assert.deepEqual(await listed(server, "mappings"), [mapping]);
    assert.match(await slow.finish(), /^HTTP\/1.1 201/);
  }
});

test("an abandoned upload lets go of its mapping", async (t) => {
  const server = await serve(t, TINY);
  const storeMapping = (body) => send(server, "POST", "/api/v1/mappings", { body });
  await storeMapping(MAPPING);
  const slow = await beginUpload(server, shrunkTrace(), `${TRACES}?mapping=${idOf(MAPPING)}`);
  const { id } = (await storeMapping("a.B -> c.d:\n")).json;
  assert.equal((await listed(server, "mappings")).length, 2);
  slow.socket.destroy();
  await until(async () => (await listed(server, "mappings")).join() === id);
});
