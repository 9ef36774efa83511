// Traces that release 0.1.0 stored give their measurements without being asked for.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import assert from "node:assert/strict";
import { getJson, serve, temporaryFolder, TRACES, until } from "./client.js";
import { assertMeasuresFixture, FIXTURES, LABEL_AS_BENCHMARK } from "./fixtures.js";

function labelledDirectory() {
  const dataDir = temporaryFolder();
  cpSync(new URL("format-2", FIXTURES), dataDir, { recursive: true });
  execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), LABEL_AS_BENCHMARK]);
  return dataDir;
}

test("old traces with the label benchmark are measured in the background", async (t) => {
  await assertMeasuresFixture(await serve(t, { dataDir: labelledDirectory() }));
});

test("an old trace that cannot be read is logged, and holds up no other", async (t) => {
  const dataDir = labelledDirectory();
  const oldest = "SELECT id FROM traces ORDER BY sequence LIMIT 1";
  const lost = String(execFileSync("sqlite3", [join(dataDir, "catalog.sqlite"), oldest])).trim();
  rmSync(join(dataDir, "originals", lost));
  const server = await serve(t, { dataDir });
  const series = async () => (await getJson(server, "/api/v1/trends?metric=busyMs")).series;
  await until(async () => (await series()).length && server.log().includes(`${lost} gives no`));
  const { id } = await getJson(server, `${TRACES}/latest`);
  assert.deepEqual(
    (await series()).flatMap(({ builds }) => builds.map(({ build }) => build)),
    [id.slice(0, 8)],
  );
});
