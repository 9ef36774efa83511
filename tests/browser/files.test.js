// Mappings, zips, simpleperf recordings and the export formats, from the pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chooseFromMenu, expectParam, expectText, findLabel, onFrame, useSite } from "../support/browser.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { smallSimpleperf } from "../support/simpleperf.js";
import { smallTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

const site = useSite({ shrunk: shrunkTrace(), perf: smallSimpleperf(), small: smallTrace() });
const file = (name, content) => ({ name, buffer: Buffer.from(content), mimeType: "text/plain" });

async function chooseMapping(page, name, content) {
  await page.getByLabel("R8 or ProGuard mapping").selectOption("Upload a file…");
  await page.getByLabel("Mapping file").setInputFiles(file(name, content));
}

test("a mapping is attached from the viewer, and a wrong file is explained", async (t) => {
  const page = await site.view(t, "shrunk");
  await findLabel(page, "a.b");
  await page.getByLabel("Edit title, labels and mapping").click();
  await chooseMapping(page, "notes.txt", "Buy milk");
  await page.getByRole("button", { name: "Save" }).click();
  await expectText(page.getByRole("dialog").getByRole("alert"), /^notes\.txt: .*line 1 /);

  await chooseMapping(page, "mapping.txt", MAPPING);
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: "Save" }).click(),
  ]);
  await findLabel(page, "Cart.total");
  await page.getByRole("tab", { name: "Summary" }).click();
  await expectText(page.getByRole("region", { name: "Recording" }), /3 of 3 methods resolved/);
});

test("a label that gives the open trace a mapping, or takes it away, changes the names", async (t) => {
  const page = await site.newPage(t);
  const { url } = await site.server.upload(shrunkTrace({ properties: { from: "the field" } }));
  await fetch(`${site.server.url}/api/v1/mappings?label=version=7`, { method: "POST", body: `${MAPPING}# 7\n` });
  await page.goto(url);
  await onFrame(page, "a.b", "click");
  await page.getByLabel("Edit title, labels and mapping").click();
  await page.getByLabel("Labels", { exact: true }).fill("version=7");
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Save" }).click()]);
  await findLabel(page, "Cart.total");
  await expectParam(page, "method", null);

  await page.getByLabel("Edit title, labels and mapping").click();
  await page.getByLabel("Remove version=7").click();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Save" }).click()]);
  await findLabel(page, "a.b");
});

test("a zip's traces are listed, each with the chosen mapping", async (t) => {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByText("Add a title, labels or a mapping").click();
  await chooseMapping(page, "mapping.txt", MAPPING);
  const [one, two] = [1, 2].map((run) => shrunkTrace({ properties: { run } }));
  const bytes = zip({ "one.trace": one, "two.trace": two, "<i>log</i>": "text" });
  await page.getByLabel("Trace files").setInputFiles(file("results.zip", bytes));

  const line = page.locator("#uploads > li");
  await line.getByText("1 other file passed over").click();
  await expectText(line, /Stored 2 traces\. one\.trace two\.trace .* <i>log<\/i>: This is not/);
  await line.getByRole("link", { name: "two.trace" }).click();
  await findLabel(page, "Cart.total");
});

test("a simpleperf recording shows its native frames", async (t) => {
  const page = await site.view(t, "perf");
  await findLabel(page, "Main.load");
  await expectText(page.getByRole("group", { name: "Categories" }), /Native 76\.9%/);
});

test("the export menu gives each format for the clock and range in view", async (t) => {
  const page = await site.view(t, "small", "?clock=cpu&from_ns=0&to_ns=50000000");
  await findLabel(page, "Store.parse");
  const selection = "clock=cpu&from_ns=0&to_ns=50000000";
  const inView = `${selection}&thread=main&hide_idle=true&hide_assumed=true`;
  for (const [label, query] of [
    ["Firefox Profiler, exact", `format=firefox&${selection}`],
    ["speedscope", `format=speedscope&${selection}`],
    ["Chrome trace", `format=chrome&${selection}`],
    ["pprof", `format=pprof&${inView}`],
    ["Grafana rows", `format=grafana&${inView}`],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      chooseFromMenu(page, "Export", label),
    ]);
    const expected = await fetch(
      `${site.server.url}/api/v1/traces/${site.traces.small.id}/export?${query}`,
    );
    assert.deepEqual(
      readFileSync(await download.path()),
      Buffer.from(await expected.arrayBuffer()),
      label,
    );
  }
});

test("the exported picture is unfolded and inverted when the view is", async (t) => {
  const page = await site.view(t, "small", "?unfolded=true&inverted=true");
  await findLabel(page, "Store.parse");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    chooseFromMenu(page, "Export", "SVG picture"),
  ]);
  assert.match(download.url(), /format=svg&.*&inverted=true&unfolded=true/);
  assert.match(readFileSync(await download.path(), "utf8"), /<svg/);
});
