// The suites of tests/http that exercise the stores, with PostgreSQL and S3 behind each server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stores, temporaryFolder } from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { minio, UNSIGNED } from "./services.js";

// A server that is started again on its data directory gets its stores again too.
const byDirectory = new Map();
const behind = (server) => byDirectory.get(server.dataDir);
const single = { ...stores };
Object.assign(stores, {
  async start(options = {}) {
    const deployment = byDirectory.get(options.dataDir) ?? createDeployment();
    const server = await single.start(deployment.options(options));
    byDirectory.set(server.dataDir, deployment);
    return server;
  },
  originals: (server) => behind(server).storedIds(),
  readOriginal: (server, id) => minio.request("GET", behind(server).objectPath(id)),
  loseOriginal: (server, id) => minio.request("DELETE", behind(server).objectPath(id)),
  replaceOriginal(server, id, bytes) {
    const file = join(temporaryFolder(), id);
    writeFileSync(file, bytes);
    minio.request("PUT", behind(server).objectPath(id), [...UNSIGNED, "--data-binary", `@${file}`]);
  },
  runSql: (server, text) => behind(server).query(text),
});

const suites = "budgets catalog compare-results compare-sets damage edits history links mapping-labels mappings merged profiles queries results retention step-causes system-apps thirty-nights triage typed-text upload webhooks zips";
for (const suite of suites.split(" ")) await import(`../http/${suite}.test.js`);
