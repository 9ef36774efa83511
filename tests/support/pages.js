// Every page of the product, with its tabs, menus and dialogs, for the checks that apply to all.
import assert from "node:assert/strict";
import { eventually } from "./browser.js";
import { runsOf } from "./builds.js";
import { levelsOf, uploadNights } from "./nights.js";
import { sampleApp } from "./profiles.js";
import { MAIN, coldLaunch } from "./system-traces.js";

export const TOKEN = "w".repeat(32);
const LONG = "com.example.benchmark.StartupBenchmark.coldStartWithBaselineProfile";

/** The options of a server that asks for `TOKEN`. */
export const WITH_TOKEN = { env: { ARTFLAME_WRITE_TOKEN: TOKEN }, token: TOKEN };

/** Stores something for each page to show, and resolves to the ids that the addresses need. */
export async function storeSamples(server) {
  const api = async (path, method) => {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(`${server.url}/api/v1/${path}`, { method, headers });
    assert.ok(response.ok, `${path}: ${response.status}`);
    return response.json();
  };
  await uploadNights(server, levelsOf([14, 300], [6, 360]), { names: [LONG] });
  const runs = { base: runsOf(4, 1), head: runsOf(4, 11, { parseUs: 60000 }) };
  for (const [side, traces] of Object.entries(runs))
    for (const bytes of traces) await server.upload(bytes, { title: LONG, labels: { side } });
  const twoSources = coldLaunch()
    .process(600, "org.example.other")
    .section(600, "work", 1000, 90_000)
    .methods(MAIN, [[`${LONG}: ()V`, 11_000, 60_000]]);
  const rules = Array.from({ length: 12_000 }, (_, i) => `Lcom/example/C${i};\nHSLcom/example/C${i};->run()V\n`);
  return {
    rules: (await server.upload(rules.join(""), { fileName: "baseline-prof.txt" })).id,
    trace: (await api("example", "POST")).id,
    system: (await api("example/system", "POST")).id,
    twoSources: (await server.upload(twoSources.perfetto(), { title: LONG })).id,
    profile: (await server.upload(sampleApp().aab, { title: LONG })).id,
  };
}

const click = (role, name) => (page) => page.getByRole(role, { name }).first().click();
const button = (name) => click("button", name);
const tab = (name) => click("tab", name);
const item = (name) => click("menuitem", name);
const first = (selector) => (page) => page.locator(selector).first().click();
const escape = (page) => page.keyboard.press("Escape");
const search = (text) => (page) => page.locator(".search input").fill(text);

/**
 * Each page has its address, and the states to check in order: a name, the selector of something
 * that shows once the state is reached, and the actions that lead there from the state before.
 */
export const PAGES = {
  home: {
    path: () => "/",
    states: [
      ["list", "#traces li"],
      ["upload options", "#upload-title", first("#upload-options summary")],
      ["selection", "#selection-bar a, #selection-bar button", first("#traces [type=checkbox]")],
      ["edit", "dialog form", button(/^Edit/)],
      ["delete", "dialog .destructive", escape, button(/^Delete /)],
      ["links", "dialog.link-list", escape, button("Public links")],
    ],
  },
  "method trace": {
    path: ({ trace }) => `/t/${trace}`,
    states: [
      ["flame", ".method-list"],
      ["selection", ".details header", first(".method-list button")],
      ["method menu", ".menu", button("More…")],
      ["share", ".menu", escape, button("Share")],
      ["public link", "dialog", item("Copy a public link…")],
      ["embed", "dialog", escape, button("Share"), item("Embed the newest…")],
      ["export", ".menu", escape, button("Export")],
      ["help", "dialog", escape, button("Keys and help")],
      ["timeline", "[data-tab=timeline] .chart", escape, tab("Timeline")],
      ["tree", "#tree .name", tab("Tree")],
      ["methods", "#methods .name", tab("Methods")],
      ["summary", ".phases", tab("Summary")],
      ["search", ".search output:not(:empty)", tab("Tree"), search("onCreate")],
      ["bad search", ".search-problem", search("(?<")],
    ],
  },
  coverage: {
    path: ({ trace, profile }) => `/t/${trace}?profile=${profile}`,
    states: [["flame", "#coverage > *"]],
  },
  "system trace": {
    path: ({ system }) => `/t/${system}`,
    states: [
      ["first view", ".method-list"],
      ["selection", ".details .state-split", first(".method-list button")],
      ["tree", "#tree .name", tab("Tree")],
      ["sections", "#methods .name", tab("Sections")],
      ["summary", ".phases", tab("Summary")],
    ],
  },
  "trace with two apps and two sources": {
    path: ({ twoSources }) => `/t/${twoSources}`,
    states: [
      ["first view", ".method-list"],
      ["apps", ".menu", first(".app-name")],
    ],
  },
  "merged traces": {
    path: () => "/t/merged?label=side=head",
    states: [
      ["flame", ".method-list"],
      ["selection", ".details .spreads", first(".method-list button")],
      ["threads", ".thread-choice .link", button(/^Threads/)],
      ["methods", "#methods .name", escape, tab("Methods")],
      ["summary", ".phases", tab("Summary")],
    ],
  },
  embed: { path: ({ trace }) => `/embed/${trace}`, states: [["flame", "#heaviest li"]] },
  profile: {
    path: ({ profile }) => `/p/${profile}`,
    states: [
      ["methods", ".listed-name"],
      ["inline caches", "#lists td .badge", tab("Inline caches")],
      ["download", ".menu", button("Download")],
    ],
  },
  "profile with many rules": { path: ({ rules }) => `/p/${rules}`, states: [["methods", ".listed-name"]] },
  "comparison form": { path: () => "/compare", states: [["empty", "#comparison input"]] },
  "comparison of traces": {
    path: () => "/compare?base_label=side=base&head_label=side=head",
    states: [["verdict", ".changes .name"]],
  },
  "comparison of results": {
    path: () => "/compare?base_label=build=50&head_label=build=60",
    states: [["verdict", ".metric-changes"]],
  },
  trends: {
    path: () => "/trends",
    states: [
      ["steps", "#series .series-name"],
      ["mark", "dialog", button("Mark…")],
      ["series", "[role=slider]", escape, first("#series .series-name")],
      ["build", "[aria-label='Chosen build'] button", first("[role=slider]")],
    ],
  },
  "embedded trends": { path: () => "/embed/trends?label=branch=main", states: [["chart", "svg"]] },
  error: { path: () => `/t/${"0".repeat(32)}`, states: [["not found", "h1"]] },
  "sign-in": { path: () => "/sign-in", states: [["form", "form"]] },
};

export async function signIn(page, url) {
  await page.goto(url);
  await page.getByLabel("Access token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByLabel("Access token").waitFor({ state: "detached" });
}

/**
 * Takes `page` through the states of one of `PAGES`, and fails with all the faults that `check`
 * lists in any of them.
 */
export async function checkStates(page, url, states, check) {
  const faults = [];
  await page.goto(url);
  for (const [name, selector, ...actions] of states) {
    for (const action of actions) await action(page);
    await page.locator(selector).first().waitFor();
    const loading = page.locator("[data-status=loading], [aria-busy=true]").filter({ visible: true });
    await eventually(async () => assert.equal(await loading.count(), 0));
    faults.push(...(await check(name)).map((fault) => `${name}: ${fault}`));
  }
  assert.ok(!faults.length, faults.join("\n"));
}
