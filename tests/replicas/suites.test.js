// The suites of tests/http that exercise the stores, with PostgreSQL and S3 behind each server.
import { stores } from "../http/client.js";
import { createDeployment } from "./deployment.js";
import { minio } from "./services.js";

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
  runSql: (server, text) => behind(server).query(text),
});

for (const suite of ["catalog", "links", "mappings", "profiles", "queries", "upload", "zips"])
  await import(`../http/${suite}.test.js`);
