// Benchmark results on the home page: the outcome of their upload, and their list.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, expectText, useSite } from "../support/browser.js";
import { outputFiles, resultsJson } from "../support/results.js";
import { smallTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

const site = useSite();
const timed = (ms, more) => ({ metrics: { timeToInitialDisplayMs: [ms] }, ...more });

async function upload(t, name, bytes, labels) {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByText("Add a title, labels or a mapping").click();
  await page.getByLabel("Labels", { exact: true }).fill(labels);
  const file = { name, buffer: Buffer.from(bytes), mimeType: "application/octet-stream" };
  await page.getByLabel("Trace files").setInputFiles(file);
  return [page, page.locator("#uploads > li")];
}

test("a benchmark's zip says what it gave its build, and its result file can be deleted", async (t) => {
  const methodTraces = [1, 2].map((run) => smallTrace({ properties: { run } }));
  const output = zip(outputFiles({ model: "<b>Phone", benchmarks: [timed(300, { methodTraces })] }));
  const [page, line] = await upload(t, "output.zip", output, "build=7, branch=main");
  await expectText(line, /Stored 1 result file and 2 traces\.\s*Added to build 7\./);
  await expectText(line, /<b>Phone · 1 benchmark · 1 metric.*1 other file passed over/s);
  const trends = await line.getByRole("link", { name: "Open trends" }).getAttribute("href");
  assert.equal(trends, "/trends?label=branch%3Dmain");

  const section = page.getByRole("region", { name: "Benchmark results" });
  await expectText(section, /benchmarkData\.json.*<b>Phone.*build=7/s);
  await section.getByRole("button", { name: /^Delete/ }).click();
  await expectText(page.getByRole("dialog"), /result file\?.*numbers will leave the trends/s);
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await eventually(async () => assert.ok(await section.isHidden()));
});

test("a result file alone says what it holds, and a malformed one says where", async (t) => {
  const text = resultsJson({ benchmarks: [timed(310)] });
  const [, stored] = await upload(t, "a.json", text, "build=8");
  await expectText(stored, /Stored: Pixel 8 · 1 benchmark · 1 metric\.\s*Added to build 8/);
  const [, refused] = await upload(t, "b.json", text.slice(0, -20), "build=9");
  await expectText(refused, /line \d+/);
});
