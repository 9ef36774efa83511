// The format html, as the server sends it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runsOf } from "../support/builds.js";
import { pageData, wideTrace } from "../support/offline.js";
import { serve, TRACES } from "./client.js";

const TOKEN = "a-token-for-the-page-tests";
const headers = { Authorization: `Bearer ${TOKEN}` };

test("every kind of page is a download that cannot run in the server's origin, and has no secret", async (t) => {
  const server = await serve(t, { env: { ARTFLAME_WRITE_TOKEN: TOKEN }, token: TOKEN });
  const ids = [];
  for (const bytes of runsOf(2, 1)) ids.push((await server.upload(bytes, { labels: { v: "<!--" } })).id);
  for (const [path, name, count] of [
    [`${TRACES}/${ids[0]}/export?format=html`, "test.html", (data) => data.views.length > 0],
    [`${TRACES}/merged/export?format=html&label=v=<!--`, "merged.html", (data) => data.findings.trace_count === 2],
    [`/api/v1/compare?format=html&base=${ids[0]}&head=${ids[1]}`, "comparison.html", (data) => data.comparison.base.length === 1],
  ]) {
    assert.equal((await fetch(server.url + path)).status, 401);
    const response = await fetch(server.url + path, { headers });
    const page = await response.text();
    assert.equal(response.status, 200, page);
    assert.equal(response.headers.get("Content-Type"), "text/html; charset=utf-8");
    assert.ok(response.headers.get("Content-Disposition").startsWith(`attachment; filename="${name}"`));
    const policy = response.headers.get("Content-Security-Policy");
    assert.match(policy, /^default-src 'none';.* sandbox allow-downloads(;|$)/);
    assert.doesNotMatch(policy, /script/);
    assert.ok(count(pageData(page)), path);
    const text = page + JSON.stringify(pageData(page));
    for (const secret of [TOKEN, server.url, "signature="]) assert.ok(!text.includes(secret), secret);
  }
});

test("max_size bounds a page, and is itself bounded", async (t) => {
  const server = await serve(t);
  const base = await server.upload(wideTrace(20000));
  const head = await server.upload(wideTrace(20001));
  for (const path of [`${TRACES}/${base.id}/export?`, `/api/v1/compare?base=${base.id}&head=${head.id}&`]) {
    const request = (size) => fetch(`${server.url}${path}format=html&max_size=${size}`);
    const page = await (await request("400K")).text();
    assert.equal(pageData(page).max_bytes, 400 << 10);
    assert.ok(page.length <= 400 << 10);
    assert.equal((await request("1G")).status, 400);
  }
});
