// The comparison page.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chartTexts,
  copiedBy,
  eventually,
  expectParam,
  expectText,
  findLabel,
  useSite,
} from "../support/browser.js";
import { APP, launch, runsOf, wholeLaunches } from "../support/builds.js";
import { ODD_NAMES, call, writeTrace } from "../support/traces.js";

const named = (prefix, runs) => runs.map((bytes, i) => [`${prefix}${i}`, bytes]);
const odd = ODD_NAMES.map((name) =>
  call({ className: `${APP}.Odd`, name }, call("java.lang.Thread.sleep", 9000)),
);
const parts = Array.from({ length: 500 }, (_, i) => call(`${APP}.Part${i}.init`, 5));
// As many methods as a real launch has, so that the table has many pages.
const wide = (run, us) =>
  launch({ run, extra: Array.from({ length: 4000 }, (_, i) => call(`${APP}.Wide${i}.init`, us(i))) });
const withCallee = (us) =>
  writeTrace({ threads: [{ name: "main", steps: [call(`${APP}.Caller.run`, call(`${APP}.Callee.run`, us))] }] });
const site = useSite({
  shortCallee: withCallee(10000),
  longCallee: withCallee(30000),
  wideBase: wide(4, (i) => (i % 100 ? 20 : 9000)),
  wideHead: wide(5, (i) => (i === 2345 ? 8020 : 20)),
  round: launch(),
  doubled: launch({ lookups: 24 }),
  slower: launch({ parseUs: 43000 }),
  many: launch({ run: 3, extra: parts }),
  sampled: launch({ sampleEveryUs: 1000 }),
  odd: launch({ extra: odd, properties: { "data-file-overflow": "true" } }),
  ...Object.fromEntries(named("base", runsOf(4, 1))),
  ...Object.fromEntries(named("head", runsOf(4, 11, { parseUs: 60000 }))),
});

const region = (page, name) => page.getByRole("region", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function openComparison(t, base, head) {
  const page = await site.newPage(t);
  await page.goto(
    `${site.server.url}/compare?base=${site.traces[base].id}&head=${site.traces[head].id}`,
  );
  return page;
}

test("ticked traces are compared, the older half as the base", async (t) => {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByLabel("Compare head0", { exact: true }).check();
  assert.ok(await button(page, "Compare").isDisabled());
  for (const name of ["base0", "base1", "base2", "base3", "head1", "head2", "head3"])
    await page.getByLabel(`Compare ${name}`, { exact: true }).check();
  const sides = page.getByRole("group", { name: "Side of head0" });
  await button(sides, "Base").click();
  await expectText(page.locator("#selection-bar"), /5 base runs against 3 head runs/);
  await button(sides, "Head").click();
  await button(page, "Compare").click();

  await expectText(region(page, "Verdict"), /^Regressed .* Catalog.parse .* Self time/);
  const first = page.locator(".changes tbody tr").first();
  await expectText(
    first,
    /^Catalog.parse .* regressed Self time [\d.]+ ms [\d.]+ ms \+[\d.]+ ms \+[\d.]+% \+.* to \+/,
  );
  assert.equal(await first.locator(".dot").count(), 8);
  const label = await eventually(async () => {
    const found = (await chartTexts(page)).find(({ text }) =>
      /^\+.* ms +Catalog.parse$/.test(text),
    );
    assert.ok(found);
    return found;
  });
  const colour = await page
    .locator(".chart canvas")
    .evaluate(
      (canvas, { x, y }) => [...canvas.getContext("2d").getImageData(x - 2, y, 1, 1).data],
      label,
    );
  assert.ok(colour[0] > colour[2] + 60, `${colour} is not red`);
  assert.match(
    await copiedBy(page, () => button(page, "Copy as Markdown").click()),
    /^## Regressed/,
  );

  await button(page, "Swap sides").click();
  await expectText(region(page, "Verdict"), /^No regression/);
  await expectText(first, /^Catalog.parse .* improved/);
  await page.goBack();
  await expectText(region(page, "Verdict"), /^Regressed/);
});

test("call counts come first, and a choice is shared by the chart, the table and the URL", async (t) => {
  const page = await openComparison(t, "round", "doubled");
  await expectText(region(page, "Verdict"), /Prices.lookUp .* Calls 12 → 24 \+12 \(\+100%\)/);
  await expectText(page.locator(".changes tbody tr").first(), /regressed Calls 12 24 \+12/);
  await page.locator(".chart canvas").waitFor();
  await eventually(async () => assert.ok((await chartTexts(page)).length));
  const { x, y } = (await chartTexts(page)).find(({ text }) => text === "Catalog.parse");
  await page.locator(".chart canvas").click({ position: { x: x + 4, y: y - 4 } });
  await expectText(page.getByRole("tooltip"), /Calls 1 1 0 0% Total 40.0 ms 40.0 ms/);
  await expectParam(page, "method", `${APP}.Catalog.parse()V`);
  await page.keyboard.press("ArrowUp");
  await expectText(page.locator(".changes [aria-selected]"), /^Catalog.load/);
  await page.keyboard.press("f");
  await button(page, "Reset zoom").click();
  await button(page, "Total time").click();
  await page.reload();
  await expectText(page.locator(".changes [aria-selected]"), /Total time 40.0 ms 40.0 ms/);
});

test("new methods, odd names and an overflowed run are shown as they are", async (t) => {
  const page = await openComparison(t, "round", "odd");
  await expectText(region(page, "Verdict"), /^Regressed .*New code that takes 9.00 ms/);
  await expectText(page.locator("main > .notice"), /^odd, of the head: .* overflowed/);
  await page.getByRole("button", { name: /^New/ }).click();
  await expectText(region(page, "Methods"), /名前 😀 é/);
  await eventually(async () => assert.equal(await rows(page).count(), ODD_NAMES.length + 1));
  assert.equal(await page.locator("main script, main img").count(), 0);
  await button(page, "Vanished (0)").click();
  await expectText(region(page, "Methods"), /There are none/);
});

test("the chart loads the base's widths, and finer detail on zooming", async (t) => {
  const page = await openComparison(t, "many", "round");
  const hasPart = async () => (await chartTexts(page)).some(({ text }) => /Part\d+.init/.test(text));
  await findLabel(page, "Catalog.parse");
  await button(region(page, "Flame graph"), "Base").click();
  await expectParam(page, "widths", "base");
  await findLabel(page, "Catalog.parse");
  assert.ok(!(await hasPart()));
  const { flame } = await page.evaluate(
    async () => (await fetch(`/api/v1/compare${location.search}&flame=true`)).json(),
  );
  const narrow = flame.nodes.start_ns[flame.nodes.children.lastIndexOf(500)];
  await page.goto(`${page.url()}&zoom=${narrow}-${narrow + 15000}`);
  await eventually(async () => assert.ok(await hasPart()));
  await button(page, "Reset zoom").click();
  await expectParam(page, "zoom", null);
});

const rows = (page) => page.locator(".changes tbody tr");
const selectedRow = (page) => page.locator(".changes [aria-selected]");
const param = (page, name) => new URL(page.url()).searchParams.get(name);

test("the table sorts by its columns, searches, and reaches every row", async (t) => {
  const page = await openComparison(t, "many", "round");
  await expectText(region(page, "Verdict"), /^Inconclusive .* 4 runs a side.*Largest changes/);
  const first = rows(page).first();
  await button(region(page, "Methods"), "Base").click();
  await expectText(first, /^BinderProxy.transactNative .* Self time 47.8 ms/);
  await button(page, "Method").click();
  await expectText(first, /^Activity.performCreate/);
  await expectText(page.locator(".changes .row-count"), /^5\d\d methods/);
  assert.ok((await rows(page).count()) < 100);
  await page.getByRole("grid").press("End");
  await expectParam(page, "method", `${APP}.Prices.lookUp()V`);
  const last = await selectedRow(page).getAttribute("aria-rowindex");
  assert.equal(last, await page.getByRole("grid").getAttribute("aria-rowcount"));
  await page.reload();
  await eventually(async () => assert.equal(await selectedRow(page).getAttribute("aria-rowindex"), last));
  await page.getByLabel("Search methods").fill("part499");
  await expectText(first, /^Part499.init/);
  await page.getByLabel("Search methods").fill("(");
  await expectText(region(page, "Methods"), /not a valid regular expression/);
  await page.goBack();
  await expectText(first, /^Part499.init/);
});

test("with one run a side, what got slower comes before what got faster", async (t) => {
  const page = await openComparison(t, "doubled", "slower");
  await expectText(rows(page).first(), /^Catalog.parse .* Self time 40.0 ms 43.0 ms \+3.00 ms/);
  await button(page, "Change").click();
  await expectParam(page, "sort_by", "increase");
  await button(page, "Change").click();
  await expectText(rows(page).first(), /Self time .* −/);
});

test("a caller whose self time is the same shows its total, unless the table is sorted by self", async (t) => {
  const page = await openComparison(t, "shortCallee", "longCallee");
  const { x, y } = await findLabel(page, "+20.0 ms  Caller.run");
  await page.locator(".chart canvas").click({ position: { x: x + 4, y: y - 4 } });
  await expectText(selectedRow(page), /^Caller.run .* Total time 10.0 ms 30.0 ms \+20.0 ms/);
  await button(page, "Self time").click();
  await expectText(selectedRow(page), /^Caller.run .* Self time 0 ms 0 ms/);
});

test("a row brings its box into view, and a box selects its row", async (t) => {
  const page = await openComparison(t, "many", "round");
  await page.getByLabel("Search methods").fill("part250");
  await expectText(rows(page).first(), /^Part250.init/);
  await rows(page).first().click();
  // Only the base has the method, in a box far narrower than a pixel.
  await expectParam(page, "widths", "base");
  await findLabel(page, "Part250.init");
  const chart = await page.locator(".chart canvas").boundingBox();
  assert.ok(chart.y >= 0 && chart.y + chart.height <= page.viewportSize().height);

  await page.getByLabel("Search methods").fill("");
  await expectText(page.locator(".changes .row-count"), /^5\d\d methods/);
  const { x, y, text } = (await chartTexts(page)).findLast(({ text }) => /Part\d+.init/.test(text));
  await page.locator(".chart canvas").click({ position: { x: x + 4, y: y - 4 } });
  await expectText(selectedRow(page), new RegExp(`^${text.match(/Part\d+/)}.init`));
});

test("among 4,000 methods, the slower one leads, and the last has its box shown", async (t) => {
  const page = await openComparison(t, "wideBase", "wideHead");
  await expectText(rows(page).first(), /^Wide2345.init .* \+[78]\.\d\d ms/);
  await button(page, "Method").click();
  await expectText(rows(page).first(), /^Activity.performCreate/);
  await page.getByRole("grid").press("End");
  await expectText(selectedRow(page), /^Wide999.init/);
  await findLabel(page, "Wide999.init");
  assert.ok(Number(await selectedRow(page).getAttribute("aria-rowindex")) > 4000);
  assert.ok((await rows(page).count()) < 100);
});

test("the form takes labels as people type them", async (t) => {
  for (const [run, build] of [[70, "7"], [71, "8"]])
    await site.server.upload(launch({ run }), { labels: { build, branch: "typed" } });
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/compare`);
  await page.getByLabel("Base labels").fill("branch=typed, build=7 ");
  await button(page, "Compare").click();
  await expectText(page.getByRole("alert").last(), "Give each side a label or a date.");
  await page.getByLabel("Head labels").fill(" build = 8");
  await button(page, "Compare").click();
  await expectText(region(page, "Runs"), /Base branch=typed build=7 .* Head build=8 /);
});

test("a series of arrow presses is one step for Back", async (t) => {
  const page = await openComparison(t, "round", "doubled");
  await rows(page).first().click();
  await eventually(() => assert.ok(param(page, "select")));
  const clicked = page.url();
  for (let index = 3; index < 9; index++) {
    await page.keyboard.press("ArrowDown");
    await page.locator(`.changes [aria-selected][aria-rowindex="${index}"]`).waitFor();
    await eventually(() => assert.ok(param(page, "select")));
  }
  await page.goBack();
  assert.equal(page.url(), clicked);
  await page.goBack();
  await expectParam(page, "method", null);
});

test("a comparison by label shows its labels, and links to exactly these runs", async (t) => {
  const upload = (options, version) => site.server.upload(launch(options), { labels: { version } });
  await upload({ run: 60 }, "1");
  await upload({ run: 61, lookups: 30 }, "2");
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/compare?base_label=version=1&head_label=version=2`);
  await expectText(
    region(page, "Runs"),
    /Base version=1 .* Head version=2 .* wall time .* over the whole recording/,
  );
  const link = await copiedBy(page, () => button(page, "Copy link to these runs").click());
  await upload({ run: 62 }, "2");
  await page.reload();
  await expectText(region(page, "Verdict"), /^Inconclusive/);
  await page.goto(link);
  await expectText(region(page, "Verdict"), /^Regressed/);
});

test("a slow comparison shows how many runs have been read, and is waited for", async (t) => {
  const page = await site.newPage(t);
  const held = [];
  await page.clock.install();
  await page.route("**/api/v1/compare?*", (route) => held.push(route), { times: 1 });
  await page.route("**/compare/progress?*", (route) =>
    route.fulfill({ json: { merging: true, done: 1199, total: 2000 } }),
  );
  await page.goto(`${site.server.url}/compare?base=${site.traces.round.id}&head=${site.traces.doubled.id}`);
  await expectText(page.locator("main"), /Reading run 1,200 of 2,000/);
  await page.clock.fastForward("05:00");
  await held[0].continue();
  await expectText(page.locator("main"), /^Regressed/);
});

test("on a phone, a row's name and numbers are in view together", async (t) => {
  const page = await openComparison(t, "round", "doubled");
  for (const size of [{ width: 390, height: 844 }, { width: 844, height: 390 }]) {
    await page.setViewportSize(size);
    await eventually(async () => {
      const texts = await rows(page).first().evaluate((row) =>
        [...row.querySelectorAll(".name, .number")]
          .filter((cell) => cell.offsetWidth && cell.scrollWidth <= cell.offsetWidth)
          .filter((cell) => cell.getBoundingClientRect().right <= innerWidth)
          .map((cell) => cell.textContent),
      );
      assert.deepEqual(texts, ["Prices.lookUp", "12", "24", "+12", "+100%"]);
    });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
  }
});

test("the page compares launches, and leads with their length", async (t) => {
  const ids = async (runs) =>
    (await Promise.all(runs.map((bytes) => site.server.upload(bytes)))).map(({ id }) => id);
  const base = await ids(wholeLaunches(4, 1));
  const head = await ids(wholeLaunches(4, 11, { laterFrames: 3 }));
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/compare?base=${base},${head[0]}&head=${head}&gate=true`);
  await expectText(region(page, "Verdict"), /^Regressed/);
  await expectText(page.locator("main > .notice").first(), /choose the range startup/);
  await expectText(page.locator("main > .notice").last(), /left out of the base/);
  await button(page, "Launch").click();
  await expectParam(page, "range", "startup");
  await expectText(region(page, "Verdict"), /^No regression The launch went from/);
  await expectText(region(page, "Runs"), /^Launch 1\d\d.\d ms → .* during each run's launch/);
});

test("the page explains a refusal, and asks for labels when it has no runs", async (t) => {
  const page = await openComparison(t, "round", "sampled");
  await expectText(
    page.locator("main"),
    /could not be compared.*is sampled, but the first is instrumented/,
  );
  await site.server.upload(launch({ run: 50 }), { labels: { build: "1" } });
  await site.server.upload(launch({ run: 51, lookups: 30 }), { labels: { build: "2" } });
  await page.goto(`${site.server.url}/compare`);
  await page.getByLabel("Base label").fill("build=1");
  await page.getByLabel("Head label").fill("build=2");
  await button(page, "Compare").click();
  await expectText(region(page, "Verdict"), /Calls 12 → 30/);
});

test("labels that match nothing are shown with the refusal", async (t) => {
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/compare?base_label=biuld=1&head_label=biuld=2`);
  await expectText(page.locator("main"), /could not be compared.* Base biuld=1 Head biuld=2/);
});
