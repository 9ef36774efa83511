// Comparing stored benchmark results.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PARSE, launch, runsOf } from "../support/builds.js";
import { file } from "../support/cli.js";
import { judge } from "../support/compare.js";
import { noisyRuns, outputFiles, resultsJson } from "../support/results.js";
import { zip } from "../support/zip.js";
import { assertFailure, get, getJson, serve } from "./client.js";

const COMPARE = "/api/v1/compare";

/** Two devices, of which only the first has traces and gets slower. */
function output(seed, { ms = 400, parseUs = 40000, count = 10 } = {}) {
  const metrics = (value) => ({ timeToInitialDisplayMs: noisyRuns(value, { seed, count }) });
  const methodTraces = runsOf(4, 10 * seed, { parseUs });
  return zip({
    ...outputFiles({ benchmarks: [{ metrics: metrics(ms), methodTraces }] }),
    ...outputFiles({ model: "Moto", benchmarks: [{ metrics: metrics(900) }] }),
  });
}
const builds = [output(1), output(2), output(3, { ms: 460, parseUs: 80000 }), output(4, { count: 1 })];

/** Gives the ids of each build's result files. */
async function uploadBuilds(server, labelsOf, count = builds.length) {
  const ids = [];
  for (const [i, bytes] of builds.slice(0, count).entries()) {
    const { items } = await server.upload(bytes, { labels: labelsOf(i) });
    ids.push(items.filter(({ kind }) => kind === "results").map(({ id }) => id));
  }
  return ids;
}

test("results are chosen by id or by label, gate a build, and give what the command does", async (t) => {
  const server = await serve(t);
  const ids = await uploadBuilds(server, (i) => ({ build: `${i}` }));
  const command = judge([file("base.zip", builds[0])], [file("head.zip", builds[2])]);
  for (const sides of [`base=${ids[0]}&head=${ids[2]}`, "base_label=build=0&head_label=build=2"]) {
    const reply = await getJson(server, `${COMPARE}?${sides}`);
    assert.deepEqual([reply.reason, reply.metrics], [command.reason, command.metrics]);
    assert.equal(reply.explanations[0].summary, command.explanations[0].summary);
    const traces = await getJson(server, `${COMPARE}?${reply.explanations[0].query}`);
    assert.deepEqual([traces.causes[0].name, traces.causes], [PARSE, reply.explanations[0].causes]);
  }
  for (const [head, extra, status] of [[1, "", 200], [2, "", 409], [3, "", 422], [3, "&allow_inconclusive=true", 200]]) {
    const path = `${COMPARE}?base_label=build=0&head_label=build=${head}&gate=true${extra}`;
    assert.equal((await get(server, path)).status, status);
  }
  const markdown = await get(server, `${COMPARE}?base=${ids[0]}&head=${ids[2]}&format=markdown`);
  assert.doesNotMatch(markdown.text, /\]\(/);
  const ofTraces = "base_label=build=0&base_label=benchmark&head_label=build=2&head_label=benchmark";
  assert.equal((await getJson(server, `${COMPARE}?${ofTraces}`)).source, "methods");

  const trace = await server.upload(launch());
  assertFailure(await get(server, `${COMPARE}?base=${trace.id}&head=${ids[2]}`), 400, "results_on_one_side");
  assertFailure(await get(server, `${COMPARE}?base_label=build=9&head=${ids[2]}`), 404, "results_not_found");
});

test("a build's name that recurs on another branch chooses only the newest of the two", async (t) => {
  const server = await serve(t);
  const ids = await uploadBuilds(server, (i) => ({ build: "7", branch: i ? "fix" : "main" }), 2);
  const { base, head } = await getJson(server, `${COMPARE}?base_label=branch=main&head_label=build=7`);
  assert.deepEqual([base, head].map((side) => side.map(({ id }) => id).sort()), ids.map((each) => each.sort()));
});

test("with results and no traces, the error names the side whose labels match nothing", async (t) => {
  const server = await serve(t);
  await server.upload(resultsJson({ benchmarks: [{ metrics: { timeNs: [5] } }] }), { labels: { build: "1" } });
  for (const [base, head, side] of [[1, 2, /head_label/], [2, 1, /base_label/]]) {
    const reply = await get(server, `${COMPARE}?base_label=build=${base}&head_label=build=${head}`);
    assertFailure(reply, 404, "results_not_found", side);
  }
});

for (const hasBuildLabels of [true, false])
  test(`a label chooses the newest build other than the head, ${hasBuildLabels ? "with" : "without"} build labels`, async (t) => {
    const server = await serve(t);
    const ids = await uploadBuilds(server, (i) => ({ branch: "main", ...(hasBuildLabels && { build: `${i}` }) }), 3);
    const reply = await getJson(server, `${COMPARE}?base_label=branch=main&head_label=branch=main`);
    const chosen = (side) => reply[side].map(({ id }) => id).sort();
    assert.deepEqual([chosen("base"), chosen("head")], [ids[1].sort(), ids[2].sort()]);
  });

test("with a public address, Markdown links to the very files and keeps the selection", async (t) => {
  const env = { ARTFLAME_PUBLIC_URL: "https://perf.example", ARTFLAME_NO_AUTH: "true" };
  const server = await serve(t, { env });
  await uploadBuilds(server, (i) => ({ build: `${i}` }), 3);
  const { text } = await get(server, `${COMPARE}?base_label=build=0&head_label=build=2&format=markdown&gate=true&range=startup`);
  const links = [...text.matchAll(/\]\(https:\/\/perf\.example\/compare\?(base=[\w,]+&head=[\w,]+&range=startup)\)/g)];
  const replies = await Promise.all(links.map(([, query]) => getJson(server, `${COMPARE}?${query}`)));
  assert.deepEqual(replies.map(({ source }) => source), ["methods", "results"]);
});

test("a build with more result files than a side can have is refused", async (t) => {
  const server = await serve(t);
  const results = (n) => resultsJson({ benchmarks: [{ name: `case${n}`, metrics: { timeToInitialDisplayMs: [n] } }] });
  const files = Array.from({ length: 1000 }, (_, i) => [`${i}-benchmarkData.json`, results(1 + i)]);
  await server.upload(zip(Object.fromEntries(files)), { labels: { build: "2" } });
  await server.upload(results(1001), { labels: { build: "2" } });
  await server.upload(results(1002), { labels: { build: "1" } });
  const reply = await get(server, `${COMPARE}?base_label=build=1&head_label=build=2`);
  assertFailure(reply, 413, "results_too_large", /head's build has 1,001 result files/);
});
