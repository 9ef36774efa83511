// Stored data that every later release must open. A fixture never changes; a new format adds another.
import assert from "node:assert/strict";
import { assertFailure, bearer, get, getJson, READ_TOKEN, runTrace, TRACES, until } from "./client.js";

export const FIXTURES = new URL("data-directories/", import.meta.url);

// Format 3 is format 2 after its migration, with samples.trace deleted and uploaded again.
const LINKS_TO_SAMPLES = {
  2: "0.c811b9e57560e24d9c4b3acb474c9c6f3a63f6a9ac8e091b",
  3: "0.3b86a52c69720e14222edbe4b483355fafa6d64ca8e6add4",
};

/** For a server with tokens on the directory of that format, or on stores that it was copied to. */
export async function assertHoldsFixture(server, format) {
  const read = (path) => getJson(server, path, bearer(READ_TOKEN));
  const [samples, shrunk] = (await read(TRACES)).traces;
  assert.deepEqual(
    [samples, shrunk].map((trace) => [trace.title, trace.labels, trace.app, trace.pinned]),
    [
      ["samples.trace", { synthetic: "true" }, "com.example.app", false],
      ["Kälte start", { build: "release", synthetic: "true" }, null, true],
    ],
  );
  const heaviest = async ({ id }) => {
    const [{ name, self_ns }] = (await read(`${TRACES}/${id}/methods?clock=cpu`)).methods;
    return [name, self_ns];
  };
  assert.deepEqual(await heaviest(samples), ["com.example.app.Main.load", 200e3]);
  assert.deepEqual(await heaviest(shrunk), ["com.example.shop.Cart.add", 5e6]);

  const [{ id, title, labels, mapping }] = (await read("/api/v1/profiles")).profiles;
  assert.deepEqual([title, labels, mapping], ["Baseline", { synthetic: "true" }, shrunk.mapping]);
  const coverage = await read(`${TRACES}/${shrunk.id}/coverage?profile=${id}`);
  assert.deepEqual([coverage.covered_methods, coverage.total_methods], [1, 3]);

  const link = "label=build=release&signature=0.35c20e2cb9eb95be7b6f2f81afce1aa126c3503c2d0d9289";
  assert.equal((await getJson(server, `${TRACES}/latest?${link}`)).id, shrunk.id);
  const toShrunk = "0.75c0cff755c1dc1b02fe13ba5776b1cc0570af629156aa44";
  await getJson(server, `${TRACES}/${shrunk.id}?signature=${toShrunk}`);
  for (const [made, signature] of Object.entries(LINKS_TO_SAMPLES)) {
    const { status } = await get(server, `${TRACES}/${samples.id}?signature=${signature}`);
    assert.equal(status, Number(made) === format ? 200 : 403);
  }
  const unlabelled = "0.1f17cda2493aee8e6761407f26761e3711a2e52c14ed9a9c";
  const refused = await get(server, `${TRACES}/latest?signature=${unlabelled}`);
  assertFailure(refused, 403, "link_needs_label");

  assert.equal((await read("/api/v1/profiles?label=synthetic=true&q=baseline")).total, 1);
  assert.equal((await read(`/api/v1/mappings/${mapping}`)).file_name, "mapping.txt");
  const { steps } = await read("/api/v1/trends?summary=true");
  assert.deepEqual(
    steps.map(({ build, status, comment }) => [build, status, comment]),
    format < 3 ? [] : [["11", "expected", "The new feed"]],
  );
  const { items } = await read("/api/v1/budgets");
  assert.deepEqual(
    items.map(({ budget, branch, status, exceeded }) => [budget, branch, status, exceeded[0].build]),
    format < 3 ? [] : [["cold:timeToInitialDisplayMs=350", "main", "exceeded", "14"]],
  );
  assert.equal((await server.upload(runTrace(1))).id, (await read(`${TRACES}/latest`)).id);
}

/** For the catalogs of release 0.1.0. */
export const LABEL_AS_BENCHMARK = "INSERT INTO labels SELECT id, 'benchmark', 'old' FROM traces";

/** For a server on such a catalog: each trace becomes a build with its own date and numbers. */
export async function assertMeasuresFixture(server) {
  const builds = async () =>
    (await getJson(server, "/api/v1/trends?benchmark=old&metric=busyMs")).series
      .flatMap((series) => series.builds)
      .map(({ build, recorded_at, runs }) => [build, Date.parse(recorded_at), runs]);
  const expected = [];
  for (const { id, labels, recorded_at } of (await getJson(server, TRACES)).traces) {
    const { metrics } = await getJson(server, `${TRACES}/${id}/metrics`);
    const { runs } = metrics.find(({ name }) => name === "busyMs");
    expected.push([labels.build ?? id.slice(0, 8), Date.parse(recorded_at), runs]);
  }
  await until(async () => (await builds()).length === 2);
  assert.deepEqual((await builds()).sort(), expected.sort());
}
