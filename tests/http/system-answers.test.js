// The answers about a system trace, over HTTP.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, json, output } from "../support/cli.js";
import { coldLaunch } from "../support/system-traces.js";
import { assertFailure, get, getJson, serve, TRACES } from "./client.js";

test("an upload's reply has the top findings, and the routes give what the commands do", async (t) => {
  const server = await serve(t);
  const bytes = coldLaunch().perfetto();
  const { id, findings } = await server.upload(bytes);
  const local = file("cold.perfetto-trace", bytes);
  const brief = ({ rule, time_ns, states }) => ({ rule, time_ns, states });
  assert.deepEqual(findings.map(brief), json("findings", local, "--limit=3").findings.map(brief));

  const path = `${TRACES}/${id}`;
  assert.deepEqual(await getJson(server, `${path}/findings`), json("findings", local));
  assert.deepEqual(
    await getJson(server, `${path}/metrics?range=startup`),
    json("metrics", local, "--range=startup"),
  );
  assert.equal((await get(server, `${path}/metrics?format=csv`)).text, output("metrics", local, "--csv"));
  assertFailure(await get(server, `${path}/metrics?format=markdown`), 400, "bad_parameter");
});
