// The comparison page, on benchmark results.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, expectText, useSite } from "../support/browser.js";
import { runsOf } from "../support/builds.js";
import { noisyRuns, outputFiles } from "../support/results.js";
import { zip } from "../support/zip.js";

const site = useSite({});
const region = (page, name) => page.getByRole("region", { name, exact: true });

function output(seed, ms, parseUs) {
  const others = Array.from({ length: 300 }, (_, i) => ({
    name: `<b>${i}`,
    metrics: { timeNs: noisyRuns(1500, { seed: seed + i }) },
  }));
  const metrics = { timeToInitialDisplayMs: noisyRuns(ms, { seed }) };
  const benchmarks = [{ metrics, methodTraces: runsOf(4, seed, { parseUs }) }, ...others];
  return zip(outputFiles({ benchmarks }));
}

async function openResults(t) {
  const page = await site.newPage(t);
  await site.server.upload(output(1, 400, 40000), { labels: { build: "1" } });
  await site.server.upload(output(1000, 500, 80000), { labels: { build: "2" } });
  await page.goto(`${site.server.url}/compare?base_label=build=1&head_label=build=2`);
  return page;
}

test("results show their verdict and metrics, and a cause leads to its flame graph", async (t) => {
  const page = await openResults(t);
  await expectText(region(page, "Verdict"), /Regressed[^]*StartupBenchmark.cold[^]*Catalog.parse/);
  await expectText(region(page, "Metrics"), /301 metrics .* regressed .*<b>.* 1\.\d+ µs/);

  await page.getByRole("button", { name: "Swap sides" }).click();
  await expectText(region(page, "Verdict"), /No regression[^]*1 metric has clearly improved/);
  await page.goBack();
  await region(page, "Verdict").getByRole("button", { name: /Catalog.parse/ }).click();
  await expectText(region(page, "Runs"), /4 runs of the base/);
});

test("the table of metrics reaches every row, sorts and searches, and fits a phone", async (t) => {
  const page = await openResults(t);
  const rows = page.locator(".changes tbody tr");
  await expectText(page.locator(".row-count"), "301 metrics");
  await page.getByRole("grid").press("End");
  await page.locator('[aria-selected][aria-rowindex="302"] .name').waitFor();
  assert.ok((await rows.count()) < 100);
  const percent = page.getByRole("button", { name: "%", exact: true });
  await percent.click();
  await expectText(rows.first(), /^timeToInitialDisplayMs .* \+2\d\.\d%/);
  await percent.click();
  await expectText(rows.first(), /^timeNs .* −[\d.]+%/);
  await page.getByLabel("Search metrics").fill(" TIMENS <b>299 ");
  await expectText(page.locator(".row-count"), "1 metric");
  await page.reload();
  await expectText(rows, /<b>299/);

  for (const size of [{ width: 390, height: 844 }, { width: 844, height: 390 }]) {
    await page.setViewportSize(size);
    const countInView = (row) =>
      [...row.querySelectorAll(".name, .badge, .number")]
        .filter((cell) => cell.offsetWidth && cell.scrollWidth <= cell.offsetWidth)
        .filter((cell) => cell.getBoundingClientRect().right <= innerWidth).length;
    await eventually(async () => assert.equal(await rows.evaluate(countInView), 6));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
  }
});
