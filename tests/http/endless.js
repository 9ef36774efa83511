// Requests whose work takes far longer than any test, so that they hold a slot until they leave.
import { gzipSync } from "node:zlib";
import { call, writeTrace } from "../support/traces.js";
import { connect, head, metric, TRACES, until } from "./client.js";

export const ENDLESS_OPTIONS = ["--max-search-steps", "1000000000", "--max-export", "1T"];

/** An hour on the main thread, and on another many names that the search below is slow on. */
export const endlessTrace = (properties = {}) =>
  writeTrace({
    properties,
    threads: [
      { name: "main", steps: [call("a.B.c", 3600e6)] },
      {
        name: "other",
        steps: Array.from({ length: 2000 }, (_, n) => call(`${"a".repeat(33)}.b${n}`, 1)),
      },
    ],
  });

const ENDLESS_SEARCH = `search=${encodeURIComponent("^(a|aa)+$")}`;
export const endlessQuery = (id) => `${TRACES}/${id}/methods?${ENDLESS_SEARCH}`;
export const endlessExport = (id) => `${TRACES}/${id}/export?format=gecko&interval=1us`;

/** Sends a GET and leaves the connection open. */
export async function ask(server, path) {
  const client = await connect(server);
  await client.write(head("GET", path, { "Accept-Encoding": "gzip" }));
  return client;
}

export const untilMetric = (server, name, value) =>
  until(async () => (await metric(server, name)) === value);

/** Uploads 15 GB of calls, gzipped twice, and waits until they are being indexed. */
export async function beginEndlessUpload(server) {
  const start = writeTrace({ threads: [{ name: "main", steps: [call("a.B.c", 0)] }] });
  const calls = gzipSync(Buffer.alloc(28 << 17, start.subarray(-28)));
  const bytes = gzipSync(Buffer.concat([gzipSync(start), ...Array(4000).fill(calls)]));
  const client = await connect(server);
  await client.write(Buffer.concat([Buffer.from(head("POST", TRACES, { "Content-Length": bytes.length })), bytes]));
  await until(async () => (await metric(server, "scratch_bytes")) >= bytes.length);
  await untilMetric(server, "running_ingests", 1);
  return client;
}
