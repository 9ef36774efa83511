// Empty stores for one test, and replicas on them.
import assert from "node:assert/strict";
import { serve } from "../http/client.js";
import { KEYS, minio, postgres } from "./services.js";

let count = 0;

// Nothing of the caller's may send a request elsewhere or add keys to it.
for (const name of Object.keys(process.env))
  if (/^(AWS_|PG)|_proxy$/i.test(name)) delete process.env[name];

/** A schema and a bucket of their own. Every other one has a prefix. */
export function createDeployment() {
  const name = `test${++count}`;
  const prefix = count % 2 ? "" : "team/a.b/";
  postgres.query(`CREATE SCHEMA ${name}`);
  minio.request("PUT", `/${name}`);

  /** The ports may be those of a relay, which can read what passes unless `tls` says otherwise. */
  const args = ({
    databasePort = postgres.port,
    bucketPort = minio.port,
    tls = "sslmode=disable",
  } = {}) => [
    "--database",
    `${postgres.url.replace(postgres.port, databasePort)}?options=-csearch_path%3D${name}&${tls}`,
    ...["--blobs", `s3://${name}/${prefix}`, "--s3-endpoint", `http://127.0.0.1:${bucketPort}`],
  ];
  const options = ({ ports, ...rest } = {}) => ({
    ...rest,
    args: [...args(ports), ...(rest.args ?? [])],
    env: { ...KEYS, ...rest.env },
  });
  const objects = () =>
    [...`${minio.request("GET", `/${name}?list-type=2`)}`.matchAll(/<Key>(.*?)<\/Key>/g)].map(
      ([, key]) => (assert.ok(key.startsWith(prefix)), key.slice(prefix.length)),
    );
  const replica = (t, given) => serve(t, options(given));
  return {
    ...{ name, args, options, objects, prefix, replica },
    pair: (t, given) => Promise.all([replica(t, given), replica(t, given)]),
    root: `/${name}/${prefix}`,
    objectPath: (id) => `/${name}/${prefix}${objects().find((key) => key.startsWith(id))}`,
    storedIds: () => objects().map((key) => key.slice(0, 32)),
    query: (text) => postgres.query(`SET search_path = ${name}; ${text}`),
  };
}
