// Pages of the format html, opened from disk without a network.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  chartTexts,
  chooseFromMenu,
  eventually,
  expectNoLabel,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { APP, launch, runsOf } from "../support/builds.js";
import { directory, file, read } from "../support/cli.js";
import { wideTrace } from "../support/offline.js";
import { noisyRuns, outputFiles } from "../support/results.js";
import { ODD_NAMES, ODD_THREAD_NAME, call, deepTrace, oddNamesTrace, smallTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

const named = (prefix, runs) => runs.map((bytes, i) => [`${prefix}${i}`, bytes]);
const site = useSite({
  small: smallTrace(),
  launch: launch(),
  odd: oddNamesTrace(),
  wide: wideTrace(20000),
  deep: deepTrace(1200),
  ...Object.fromEntries(named("base", runsOf(4, 1))),
  ...Object.fromEntries(named("head", runsOf(4, 11, { parseUs: 60000, extra: [call(`${APP}.Ads.load`, 9000)] }))),
});

const region = (page, name) => page.getByRole("region", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name }).click();
const ids = (prefix) => [0, 1, 2, 3].map((i) => site.traces[prefix + i].id).join();
let fileCount = 0;

/** Any request other than for the file itself fails the test. */
async function openFile(t, bytes, query = "") {
  const url = pathToFileURL(join(directory, file(`${fileCount++}.html`, bytes))).href;
  const page = await site.newPage(t, { offline: true });
  const requests = [];
  page.on("request", (request) => request.url().split("?")[0] === url || requests.push(request.url()));
  t.after(() => assert.deepEqual(requests, []));
  await page.goto(url + query);
  return page;
}

async function exported(name, query = "") {
  const response = await fetch(`${site.server.url}/api/v1/traces/${site.traces[name].id}/export?format=html${query}`);
  assert.equal(response.status, 200);
  return response.text();
}

/** Opens a page of the server, and the file that it downloads. */
async function openBoth(t, path, download) {
  const online = await site.newPage(t);
  await online.goto(site.server.url + path());
  const [saved] = await Promise.all([online.waitForEvent("download"), download(online)]);
  await saved.saveAs(join(directory, "saved.html"));
  return [online, await openFile(t, read("saved.html"))];
}

const fromMenu = (page) => chooseFromMenu(page, "Export", "Interactive page");

/** Waits until an element has the same text in both pages, and one that matches `pattern`. */
function expectSame(pages, selector, pattern) {
  return eventually(async () => {
    const [online, offline] = await Promise.all(pages.map((page) => page.locator(selector).allTextContents()));
    assert.deepEqual(offline, online);
    assert.match(offline.join(" "), pattern);
  });
}

function expectSameChart(pages) {
  return eventually(async () => {
    const [online, offline] = await Promise.all(pages.map(chartTexts));
    // The file has more room for rows, since it lacks the threads' tracks.
    const labels = (texts) => texts.filter(({ y }) => y < 500).map(({ text, x, y, opacity }) => [text, Math.round(x), y, opacity]);
    assert.ok(offline.length > 0);
    assert.deepEqual(labels(offline), labels(online));
  });
}

async function inBoth(pages, action) {
  for (const page of pages) await action(page);
}

test("the file from the Export menu shows what the viewer shows", async (t) => {
  const pages = await openBoth(t, () => `/t/${site.traces.launch.id}?from=5ms`, fromMenu);
  await expectSameChart(pages);
  await expectSame(pages, "#legend .muted", /%/);
  await expectSame(pages, "#details", /Heaviest in your code.*Catalog\.parse/);

  await inBoth(pages, (page) => onFrame(page, "Catalog.parse", "dblclick"));
  await expectParam(pages[1], "zoom", new URL(pages[0].url()).searchParams.get("zoom"));
  await expectSameChart(pages);
  await expectSame(pages, "#details section", /Callers/);

  for (const search of ["binder|lookup$", " Catalog.PARSE ", "nothing"]) {
    await inBoth(pages, async (page) => {
      await page.getByLabel("Search methods").fill(search);
      await expectParam(page, "search", search);
      await page.keyboard.press("Enter");
      await page.keyboard.press("Enter");
    });
    await expectSame(pages, ".search output", /method|No match/);
    await expectSame(pages, "#details section", /Callers/);
    await expectSameChart(pages);
  }
  await pages[1].getByLabel("Search methods").fill("(unclosed");
  await expectText(pages[1].getByRole("alert"), /Put a backslash/);

  await inBoth(pages, (page) => page.getByLabel("Search methods").press("Escape"));
  await inBoth(pages, (page) => tab(page, "Methods"));
  for (const column of ["Total", "Calls", "Method", "Self"]) {
    await inBoth(pages, (page) => page.locator("#view th button", { hasText: column }).click());
    await expectSame(pages, "#view tr", /Catalog\.parse/);
  }

  await inBoth(pages, (page) => tab(page, "Summary"));
  await expectSame(pages, ".finding-list, .phases, .category-table", /Binder/);
  await pages[1].locator("[data-rule=binder] h3 a").click();
  await expectText(pages[1].locator(".search output"), /method/);
  await pages[1].goBack();
  await region(pages[1], "Findings").waitFor();
});

test("threads can be chosen, and what needs a server is absent", async (t) => {
  const page = await openFile(t, await exported("small"), "?tab=timeline&inverted=true&thread=none");
  await findLabel(page, "Store.parse");
  await expectNoLabel(page, "Sync.hash");
  await page.getByLabel("Thread").selectOption({ index: 2 });
  await onFrame(page, "Sync.hash", "click", { button: "right" });
  assert.deepEqual(await page.getByRole("menuitem").allTextContents(), ["Copy name", "Copy stack"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), ["Flame", "Methods", "Summary"]);
  assert.equal(await page.getByRole("button", { name: /^(Focus|Drop|Share|Export|CPU|App)/ }).count(), 0);
  await page.reload();
  await findLabel(page, "Sync.hash");
  await page.keyboard.press("3");
  await region(page, "Findings").waitFor();
});

test("names stay text, and the page's policy forbids the network", async (t) => {
  const title = "</title></script><!--\u2028<img src=x>";
  const bytes = await exported("odd", `&title=${encodeURIComponent(title)}`);
  const page = await openFile(t, bytes, "?tab=methods");
  await eventually(async () => assert.equal(await page.locator("h1").textContent(), title));
  for (const name of ODD_NAMES.slice(0, 5)) await page.locator("#view td", { hasText: name }).waitFor();
  assert.ok((await page.getByLabel("Thread").textContent()).includes(ODD_THREAD_NAME));
  assert.equal(await page.locator("img, b").count(), 0);

  // A context of its own, since a breach of the policy fails a test in the usual one.
  const probe = await page.context().browser().newPage();
  t.after(() => probe.close());
  await probe.goto(page.url());
  const breached = await probe.evaluate((url) => {
    fetch(url).catch(() => {});
    return new Promise((resolve) => addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)));
  }, site.server.url);
  assert.equal(breached, "connect-src");
});

test("a page says what it left out, and a search reaches the narrowest call that it kept", async (t) => {
  const page = await openFile(t, await exported("wide", "&max_size=400K"));
  await expectText(
    page.locator("#left-out"),
    /within 400 Ki?B, this file leaves out call paths under .* of the time .* the lightest [\d,]+ of 20,001 methods/,
  );
  const whole = await openFile(t, await exported("wide"));
  await whole.getByLabel("Search methods").fill("Part7\\.");
  await whole.keyboard.press("Enter");
  await findLabel(whole, "Part7.load");
  await expectText(whole.locator("#left-out"), "");
});

test("a deep stack is shown a part at a time", async (t) => {
  const pages = [await site.view(t, "deep", "?top_row=1024"), await openFile(t, await exported("deep"), "?top_row=1024")];
  await expectSameChart(pages);
  await expectSame(pages, ".chart-controls", /\d/);
});

test("a damaged file says so", async (t) => {
  const page = await openFile(t, (await exported("small")).slice(0, -200));
  await expectText(page.locator("#view"), /cut short or damaged/);
});

test("a set has its spreads and findings, and no link to a server", async (t) => {
  const pages = await openBoth(t, () => `/t/merged?trace=${ids("base")}`, fromMenu);
  await expectSameChart(pages);
  await inBoth(pages, (page) => tab(page, "Methods"));
  await inBoth(pages, (page) => page.locator("#view th button", { hasText: "P90" }).click());
  await expectSame(pages, "#view tr", /P50.*Catalog\.parse/);
  await inBoth(pages, (page) => tab(page, "Summary"));
  await expectSame(pages, ".finding-list, .phases", /in 4 of 4 traces/);
  const links = await pages[1].getByRole("link").evaluateAll((all) => all.map(({ href }) => href.split("?")[0]));
  assert.deepEqual([...new Set(links)], [pages[1].url().split("?")[0]]);
});

test("a comparison shows what its page on the server shows", async (t) => {
  const path = () => `/compare?base=${ids("base")}&head=${ids("head")}`;
  const pages = await openBoth(t, path, (page) => button(page, "Download as a page").click());
  const rows = ".method-changes tr";
  await expectSame(pages, ".overview", /Regressed.*Catalog\.parse/);
  await expectSame(pages, rows, /Catalog\.parse/);
  await expectSameChart(pages);
  for (const name of ["Total time", "Change", "%", "Base", "Calls", "Method", "New (1)", "All"]) {
    await inBoth(pages, (page) => region(page, "Methods").getByRole("button", { name }).first().click());
    await expectSame(pages, rows, /Ads\.load/);
  }
  await inBoth(pages, (page) => page.getByLabel("Search methods").fill("parse|ads"));
  await expectSame(pages, rows, /2 methods/);
  await inBoth(pages, (page) => region(page, "Flame graph").getByRole("button", { name: "Base" }).click());
  await expectParam(pages[1], "widths", "base");
  await expectSameChart(pages);
  await inBoth(pages, (page) => page.locator(rows, { hasText: "Ads.load" }).click());
  await expectParam(pages[1], "widths", null);
  await expectSameChart(pages);
  assert.equal(await pages[1].getByRole("link").count(), 0);
});

test("so does a comparison of benchmark results", async (t) => {
  await site.newPage(t);
  for (const [build, ms, parseUs] of [[1, 400, 40000], [2, 460, 80000]]) {
    const metrics = { timeToInitialDisplayMs: noisyRuns(ms, { seed: build }) };
    const benchmarks = [{ metrics, methodTraces: runsOf(4, 100 * build, { parseUs }) }];
    await site.server.upload(zip(outputFiles({ benchmarks })), { labels: { build: String(build) } });
  }
  const path = () => "/compare?base_label=build=1&head_label=build=2";
  const pages = await openBoth(t, path, (page) => button(page, "Download as a page").click());
  await expectSame(pages, ".metric-changes tr, .causes", /Catalog\.parse.*timeToInitialDisplayMs/);
  assert.equal(await region(pages[1], "Verdict").locator("a, button").count(), 0);
});
