// What the HTTP tests share: servers that end with their test, and clients that hide nothing.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanEnvironment, program, startServer } from "../support/server.js";
import { smallTrace } from "../support/traces.js";

export const TRACES = "/api/v1/traces";
export const WRITE_TOKEN = "write-secret-0123456789-0123456789";
export const READ_TOKEN = "read-secret-0123456789-0123456789";
export const FORM_TYPE = "multipart/form-data; boundary=fence";

export const bearer = (token) => ({ authorization: `Bearer ${token}` });
export const idOf = (bytes) => createHash("sha256").update(bytes).digest("hex").slice(0, 32);

/** The same small trace, with other bytes for each `run`. */
export const runTrace = (run) => smallTrace({ properties: { run } });

const folders = [];
process.on("exit", () => folders.forEach((path) => rmSync(path, { recursive: true, force: true })));

export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "artflame-test-")));
  return folders.at(-1);
}

/** What stands behind each server. tests/replicas puts PostgreSQL and S3 here. */
export const stores = {
  start: startServer,
  originals: (server) => files(server, "originals"),
  readOriginal: (server, id) => readFileSync(join(server.dataDir, "originals", id)),
  loseOriginal: (server, id) => rmSync(join(server.dataDir, "originals", id)),
  replaceOriginal: (server, id, bytes) =>
    writeFileSync(join(server.dataDir, "originals", id), bytes),
  runSql: (server, text) =>
    execFileSync("sqlite3", ["-cmd", ".timeout 10000", join(server.dataDir, "catalog.sqlite"), text]),
};

/** Starts a server that must end cleanly after the test, unless the test has ended it. */
export async function serve(t, options) {
  const server = await stores.start(options);
  let running = true;
  server.exited.then(() => (running = false));
  const { stop, kill } = server;
  let endedByTest = false;
  const noting = (end) => () => ((endedByTest = true), end());
  t.after(() => (running || !endedByTest ? stop() : undefined));
  return { ...server, stop: noting(stop), kill: noting(kill) };
}

export function tokenFile(text = `write ${WRITE_TOKEN}\nread ${READ_TOKEN}\n`) {
  const path = join(temporaryFolder(), "tokens");
  writeFileSync(path, text);
  return path;
}

export function serveWithTokens(t, { args = [], ...options } = {}) {
  return serve(t, { args: ["--tokens", tokenFile(), ...args], token: WRITE_TOKEN, ...options });
}

/** Runs `serve` with options that it should refuse. */
export function failToServe(args, { dataDir = temporaryFolder(), env, wrapper = [] } = {}) {
  const [command, ...words] = [
    ...wrapper,
    ...[program, "serve", "--listen", "127.0.0.1:0", "--data", dataDir, ...args],
  ];
  const options = { env: { ...cleanEnvironment(), ...env }, encoding: "utf8", timeout: 10000 };
  return spawnSync(command, words, options);
}

export const canRun = (command, ...args) => spawnSync(command, args).status === 0;

/**
 * One request, with the path and headers exactly as given and the body left packed. A server may
 * have `transport` and `options` to be reached by other means.
 */
export function send(server, method, path, { headers = {}, body, json, agent = false } = {}) {
  const { hostname, port } = new URL(server.url);
  const payload = json === undefined ? body : JSON.stringify(json);
  const length = payload === undefined ? {} : { "content-length": Buffer.byteLength(payload) };
  const options = {
    ...{ hostname, port, method, path, agent, ...server.options },
    headers: { ...(headers["transfer-encoding"] ? {} : length), ...headers },
  };
  return new Promise((resolve, reject) => {
    const request = (server.transport ?? http).request(options, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => {
        const bytes = Buffer.concat(chunks);
        resolve({
          status: response.statusCode,
          headers: response.headers,
          reusedSocket: request.reusedSocket,
          bytes,
          get text() {
            return bytes.toString();
          },
          get json() {
            return JSON.parse(bytes.toString());
          },
        });
      });
    });
    request.on("error", reject).end(payload);
  });
}

export const get = (server, path, headers) => send(server, "GET", path, { headers });

export async function getJson(server, path, headers) {
  const reply = await get(server, path, headers);
  assert.equal(reply.status, 200, `${path}: ${reply.text}`);
  return reply.json;
}

/** Each part is [name, value], or [name, value, file name]. */
export function form(...parts) {
  const pieces = parts.flatMap(([name, value, fileName]) => [
    `--fence\r\nContent-Disposition: form-data; name="${name}"`,
    `${fileName === undefined ? "" : `; filename="${fileName}"`}\r\n\r\n`,
    value,
    "\r\n",
  ]);
  return Buffer.concat([...pieces, "--fence--\r\n"].map((piece) => Buffer.from(piece)));
}

export const postForm = (server, body, headers) =>
  send(server, "POST", TRACES, { body, headers: { "content-type": FORM_TYPE, ...headers } });

export const postRaw = (server, body, headers) => send(server, "POST", TRACES, { body, headers });

export const postAsBrowser = (server, body) =>
  send(server, "POST", "/", { body, headers: { "sec-fetch-mode": "navigate" } });

/** An upload's reply without its findings, which is what a GET of the trace gives. */
export const asStored = (reply) =>
  Object.fromEntries(Object.entries(reply).filter(([name]) => !name.startsWith("finding")));

export function assertFailure(reply, status, code, message = /./) {
  assert.equal(reply.status, status, reply.text);
  if (code) assert.equal(reply.json.error.code, code);
  assert.match(reply.json.error.message, message);
}

/** A bare connection. `received()` is all that came back so far; `closed` resolves to it. */
export async function connect(server) {
  const { hostname, port } = new URL(server.url);
  const socket = net.connect({ host: hostname, port, noDelay: true });
  await new Promise((resolve, reject) => socket.once("connect", resolve).on("error", reject));
  let text = "";
  socket.setEncoding("latin1").on("data", (chunk) => (text += chunk));
  return {
    socket,
    received: () => text,
    closed: new Promise((resolve) => socket.on("close", () => resolve(text))),
    write: (bytes) => new Promise((resolve) => socket.write(bytes, resolve)),
  };
}

export function head(method, path, headers = {}) {
  const lines = Object.entries({ Host: "localhost", Connection: "close", ...headers });
  return `${method} ${path} HTTP/1.1\r\n${lines.map(([k, v]) => `${k}: ${v}\r\n`).join("")}\r\n`;
}

/** Sends half of a raw upload and waits until the server works on it. finish() sends the rest. */
export async function beginUpload(server, bytes, path = TRACES, headers = {}) {
  const client = await connect(server);
  const before = files(server, "scratch").length;
  await client.write(head("POST", path, { "Content-Length": bytes.length, ...headers }));
  await client.write(bytes.subarray(0, bytes.length >> 1));
  await until(() => files(server, "scratch").length > before + 1);
  const finish = () => client.write(bytes.subarray(bytes.length >> 1)).then(() => client.closed);
  return { ...client, finish };
}

export async function until(condition) {
  for (const deadline = Date.now() + 20000; !(await condition()); await sleep(10))
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
}

export const files = (server, folder) => readdirSync(join(server.dataDir, folder)).sort();

/** Checks that the catalog and the folders hold these traces and other files and nothing else. */
export async function assertHolds(server, ids, headers, otherIds = []) {
  // Retention may still be removing a file in the background.
  await until(() => !files(server, "scratch").some((name) => name.startsWith("unsettled-")));
  const { traces } = await getJson(server, `${TRACES}?limit=1000`, headers);
  const sorted = [...ids].sort();
  assert.deepEqual(traces.map(({ id }) => id).sort(), sorted);
  assert.deepEqual(stores.originals(server), [...ids, ...otherIds].sort());
  assert.deepEqual(
    files(server, "indexes").filter((id) => !ids.includes(id)),
    [],
  );
  assert.deepEqual(files(server, "scratch"), []);
}

export async function metric(server, name) {
  const { text } = await get(server, "/metrics");
  const line = text.split("\n").find((line) => line.startsWith(`artflame_${name} `));
  return Number(line?.split(" ").at(-1));
}
