// The history and the webhooks on several replicas, and after `artflame copy`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { getJson, serve, temporaryFolder, until } from "../http/client.js";
import { METRIC, range, TRENDS, uploadNight, uploadSlowdown } from "../support/nights.js";
import { listen } from "../support/webhook.js";
import { cleanEnvironment, program } from "../support/server.js";
import { createDeployment } from "./deployment.js";
import { KEYS } from "./services.js";

const branchesOf = (listener) => listener.requests.map(({ json }) => json.branch).sort();

test("of the replicas that take builds at once, one sends each message", async (t) => {
  const stores = createDeployment();
  // The slow answer gives the other replica time to find the same message.
  const listener = await listen(t, (response) => setTimeout(() => response.end(), 600));
  const replicas = await stores.pair(t, { args: ["--webhook", listener.url] });
  const branches = ["a", "b", "c", "d"];
  await Promise.all(
    branches.map(async (branch, i) => {
      for (const night of range(1, 14)) {
        const options = { nights: [night], labels: { branch }, model: branch };
        await uploadSlowdown(replicas[(night + i) % 2], options);
      }
    }),
  );
  await until(() => stores.query("SELECT sum(is_delivered) FROM alerts") === "4");
  assert.deepEqual(branchesOf(listener), branches);
  assert.deepEqual(await getJson(replicas[0], TRENDS), await getJson(replicas[1], TRENDS));
});

test("another replica sends what one that crashed had begun to", async (t) => {
  const stores = createDeployment();
  const listener = await listen(t, () => {});
  const options = { args: ["--webhook", listener.url] };
  const first = await stores.replica(t, options);
  await uploadSlowdown(first);
  await until(() => listener.requests.length);
  await first.kill();
  listener.answer = (response) => response.end();
  stores.query("UPDATE deliveries SET due_at_ms = due_at_ms - 30000"); // The lease runs out.
  await stores.replica(t, options);
  await until(() => stores.query("SELECT sum(is_delivered) FROM alerts") === "1");
  assert.deepEqual(branchesOf(listener), ["main", "main"]);
});

test("a copy has the same series and steps, and announces none of them again", async (t) => {
  const dataDir = temporaryFolder();
  const single = await serve(t, { dataDir });
  await uploadSlowdown(single, { labels: { commit: "abc" } });
  await uploadNight(single, 15, { [METRIC]: 400 }, { fingerprint: "new" });
  const before = await getJson(single, TRENDS);
  await single.stop();

  const stores = createDeployment();
  const env = { ...cleanEnvironment(), ...KEYS };
  for (let copy = 0; copy < 2; copy++)
    await promisify(execFile)(program, ["copy", dataDir, ...stores.args()], { env });
  assert.deepEqual(await getJson(await stores.replica(t), TRENDS), before);
  assert.equal(stores.query("SELECT count(*) FROM alerts"), "0");
});
