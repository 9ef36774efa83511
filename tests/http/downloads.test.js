// A download is checked as it is sent. Replicas do not rerun this, since it edits a file in place.
import assert from "node:assert/strict";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { largeTrace } from "../support/traces.js";
import { serve, TRACES } from "./client.js";

test("a download never completes if the file changes while it is being sent", async (t) => {
  const server = await serve(t);
  // Far more than the sockets can hold, so the server has not read the end yet.
  const bytes = largeTrace(64 << 20);
  const { id } = await server.upload(bytes);
  const offset = bytes.length - 100;
  const overwrite = (byte) => {
    const fd = openSync(join(server.dataDir, "originals", id), "r+");
    writeSync(fd, Buffer.of(byte), 0, 1, offset);
    closeSync(fd);
  };
  for (const headers of [{}, { range: "bytes=4-" }]) {
    const reply = await fetch(`${server.url}${TRACES}/${id}/export?format=original`, { headers });
    assert.ok(reply.ok);
    overwrite(bytes[offset] ^ 1);
    await assert.rejects(reply.arrayBuffer());
    overwrite(bytes[offset]);
  }
});
