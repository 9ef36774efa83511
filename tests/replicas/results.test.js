// Benchmark results where there are several replicas, or the stores have had an earlier life.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { getJson, send, serve, temporaryFolder, TRACES } from "../http/client.js";
import { assertMeasuresFixture, FIXTURES, LABEL_AS_BENCHMARK } from "../http/fixtures.js";
import { succeed } from "../support/cli.js";
import { nightFiles, nights } from "../support/nights.js";
import { program } from "../support/server.js";
import { zip } from "../support/zip.js";
import { createDeployment } from "./deployment.js";
import { KEYS, minio, UNSIGNED } from "./services.js";

const uploadNight = (server, night) =>
  server.upload(zip(nightFiles(night)), {
    labels: { build: night },
    recorded_at: new Date(Date.UTC(2026, 2, night)).toISOString(),
  });

async function builds(server) {
  const { series } = await getJson(server, "/api/v1/trends");
  return series.map((each) => each.builds.map(({ build, runs }) => [Number(build), runs.length]));
}

test("two replicas that get the same zips at once count each of them once", async (t) => {
  const stores = createDeployment();
  const replicas = [await stores.replica(t), await stores.replica(t)];
  for (const night of nights(5).reverse())
    await Promise.all(replicas.map((replica) => uploadNight(replica, night)));
  for (const replica of replicas)
    assert.deepEqual(await builds(replica), [nights(5).map((night) => [night, 10])]);
});

test("after a copy, result files keep their numbers and their traces", async (t) => {
  const dataDir = temporaryFolder();
  const single = await serve(t, { dataDir });
  await uploadNight(single, 1);
  const [trace, results] = (await uploadNight(single, 2)).items;
  await single.stop();
  const stores = createDeployment();
  succeed(program, ["copy", dataDir, ...stores.args()], { env: KEYS });

  const replica = await stores.replica(t);
  assert.equal((await uploadNight(replica, 2)).build.has_changed, false);
  await send(replica, "PATCH", `/api/v1/results/${results.id}`, { json: { labels: { build: "3" } } });
  assert.deepEqual(await builds(replica), [[1, 3].map((night) => [night, 10])]);
  assert.equal((await getJson(replica, `${TRACES}/${trace.id}`)).labels.build, "3");
});

test("the traces in a database of release 0.1.0 are measured, once", async (t) => {
  const stores = createDeployment();
  const dump = readFileSync(new URL("databases/format-1.sql", import.meta.url), "utf8");
  stores.query(dump);
  stores.query(LABEL_AS_BENCHMARK);
  for (const name of stores.query("SELECT name FROM blobs").split("\n")) {
    const file = fileURLToPath(new URL(`format-2/originals/${name.slice(0, 32)}`, FIXTURES));
    minio.request("PUT", stores.root + name, [...UNSIGNED, "--data-binary", `@${file}`]);
  }
  const [replica] = await Promise.all([stores.replica(t), stores.replica(t)]);
  await assertMeasuresFixture(replica);
});
