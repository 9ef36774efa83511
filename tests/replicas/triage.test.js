// The marks of steps, with PostgreSQL behind the servers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getJson, send, serve, temporaryFolder } from "../http/client.js";
import { execute } from "../support/cli.js";
import { levelsOf, uploadNights } from "../support/nights.js";
import { program } from "../support/server.js";
import { createDeployment } from "./deployment.js";
import { KEYS } from "./services.js";

test("a copied mark reaches each replica, and copying again keeps a later one", async (t) => {
  const stepOf = async (server) => (await getJson(server, "/api/v1/trends?summary=true")).steps[0];
  const dataDir = temporaryFolder();
  const single = await serve(t, { dataDir });
  await uploadNights(single, levelsOf([12, 300], [4, 360]));
  const path = `/api/v1/steps/${(await stepOf(single)).id}`;
  await send(single, "PATCH", path, { json: { status: "expected", comment: "The new feed" } });
  const marked = await stepOf(single);
  await single.stop();

  const stores = createDeployment();
  const copy = () => execute(program, ["copy", dataDir, ...stores.args()], { env: KEYS });
  assert.equal(copy().status, 0);
  const [one, other] = [await serve(t, stores.options()), await serve(t, stores.options())];
  assert.deepEqual(await stepOf(one), marked);
  await send(one, "PATCH", path, { json: { status: "fixed" } });
  assert.equal(copy().status, 0);
  const { status, comment } = await stepOf(other);
  assert.deepEqual([status, comment], ["fixed", "The new feed"]);
});
