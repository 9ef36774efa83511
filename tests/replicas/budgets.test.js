// Stored budgets on several replicas, and after `artflame copy`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getJson, send, serve, temporaryFolder, until } from "../http/client.js";
import { METRIC, uploadNight } from "../support/nights.js";
import { listen } from "../support/webhook.js";
import { execute } from "../support/cli.js";
import { program } from "../support/server.js";
import { createDeployment } from "./deployment.js";
import { KEYS } from "./services.js";

test("a copied budget is not announced again until it was met, and then by one replica", async (t) => {
  const dataDir = temporaryFolder();
  const single = await serve(t, { dataDir });
  await uploadNight(single, 55, 300);
  await send(single, "POST", "/api/v1/budgets", { json: { budget: `${METRIC}=350` } });
  await uploadNight(single, 56, 400);
  await single.stop();

  const stores = createDeployment();
  for (let copy = 0; copy < 2; copy++)
    assert.equal(execute(program, ["copy", dataDir, ...stores.args()], { env: KEYS }).status, 0);
  // The slow answer gives the other replica time to find the same message.
  const listener = await listen(t, (response) => setTimeout(() => response.end(), 600));
  const replicas = await stores.pair(t, { args: ["--webhook", listener.url] });
  const { items } = await getJson(replicas[1], "/api/v1/budgets");
  assert.deepEqual(items.map(({ status }) => status), ["exceeded"]);
  for (const [i, ms] of [400, 300, 400, 400].entries()) await uploadNight(replicas[i % 2], 57 + i, ms);
  await until(() => stores.query("SELECT min(is_delivered) FROM alerts") === "1");
  assert.deepEqual(listener.requests.map(({ json }) => json.build), ["59"]);
});
