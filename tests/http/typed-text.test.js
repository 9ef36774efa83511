// Searches, labels, titles and packages as people type them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { splitLabels } from "../../static/logic/trace-labels.js";
import { assertFailure, form, getJson, postForm, runTrace, send, serve, TRACES } from "./client.js";

test("a search ignores case in any script, and takes labels among its words", async (t) => {
  const server = await serve(t);
  const labels = { branch: "main", build: "4", ticket: "PERF-12" };
  await server.upload(runTrace(1), { title: "Überlauf nightly", labels });
  await server.upload(runTrace(2), { title: "Холодный Straße", labels: { branch: "next" } });
  await server.upload(runTrace(3), { title: "threads=4 cold start" });
  for (const [title, ...searches] of [
    ["Überlauf nightly", "überlauf", "U\u0308BERLAUF", "branch=main build=4", "Branch=main"],
    ["Überlauf nightly", "branch=main nightly", "ticket=PERF", " branch=main,\u00a0build=4 "],
    ["Холодный Straße", "холодный", "STRASSE"],
    ["threads=4 cold start", "threads=4 cold start"],
  ]) {
    for (const q of searches) {
      const { traces } = await getJson(server, `${TRACES}?${new URLSearchParams({ q })}`);
      assert.deepEqual([q, ...traces.map((trace) => trace.title)], [q, title]);
    }
  }
  const suggested = await getJson(server, "/api/v1/labels?q=BRANCH");
  assert.deepEqual(suggested.labels, ["branch=next", "branch=main"]);
});

test("the server and the pages read typed labels alike", async (t) => {
  const server = await serve(t);
  for (const [label, ...expected] of [
    ["a=1, b=2", "a=1", "b=2"],
    ["a=1 b=2 ", "a=1", "b=2"],
    [" a = 1 ,, b = two words,", "a=1", "b=two words"],
    ["device=Pixel 6, rooted", "device=Pixel 6, rooted"],
    ["params=size=10,mode=fast", "params=size=10,mode=fast"],
  ]) {
    const { id, labels } = await server.upload(runTrace(label), { label });
    const stored = Object.entries(labels).map((pair) => pair.join("="));
    assert.deepEqual([stored.sort(), splitLabels(label)], [expected, expected]);
    const newest = await getJson(server, `${TRACES}/latest?${new URLSearchParams({ label })}`);
    assert.equal(newest.id, id);
  }
  const twice = form(["label", "a=1"], ["label", "a=2"], ["trace", runTrace(0), "a.trace"]);
  assertFailure(await postForm(server, twice), 400, "bad_field", /two values, '1' and '2'/);
});

test("packages may be separated by spaces, and a title of spaces is none", async (t) => {
  const server = await serve(t);
  const { id, title } = await server.upload(runTrace(1), { title: "  " });
  assert.equal(title, "test.trace");
  const json = { title: " \u00a0", app: " com.a com.b, com.c " };
  const changed = (await send(server, "PATCH", `${TRACES}/${id}`, { json })).json;
  assert.deepEqual([changed.title, changed.app], ["test.trace", "com.a,com.b,com.c"]);
});
