import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import http from "node:http";
import { test } from "node:test";
import {
  assertFailure,
  assertHolds,
  connect,
  files,
  get,
  head,
  runTrace,
  send,
  serve,
  TRACES,
  until,
} from "./client.js";

const STATIC = new URL("../../static/", import.meta.url);

test("pages are filled in, under a policy that allows only the server's own files", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1), { title: `"><script>{{base}}</script>` });
  for (const path of ["/", `/t/${id}`, `/embed/${id}`]) {
    const { status, headers, text } = await get(server, path);
    assert.equal(status, 200);
    assert.equal(headers["content-type"], "text/html; charset=utf-8");
    assert.equal(headers["x-content-type-options"], "nosniff");
    const policy = headers["content-security-policy"];
    assert.match(policy, /default-src 'none'; script-src 'self'; style-src 'self'/);
    assert.doesNotMatch(policy, /unsafe|\*/);
    assert.equal(policy.includes("frame-ancestors 'self'"), !path.startsWith("/embed"));
    assert.doesNotMatch(text, /<script>/);
    assert.equal(text.includes("&#34;&#62;&#60;script&#62;{{base}}"), path !== "/");
  }
});

test("an unknown page or trace is a page; under /api it is JSON", async (t) => {
  const server = await serve(t);
  for (const path of ["/nothing", `/t/${"0".repeat(32)}`, "/t/%3Cb%3E", "/embed/latest"]) {
    const reply = await get(server, path);
    assert.equal(reply.status, 404);
    assert.match(reply.text, /^<!doctype html>/i);
    assert.doesNotMatch(reply.text, /<b>|{{/);
  }
  assertFailure(await get(server, "/api/v2/traces"), 404, "not_found");
  assertFailure(await get(server, `${TRACES}/${"0".repeat(31)}`), 404, "trace_not_found");
});

const staticPaths = async (server, page) => (await get(server, page)).text.match(/\/static\/[^"]+/g);

test("each page names one script and one style sheet, which a browser may keep", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  const types = { js: /^text\/javascript/, css: /^text\/css/, svg: /^image\/svg\+xml$/ };
  const extension = (path) => path.split(".").at(-1);
  for (const page of ["/", `/t/${id}`, `/embed/${id}`, "/compare"]) {
    const paths = [...new Set(await staticPaths(server, page))];
    assert.deepEqual(paths.map(extension).sort(), ["css", "js", "svg"]);
    for (const path of paths) {
      const { headers } = await get(server, path);
      assert.match(headers["content-type"], types[extension(path)]);
      assert.match(headers["cache-control"], /immutable/);
      const ofAnotherBuild = await get(server, path.replace(/-\w{8}\./, "-AAAAAAAA."));
      assert.deepEqual(
        [ofAnotherBuild.status, ofAnotherBuild.headers["cache-control"]],
        [404, "no-store"],
      );
    }
  }
});

test("a script's source map holds its modules as they were written", async (t) => {
  const server = await serve(t);
  const path = (await staticPaths(server, "/")).find((name) => name.endsWith(".js"));
  const [, mapName] = /sourceMappingURL=(\S+)/.exec((await get(server, path)).text);
  const { json } = await get(server, new URL(mapName, server.url + path).pathname);
  assert.ok(json.sourcesContent.includes(readFileSync(new URL("home/main.js", STATIC), "utf8")));
});

test("a path reaches nothing but the table of static files", async (t) => {
  const server = await serve(t);
  const paths = ["../templates/index.html", "%2e%2e%2fMakefile", "css", "css/../"];
  for (const path of paths) assert.equal((await get(server, `/static/${path}`)).status, 404, path);
  assertFailure(await get(server, "/static/logo.svg%00.js"), 400, "bad_url");
  assertFailure(await get(server, `${TRACES}?q=a%00b`), 400, "bad_url");
});

test("HEAD gives the headers of GET, and a wrong method gets 405 with Allow", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(runTrace(1));
  for (const path of ["/", `${TRACES}/${id}/flame`, `${TRACES}/${id}/export`]) {
    const client = await connect(server);
    await client.write(head("HEAD", path));
    const { length } = (await get(server, path, { host: "localhost" })).bytes;
    assert.match(await client.closed, new RegExp(`Content-Length: ${length}\r\n(.+\r\n)*\r\n$`));
  }
  const reply = await send(server, "PUT", `${TRACES}/${id}`, { body: "x" });
  assertFailure(reply, 405, "method_not_allowed");
  assert.equal(reply.headers.allow, "GET, HEAD, PATCH, DELETE");
});

test("a connection stays open from one request to the next, through failures too", async (t) => {
  const server = await serve(t);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  await send(server, "POST", TRACES, { agent, body: runTrace(1) });
  for (const path of ["/healthz", "/api/nothing", `${TRACES}/latest/flame?x=1`, "/"])
    assert.equal((await send(server, "GET", path, { agent })).reusedSocket, true, path);
});

test("what is not HTTP harms nothing", async (t) => {
  const server = await serve(t);
  const requests = [
    "\x16\x03\x01\x02\x00\r\n\r\n",
    "GET\r\n\r\n",
    "GET  HTTP/1.1\r\n\r\n",
    head("GET", `/${"a".repeat(400000)}`),
    head("GET", `/?${"a&".repeat(50000)}`),
    head("POST", TRACES, { "Content-Length": "-1" }),
    `${head("POST", TRACES, { "Transfer-Encoding": "chunked" })}4\r\n*ver\r\nnonsense\r\n`,
  ];
  for (const request of requests) {
    const client = await connect(server);
    client.socket.end(request, "latin1");
    assert.doesNotMatch(await client.closed, /^HTTP\/1.. 2/, request.slice(0, 40));
  }
  await until(() => files(server, "scratch").length === 0);
  await assertHolds(server, []);
});
