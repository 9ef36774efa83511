// /trends and /embed/trends.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  chooseFromMenu,
  copiedBy,
  eventually,
  expectParam,
  expectText,
  useSite,
} from "../support/browser.js";
import { levelsOf, nightFiles, nights, uploadNight, uploadNights } from "../support/nights.js";
import { resultsJson } from "../support/results.js";
import { startServer } from "../support/server.js";
import { zip } from "../support/zip.js";

const TOKEN = "w".repeat(32);
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** Builds 41 to 60, with a step at 55. */
const SLOWER = levelsOf([14, 300], [6, 360]);
const site = useSite();

async function serverWith(t, levels, options, serverOptions) {
  const server = await startServer(serverOptions);
  t.after(() => server.stop());
  await uploadNights(server, levels, options);
  return server;
}

async function open(t, server, path = "/trends", options = {}) {
  const page = await site.newPage(t, options);
  await page.goto(server.url + path);
  return page;
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const steps = (page) => page.getByRole("region", { name: "Steps" });
const chosenBuild = (page) => page.getByRole("region", { name: "Chosen build" });
const chartText = (page, text) => page.locator(".trend-chart svg text").getByText(text).first();

async function openFirstSeries(page) {
  await page.locator("#series .series-name").first().click();
  await page.getByRole("slider").waitFor();
}

test("one click on the home page leads to a step, its cause and its comparison", async (t) => {
  const page = await open(t, await serverWith(t, []), "/");
  await button(page, "Load a synthetic month of benchmarks").click();
  const cause = page.locator(".cause code").first();
  await cause.waitFor();
  const method = await cause.innerText();
  await page.locator(".step .series-name").first().click();
  await expectText(chosenBuild(page), /^Build \S*21 .* worse/);
  await page.getByRole("link", { name: "Compare before and after" }).click();
  await page.getByText(method.split(".").at(-1)).first().waitFor();
  assert.match(page.url(), /\/compare\?base=/);

  await page.goBack();
  await cause.click();
  await expectParam(page, "method", method);
  await chartText(page, method.split(".").at(-1)).waitFor();
});

test("a marked step leaves the open ones, and a colleague's comment is kept", async (t) => {
  const args = ["--changes-url", "https://git.example/{base}...{head}"];
  const server = await serverWith(t, SLOWER, { names: ["cold", "warm", "hot"] }, { args });
  const [page, colleague] = [await open(t, server), await open(t, server)];
  const commits = steps(page).getByRole("link", { name: "Commits c54…c55" }).first();
  assert.equal(await commits.getAttribute("href"), "https://git.example/c54...c55");

  for (const each of [page, colleague]) await button(each, "Mark…").first().click();
  await colleague.getByLabel("Comment").fill("<b>The new feed</b>");
  await colleague.keyboard.press("Enter");
  await expectText(steps(colleague), /^3 open steps .*<b>The new feed<\/b>/);
  await page.getByLabel("Expected").check();
  await button(page, "Save").click();
  await expectText(page.locator("section:focus"), /^2 open steps/);

  await button(page, "Mark all…").click();
  await page.getByLabel("Fixed").check();
  await button(page, "Save").click();
  await expectText(steps(page), /^No open steps/);
  await button(page, "Expected").click();
  await page.reload();
  await expectText(steps(page), /^1 expected step .* expected <b>The new feed<\/b>/);
});

test("a cause that is found later appears without a reload, in the list and on the chart", async (t) => {
  const server = await serverWith(t, []);
  const upload = (night, benchmark) =>
    server.upload(zip(nightFiles(night, benchmark)), { labels: { build: night } });
  for (const night of nights(25)) await upload(night, { methodTraces: [] });
  const [list, chart] = [await open(t, server), await open(t, server)];
  await openFirstSeries(chart);
  await expectText(steps(list), /^1 open step/);
  assert.equal(await list.locator(".cause").count(), 0);
  for (const night of nights(25).slice(15)) await upload(night);
  for (const page of [list, chart]) await page.locator(".cause").getByText(/parse/).first().waitFor();
});

const budgets = (page) => page.getByRole("region", { name: "Budgets" });

test("a writer adds a budget to a series, sees it exceeded, and removes it", async (t) => {
  const names = ["cold[mode=<b>]", "warm"];
  const server = await serverWith(t, [300, 300], { last: 59, names });
  const page = await open(t, server);
  await openFirstSeries(page);
  await button(page, "Add a budget…").click();
  await page.keyboard.type("0.35s\n");
  await chartText(page, "Budget 350 ms").waitFor();
  await expectText(budgets(page), /^Budgets Met At most 350 ms \S*cold\[mode=<b>\]:/);

  await uploadNight(server, 60, 400, { names });
  await page.goto(`${server.url}/trends`);
  await expectText(budgets(page), /^1 budget .* Exceeded .* main, Pixel 8 · 1 series .* at build 60/);
  await expectText(page.locator("#series .over-budget"), /> 350 ms$/);
  const frame = await open(t, server, "/embed/trends?q=cold");
  await chartText(frame, "Over the budget of 350 ms").waitFor();

  await budgets(page).getByRole("button", { name: /^Remove/ }).click();
  await button(page, "Remove").click();
  await expectText(budgets(page), /^No budgets/);
  assert.equal(await page.locator(".over-budget").count(), 0);
});

test("a budget that matches nothing is refused, or listed as a fault", async (t) => {
  const server = await serverWith(t, [300]);
  const page = await open(t, server);
  await button(page, "Add a budget…").click();
  const text = page.getByRole("textbox", { name: "Budget" });
  await text.fill("startMs=500");
  await text.press("Enter");
  await expectText(page.getByRole("dialog").getByRole("alert"), /timeToInitialDisplayMs/);
  await text.fill("timeToInitialDisplayMs=500");
  await text.press("Enter");
  await expectText(budgets(page), /^1 budget .* Met/);
  await fetch(`${server.url}/api/v1/builds?build=60`, { method: "DELETE" });
  await page.reload();
  await expectText(budgets(page), /Matches nothing/);
});

test("the home page names the budgets that an upload exceeds", async (t) => {
  const server = await serverWith(t, [300]);
  const body = JSON.stringify({ budget: "timeToInitialDisplayMs=350" });
  await fetch(`${server.url}/api/v1/budgets`, { method: "POST", body });
  const page = await open(t, server, "/");
  const buffer = Buffer.from(resultsJson({ benchmarks: [{ metrics: { timeToInitialDisplayMs: [400] } }] }));
  const file = { name: "benchmarkData.json", mimeType: "application/json", buffer };
  await page.locator("input[type=file]").first().setInputFiles(file);
  await page.getByText("It exceeds 1 budget.").waitFor();
  await page.getByText("on Pixel 8: 400 ms, over the budget of 350 ms.").last().getByRole("link").click();
  await chartText(page, "Over the budget of 350 ms").waitFor();
});

test("undone steps and stopped series say so", async (t) => {
  const server = await serverWith(t, levelsOf([14, 300], [12, 360], [6, 300]), { last: 40 });
  await uploadNight(server, 60, 300, { names: ["warm"] });
  const page = await open(t, server);
  await expectText(steps(page), /better .* worse .* undone at build 35/);
  await button(page, "1 stopped").click();
  await expectText(page.locator("#series tbody"), /^StartupBenchmark.cold .* Stopped on [^.]*$/);
  await openFirstSeries(page);
  await chartText(page, "No build since").waitFor();
});

test("each of 2,000 series can be reached, and Back returns to its row", async (t) => {
  const names = Array.from({ length: 2000 }, (_, i) => `case${String(i).padStart(4, "0")}`);
  const page = await open(t, await serverWith(t, [300], { names }));
  await page.getByRole("heading", { name: "2,000 series" }).waitFor();
  await page.getByRole("grid").press("End");
  await expectText(page.locator("[aria-selected=true]"), /case1999/);
  assert.ok((await page.locator("#series tr").count()) < 100);
  await page.keyboard.press("Enter");
  await chartText(page, "case1999").waitFor();
  await page.goBack();
  await expectText(page.locator(":focus [aria-selected=true]"), /case1999/);
  await page.getByLabel("Search series").fill(" CASE1234 ");
  await expectText(page.locator("#series tbody"), /^StartupBenchmark.case1234 [^.]*\.\d ms Only 1 build$/);
});

test("each of a build's many steps can be seen and marked, and a reload keeps the place", async (t) => {
  const names = Array.from({ length: 130 }, (_, i) => `case${i}`);
  const server = await serverWith(t, levelsOf([10, 300], [4, 360]), { names });
  await uploadNights(server, levelsOf([10, 300], [4, 360]), { last: 30 });
  const page = await open(t, server);
  const rows = page.locator("li.step");
  await button(page, "Show all").click();
  await eventually(async () => assert.equal(await rows.count(), 131));
  await rows.last().scrollIntoViewIfNeeded();
  await page.waitForFunction(() => history.state?.scrollPx > 0);
  await page.reload();
  await eventually(async () => assert.ok((await rows.nth(130).boundingBox()).y < 900));

  await button(page, "Mark all…").click();
  await page.getByRole("dialog", { name: "Mark 130 steps" }).getByLabel("Expected").check();
  await button(page, "Save").click();
  await expectText(steps(page), /^1 open step .* Build 27 /);
});

test("filters are in the link, and labels are typed as elsewhere", async (t) => {
  const server = await serverWith(t, [300, 300]);
  await uploadNight(server, 58, 300, { labels: { branch: "Überlauf", variant: "release" } });
  const page = await open(t, server);
  await page.getByLabel("Branch").selectOption("main");
  await expectParam(page, "label", "branch=main");
  await page.goBack();
  await page.getByRole("heading", { name: "2 series" }).waitFor();
  await button(page, "Labels…").click();
  await page.getByLabel("Only series with").fill("branch = Überlauf, variant=release ");
  await button(page, "Apply").click();
  await page.reload();
  await expectText(page.locator("#series tbody"), /^[^,]*Überlauf, [^,]*$/);
  await button(page, "variant=release").waitFor();
});

test("the keyboard chooses and compares builds, and a bad one can be deleted", async (t) => {
  const server = await serverWith(t, SLOWER);
  await uploadNight(server, 55, 300, { labels: { project: "other" } });
  const page = await open(t, server);
  await openFirstSeries(page);
  const chart = page.getByRole("slider");
  await chart.hover();
  await expectText(page.getByRole("tooltip"), /^Build 5[01] /);
  await chart.press("Home");
  await expectText(page.getByRole("tooltip"), /^Build 41 .* median of 5 runs.* commit=c41$/);
  for (const key of ["Enter", "End", "Shift+Enter"]) await page.keyboard.press(key);
  await page.reload();
  await expectText(chosenBuild(page), /From build 41 to build 60 .* \+59.5 ms \(\+19.8%\)/);

  await steps(page).getByRole("link", { name: "at build 55" }).click();
  await button(page, "Delete this build…").click();
  await button(page, "Delete").click();
  await expectText(steps(page), /worse at build 56/);
  await page.getByRole("link", { name: "All series" }).click();
  await page.getByRole("heading", { name: "2 series" }).waitFor();
});

test("at no width does a long title run into the latest value", async (t) => {
  const server = await serverWith(t, [300], { names: ["scrollWithImages[mode=BaselineProfile]"] });
  const page = await site.newPage(t);
  for (let width = 280; width <= 900; width += 20) {
    await page.setContent(await (await fetch(`${server.url}/api/v1/trends?format=svg&width=${width}`)).text());
    const [title, value] = await page
      .locator(".heading")
      .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().toJSON()));
    assert.ok(title.right < value.left, `at ${width} px`);
  }
});

test("a failed request can be tried again, with the same search", async (t) => {
  const page = await open(t, await serverWith(t, [300], { names: ["cold", "warm"] }));
  await page.getByRole("heading", { name: "2 series" }).waitFor();
  await page.route("**/api/v1/trends?*", (route) => route.abort());
  await page.getByLabel("Search series").fill("warm");
  await expectText(page.getByRole("alert"), /The server is not answering/);
  await page.unrouteAll();
  await button(page, "Try again").click();
  await page.getByRole("heading", { name: "1 series" }).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);

  const saved = page.waitForEvent("download");
  await chooseFromMenu(page, "Export", "CSV");
  assert.match(readFileSync(await (await saved).path(), "utf8"), /^recorded_at,.*\n.*warm.*\n$/);
  await page.route("**/api/v1/trends?*", (route) => route.abort());
  await chooseFromMenu(page, "Export", "CSV");
  await expectText(page.locator(".toast"), /The server is not answering/);
});

test("on a phone, long names push no control out of reach", async (t) => {
  const long = "<i>".padEnd(150, "x");
  const options = { names: [long, "cold"], labels: { branch: long, note: long } };
  const page = await open(t, await serverWith(t, SLOWER, options), "/trends", PHONE);
  const outOfReach = () =>
    page.evaluate(() =>
      [...document.querySelectorAll("section, .card, a, button, input, select")]
        .filter((node) => node.getBoundingClientRect().right > 390.5)
        .map((node) => node.outerHTML.slice(0, 80)),
    );
  await button(page, "Mark all…").waitFor();
  assert.deepEqual(await outOfReach(), []);
  await openFirstSeries(page);
  await page.getByRole("slider").tap({ position: { x: 2, y: 20 } });
  await expectText(chosenBuild(page), /^Build 41 /);
  assert.deepEqual(await outOfReach(), []);
  assert.equal(await page.locator("i").count(), 0);
});

test("copied embed code works without a token at 600 × 200, and follows new builds", async (t) => {
  const server = await serverWith(t, SLOWER, {}, { env: { ARTFLAME_WRITE_TOKEN: TOKEN }, token: TOKEN });
  const page = await open(t, server);
  await page.getByLabel("Access token").fill(TOKEN);
  await button(page, "Sign in").click();
  await openFirstSeries(page);
  await chooseFromMenu(page, "Share", "Embed…");
  const code = await copiedBy(page, () => button(page, "Copy").click());

  const frame = await site.newPage(t, { viewport: { width: 600, height: 200 } });
  await frame.clock.install();
  await frame.goto(/src="([^"]+)"/.exec(code)[1].replaceAll("&amp;", "&"));
  for (const text of ["StartupBenchmark.cold timeToInitialDisplayMs", /^360\.\d ms$/, /^\+19\.5%$/]) {
    const { x, y, width, height } = await chartText(frame, text).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 600 && y + height <= 200, String(text));
  }
  await uploadNight(server, 61, 360);
  await eventually(async () => {
    await frame.clock.fastForward(60_000);
    await chartText(frame, "build 61").waitFor({ timeout: 2000 });
  });

  await chooseFromMenu(page, "Share", "Public links…");
  await page.getByRole("button", { name: /^End the link to .*StartupBenchmark.cold/ }).click();
  await button(page, "End the link").click();
  await eventually(async () => {
    await frame.clock.fastForward(60_000);
    await frame.getByText("This link has been ended").waitFor({ timeout: 2000 });
  });
  assert.equal(await frame.locator(".trend-chart").count(), 0);
});
