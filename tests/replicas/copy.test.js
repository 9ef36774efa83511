// `artflame copy`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sampleApp } from "../support/profiles.js";
import { cleanEnvironment, program } from "../support/server.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import {
  bearer,
  get,
  getJson,
  idOf,
  runTrace,
  send,
  serve,
  temporaryFolder,
  TRACES,
  WRITE_TOKEN,
} from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { bucketRelay } from "./relays.js";
import { KEYS } from "./services.js";

const headers = bearer(WRITE_TOKEN);
const { apk } = sampleApp();
const access = {
  env: { ARTFLAME_WRITE_TOKEN: WRITE_TOKEN, ARTFLAME_PUBLIC_URL: "https://traces.example" },
  token: WRITE_TOKEN,
};

function copy(dataDir, args) {
  const env = { ...cleanEnvironment(), ...KEYS };
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(program, ["copy", dataDir, ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}

async function signIn(server) {
  const reply = await send(server, "POST", "/sign-in", { body: `token=${WRITE_TOKEN}` });
  return { cookie: reply.headers["set-cookie"][0].split(";")[0] };
}

async function everything(server) {
  const { traces } = await getJson(server, TRACES, headers);
  const views = ["", "/methods?thread=all", "/flame", "/export?format=original"];
  const paths = [
    ...[TRACES, "/api/v1/mappings", "/api/v1/profiles"],
    `/api/v1/mappings/${idOf(MAPPING)}/original`,
    ...["", "/contents", "/original"].map((view) => `/api/v1/profiles/${idOf(apk)}${view}`),
    ...traces.flatMap(({ id }) => views.map((view) => `${TRACES}/${id}${view}`)),
  ];
  const replies = {};
  for (const path of paths) {
    const { status, text } = await get(server, path, headers);
    assert.equal(status, 200, path);
    replies[path] = text;
  }
  return replies;
}

test("a copy that is killed and run again gives the same ids, numbers and links", async (t) => {
  const dataDir = temporaryFolder();
  const single = await serve(t, { dataDir, ...access });
  await single.upload(shrunkTrace(), { mapping: new Blob([MAPPING]), title: "Shrunk ü" });
  for (const run of [1, 3])
    await send(single, "POST", `/api/v1/mappings?label=run=${run}`, { body: MAPPING, headers });
  await single.upload(apk, { title: "Release", labels: { a: "b" } });
  for (const run of [1, 2, 3, 4, 2])
    await single.upload(runTrace(run), { labels: { run, z: "", a: "'" }, app: "okhttp3" });
  await send(single, "PATCH", `${TRACES}/latest`, { json: { pinned: true }, headers });
  const json = { trace: idOf(runTrace(1)) };
  const link = await send(single, "POST", "/api/v1/links", { json, headers });
  const [kept, ended] = [await signIn(single), await signIn(single)];
  await send(single, "POST", "/sign-out", { headers: ended });
  const expected = await everything(single);

  const stores = createDeployment();
  const early = await copy(dataDir, stores.args());
  assert.deepEqual([early.status, /Another artflame is using/.test(early.stderr)], [1, true]);
  await single.stop();
  const replica = await stores.replica(t, access);

  const relay = await bucketRelay(t);
  const first = copy(dataDir, stores.args({ bucketPort: relay.port }));
  let puts = 0;
  relay.handle = async ({ method }, forward) => {
    const reply = await forward();
    if (method === "PUT" && ++puts === 4) await (first.child.kill("SIGKILL"), first);
    return reply;
  };
  assert.equal((await first).status, "SIGKILL");
  const outcome = (stdout) => ({ status: 0, stdout, stderr: "" });
  const again = () => copy(dataDir, stores.args());
  assert.deepEqual(await again(), outcome("4 copied, 3 already there, 0 left out\n"));
  assert.deepEqual(await again(), outcome("0 copied, 7 already there, 0 left out\n"));

  assert.deepEqual(await everything(replica), expected);
  await getJson(replica, `${TRACES}/${json.trace}?signature=${link.json.signature}`);
  await getJson(replica, TRACES, kept);
  assert.equal((await get(replica, TRACES, ended)).status, 401);
});

test("a damaged file is named and left out, and replicas in use keep their keys", async (t) => {
  const dataDir = temporaryFolder();
  cpSync(new URL("../http/data-directories/format-2", import.meta.url), dataDir, {
    recursive: true,
  });
  const [damaged, ...whole] = readdirSync(join(dataDir, "originals")).sort();
  writeFileSync(join(dataDir, "originals", damaged), "other bytes");
  const stores = createDeployment();
  const replica = await stores.replica(t);
  const { id } = await replica.upload(runTrace("own"));
  const keys = stores.query("SELECT * FROM secrets ORDER BY name");

  const { status, stdout, stderr } = await copy(dataDir, stores.args());
  assert.deepEqual([status, stdout], [1, "3 copied, 0 already there, 1 left out\n"]);
  assert.match(stderr, new RegExp(`keys of its own.*${damaged} has changed`, "s"));
  assert.deepEqual(stores.storedIds(), [id, ...whole].sort());
  assert.equal(stores.query("SELECT * FROM secrets ORDER BY name"), keys);
  assert.match((await copy(temporaryFolder(), stores.args())).stderr, /not a data directory/);
});
