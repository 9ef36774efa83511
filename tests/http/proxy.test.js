// Through a real nginx, with TLS and the configuration that the manual gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { largeTrace } from "../support/traces.js";
import {
  assertFailure,
  form,
  FORM_TYPE,
  get,
  idOf,
  runTrace,
  send,
  serve,
  serveWithTokens,
  TRACES,
  until,
  WRITE_TOKEN,
} from "./client.js";
import { freePort, startProxy } from "./nginx.js";

test("everything works under a path prefix behind nginx", async (t) => {
  const port = await freePort();
  const publicUrl = `https://127.0.0.1:${port}/artflame`;
  const server = await serveWithTokens(t, { args: ["--public-url", `${publicUrl}/`] });
  const proxy = await startProxy(t, port, server);

  assert.match((await get(proxy, "/artflame/")).text, /action="\/artflame\/sign-in"/);
  const origin = { origin: proxy.url };
  const body = `token=${WRITE_TOKEN}&next=/elsewhere`;
  const signedIn = await send(proxy, "POST", "/artflame/sign-in", { body, headers: origin });
  assert.equal(signedIn.headers.location, "/artflame/");
  const [cookie] = signedIn.headers["set-cookie"];
  assert.match(cookie, /; Path=\/artflame; .*; Secure$/);

  const bytes = largeTrace(3e6);
  const headers = { ...origin, cookie: cookie.split(";")[0] };
  const stored = await send(proxy, "POST", "/artflame/", {
    body: form(["trace", bytes, "large.trace"]),
    headers: { ...headers, "content-type": FORM_TYPE },
  });
  assert.equal(stored.json.url, `${publicUrl}/t/${idOf(bytes)}`);
  const original = await get(proxy, `${stored.headers.location}/export?format=original`, headers);
  assert.ok(original.bytes.equals(bytes));

  const json = { trace: stored.json.id };
  const link = (await send(proxy, "POST", "/artflame/api/v1/links", { json, headers })).json;
  const page = await get(proxy, link.embed_url.slice(proxy.url.length));
  const assets = [...page.text.matchAll(/(?:src|href)="(\S*\/static\/.+?)"/g)];
  assert.ok(assets.length > 0);
  for (const [, path] of assets) {
    assert.ok(path.startsWith("/artflame/static/"), path);
    assert.equal((await get(proxy, path)).status, 200, path);
  }
  assert.match((await get(proxy, link.svg_url.slice(proxy.url.length))).text, /<svg/);
  await until(() => proxy.log().includes("/embed/"));
  assert.ok(!proxy.log().includes(link.signature));
});

test("a proxy may take the prefix off", async (t) => {
  const server = await serve(t, { args: ["--no-auth", "--public-url", "https://a.invalid/t"] });
  const { id, url } = await server.upload(runTrace(1));
  assert.equal(url, `https://a.invalid/t/t/${id}`);
  for (const path of ["/t", "/t/", "/", `/t/${id}`, `/t/t/${id}`, "/t/healthz", "/healthz"])
    assert.equal((await get(server, path)).status, 200, path);
});

test("nginx does not make an open server public by accident", async (t) => {
  const proxy = await startProxy(t, await freePort(), await serve(t));
  assertFailure(await get(proxy, `/artflame${TRACES}`), 403, "proxy_needs_tokens", /--tokens/);
});
