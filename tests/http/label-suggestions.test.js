import assert from "node:assert/strict";
import { test } from "node:test";
import { call, writeTrace } from "../support/traces.js";
import { getJson, serve } from "./client.js";

const traceOf = (us) => writeTrace({ threads: [{ name: "main", steps: [call("a.B.run", us)] }] });

test("an old version is still suggested after a thousand traces of the next", async (t) => {
  const server = await serve(t);
  const upload = (session, version = "4.2") =>
    server.upload(traceOf(session), { labels: { version, session } });
  await upload(1, "4.1");
  await upload(2);
  for (let first = 3; first < 1002; first += 9)
    await Promise.all(Array.from({ length: 9 }, (_, i) => upload(first + i)));
  const { labels, total } = await getJson(server, "/api/v1/labels?limit=1000&offset=1000");
  assert.deepEqual([total, labels], [1002, ["session=2", "version=4.1"]]);
});
