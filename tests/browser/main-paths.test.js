// One visit to each of the main pages, in the settings that the other files leave out.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { freePort, startProxy } from "../http/nginx.js";
import {
  expectParam,
  expectText,
  findLabel,
  firefoxShortcoming,
  launchBrowser,
  launchFirefox,
  onFrame,
  openPage,
} from "../support/browser.js";
import { runsOf } from "../support/builds.js";
import { levelsOf, uploadNights } from "../support/nights.js";
import { WITH_TOKEN, signIn } from "../support/pages.js";
import { startServer } from "../support/server.js";
import { smallTrace } from "../support/traces.js";

const browsers = [];
after(() => Promise.all(browsers.map((browser) => browser.close())));

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name });
const goHome = (page) => page.locator(".brand").click();

/** Each step starts on the page where the one before it ended. */
const STEPS = {
  async "signing in leads to the page that was asked for"(page, home) {
    await signIn(page, `${home}trends`);
    await page.locator("#series .series-name").waitFor();
    assert.equal(page.url(), `${home}trends`);
  },

  async "a series shows its step"(page) {
    await page.locator(".step .series-name").click();
    await expectText(page.getByRole("region", { name: "Chosen build" }), /^Build 55 .* 3[56]\d\.\d ms/);
    await page.locator(".trend-chart svg text").getByText("+19.5%").waitFor();
  },

  async "an upload opens as a flame graph"(page, home) {
    await goHome(page);
    await page.getByText("Add a title, labels or a mapping").click();
    await page.getByLabel("Title", { exact: true }).fill("Überlauf");
    const file = { name: "a.trace", mimeType: "application/octet-stream", buffer: smallTrace() };
    await page.locator("#files").setInputFiles(file);
    await onFrame(page, "Store.parse", "hover");
    await expectText(page.getByRole("tooltip"), /Total 60.0 ms/);
    assert.ok(page.url().startsWith(`${home}t/`), page.url());
  },

  async "a selection holds in every tab, and after a reload"(page) {
    await onFrame(page, "Store.parse", "click");
    await expectText(page.locator("#details header h2"), "Store.parse");
    await tab(page, "Timeline").click();
    await page.locator("[data-tab=timeline] .chart").waitFor();
    await findLabel(page, "Store.parse");
    await tab(page, "Summary").click();
    await expectText(page.locator(".summary"), /Findings/);
    await tab(page, "Tree").click();
    await expectText(page.locator("#tree [aria-selected=true]"), /^60.0 ms .*Store.parse/);
    await tab(page, "Methods").click();
    await expectParam(page, "tab", "methods");
    await page.reload();
    await expectText(page.locator("#methods [aria-selected=true]"), /^60.0 ms .*Store.parse/);
  },

  async "a search narrows Methods"(page) {
    await page.locator(".search input").fill("Store.");
    await expectText(page.locator(".search output"), "2 methods · 66.0 ms");
    await expectText(page.locator("#methods tbody"), /^60.0 .* Store.parse .* Store.load \S+$/);
  },

  async "an export is downloaded"(page, home) {
    await button(page, "Export").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "SVG picture" }).click(),
    ]);
    assert.ok(download.url().startsWith(`${home}api/v1/traces/`), download.url());
    assert.match(download.suggestedFilename(), /\.svg$/);
  },

  async "ticked traces are compared"(page) {
    await goHome(page);
    for (const side of ["base", "head"])
      for (const run of [0, 1, 2, 3])
        await page.getByLabel(`Compare ${side}${run}`, { exact: true }).check();
    await button(page, "Compare").click();
    const verdict = page.getByRole("region", { name: "Verdict", exact: true });
    await expectText(verdict, /^Regressed .* Catalog.parse/);
  },

  async "the list finds the upload"(page) {
    await goHome(page);
    await page.getByLabel("Search traces").fill("überlauf");
    await expectText(page.locator("#traces .traces"), /^Überlauf .* just now$/);
    await link(page, "Überlauf").click();
    await findLabel(page, "Store.parse");
  },

  async "after signing out, Back shows the form and no trace"(page) {
    const viewer = page.url();
    await goHome(page);
    await button(page, "Sign out").click();
    await page.getByLabel("Access token").waitFor();
    for (let steps = 0; page.url() !== viewer; steps++) {
      assert.ok(steps < 2, `Back led to ${page.url()}`);
      await page.goBack();
      await expectText(page.locator("body"), /^Sign in to artflame/);
      assert.doesNotMatch(await page.content(), /Überlauf/);
    }
  },
};

async function serveSamples(t, args = []) {
  const server = await startServer({ ...WITH_TOKEN, args });
  t.after(() => server.stop());
  await uploadNights(server, levelsOf([14, 300], [6, 360]));
  const runs = { base: runsOf(4, 1), head: runsOf(4, 11, { parseUs: 60000 }) };
  for (const [side, traces] of Object.entries(runs))
    for (const [run, bytes] of traces.entries()) await server.upload(bytes, { title: side + run });
  return server;
}

async function takeSteps(t, browser, home, options) {
  browsers.push(browser);
  const page = await openPage(t, browser, options);
  const faults = [];
  page.on("response", (response) => {
    const [url, status] = [response.url(), response.status()];
    const failed = status >= 400 && status !== 401;
    if (failed || !url.startsWith(home)) faults.push(`${status} ${url}`);
  });
  for (const [name, step] of Object.entries(STEPS)) {
    await step(page, home).catch((cause) => {
      throw new Error(`not so: ${name}`, { cause });
    });
  }
  assert.deepEqual(faults, []);
}

test("the main paths work in Firefox", { skip: firefoxShortcoming() }, async (t) => {
  const server = await serveSamples(t);
  await takeSteps(t, await launchFirefox(), `${server.url}/`);
});

test("the main paths work behind nginx, with TLS and a path prefix", async (t) => {
  const port = await freePort();
  const home = `https://127.0.0.1:${port}/artflame/`;
  await startProxy(t, port, await serveSamples(t, ["--public-url", home]));
  await takeSteps(t, await launchBrowser(), home, { ignoreHTTPSErrors: true });
});
