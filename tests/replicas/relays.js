// Stand-ins for a bad network between a replica and its stores.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import tls from "node:tls";
import { minio, postgres } from "./services.js";

async function listen(t, server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return server.address().port;
}

/**
 * Notes each request for the bucket in `seen`, and gives it to `handle`. That can await
 * `forward()`, which resolves to MinIO's reply, and returns the reply to send, unless it writes to
 * its third argument itself.
 */
export async function bucketRelay(t) {
  const relay = { seen: [], handle: (request, forward) => forward() };
  const server = http.createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await read(request).catch(() => null);
    if (!body) return;
    relay.seen.push(`${method} ${path}`);
    const forward = async () => {
      const options = { host: "127.0.0.1", port: minio.port, method, path, headers, agent: false };
      const [answer] = await once(http.request(options).end(body), "response");
      const { etag } = answer.headers;
      return { status: answer.statusCode, headers: etag && { etag }, body: await read(answer) };
    };
    const reply = await relay.handle({ method, url: path, headers, body }, forward, response);
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  return Object.assign(relay, { port: await listen(t, server) });
}

async function read(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Passes bytes both ways, and drops those for which `drops(text)` is true. */
export async function byteRelay(t, port) {
  const relay = { drops: () => false };
  const server = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host: "127.0.0.1", port, noDelay: true }).on("error", () => {});
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (bytes) => relay.drops(bytes.toString("latin1")) || to.write(bytes));
      from.on("close", () => to.end());
    }
  });
  return Object.assign(relay, { port: await listen(t, server) });
}

/** The port of MinIO behind TLS, with the self-signed certificate that PostgreSQL has. */
export function bucketBehindTls(t) {
  const [key, cert] = [postgres.tls.keyFile, postgres.tls.certificateFile].map((path) =>
    readFileSync(path),
  );
  const server = tls.createServer({ key, cert }, (near) => {
    const far = net.connect({ host: "127.0.0.1", port: minio.port });
    for (const socket of [near, far]) socket.on("error", () => {});
    near
      .on("close", () => far.destroy())
      .pipe(far)
      .pipe(near);
  });
  return listen(t, server);
}

/** A promise with its `resolve`. */
export function signal() {
  let resolve;
  return Object.assign(new Promise((done) => (resolve = done)), { resolve });
}
