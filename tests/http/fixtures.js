// Stored data that every later release must open. A fixture never changes; a new format adds another.
import assert from "node:assert/strict";
import { bearer, getJson, READ_TOKEN, TRACES } from "./client.js";

export const FIXTURES = new URL("data-directories/", import.meta.url);

/** For a server with tokens on the directory format-2, or on stores that it was copied to. */
export async function assertHoldsFormat2(server) {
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
}
