// Findings on the Summary tab, and the comparison page.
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
import { APP, launch, runsOf } from "../support/builds.js";
import { ODD_NAMES, call } from "../support/traces.js";

const named = (prefix, runs) => runs.map((bytes, i) => [`${prefix}${i}`, bytes]);
const odd = ODD_NAMES.map((name) =>
  call({ className: `${APP}.Odd`, name }, call("java.lang.Thread.sleep", 9000)),
);
const site = useSite({
  round: launch(),
  doubled: launch({ lookups: 24 }),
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

test("the Summary tab ranks findings, and each leads to its range and stack", async (t) => {
  const page = await site.view(t, "round", "?tab=summary");
  await expectText(region(page, "Findings"), /inflates these times.* 113.0 ms Longest stretch/);
  await expectText(
    page.locator('[data-rule="binder"]'),
    /^48.0 ms Binder calls.*12 calls.*Prices.lookUp/,
  );
  await expectText(region(page, "Start-up"), /Content providers missing from the recording/);
  await expectText(region(page, "Start-up"), /Launching the activity 113.0 ms 65.0 ms/);

  await page.getByRole("link", { name: "Binder calls" }).click();
  await expectParam(page, "from_ns", "55000000");
  await expectParam(page, "to_ns", "103000000");
  await findLabel(page, "Prices.lookUp");
  await expectText(page.locator("#details h2").first(), "BinderProxy.transact");
  await page.goBack();
  await page.getByRole("link", { name: "First frame" }).click();
  await findLabel(page, "Banner.onDraw");
});

test("findings follow the selected range, and ignore the viewer's filters", async (t) => {
  const page = await site.view(t, "round", "?tab=summary&from=124ms&category=app");
  await expectText(region(page, "Findings"), /25.0 ms Slowest frame.*Next: 6.00 ms/);
  assert.equal(await page.locator('[data-rule="binder"]').count(), 0);
  await expectText(region(page, "Start-up"), /Every phase is missing/);
});

test("ticked traces are compared, the older half as the base", async (t) => {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByLabel("Compare head0", { exact: true }).check();
  assert.ok(await button(page, "Compare").isDisabled());
  for (const name of ["base0", "base1", "base2", "base3", "head1", "head2", "head3"])
    await page.getByLabel(`Compare ${name}`, { exact: true }).check();
  const sides = page.getByRole("group", { name: "Side of head0" });
  await button(sides, "Base").click();
  await expectText(page.locator("#ticks"), /5 base runs against 3 head runs/);
  await button(sides, "Head").click();
  await button(page, "Compare").click();

  await expectText(region(page, "Verdict"), /^Regressed .* Catalog.parse .* Self time/);
  const first = page.locator(".changes tbody tr").first();
  await expectText(
    first,
    /^Catalog.parse .* regressed [\d.]+ ms [\d.]+ ms \+[\d.]+ ms \+[\d.]+% \+.* to \+/,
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
  await expectText(page.locator(".changes tbody tr").first(), /regressed 12 24 \+12/);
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
  await expectText(page.locator(".changes [aria-selected]"), /40.0 ms 40.0 ms/);
});

test("new methods, odd names and an overflowed run are shown as they are", async (t) => {
  const page = await openComparison(t, "round", "odd");
  await expectText(region(page, "Verdict"), /^Inconclusive .* 4 runs a side/);
  await expectText(page.locator("main > .notice"), /^odd, of the head: .* overflowed/);
  await page.getByRole("button", { name: /^New/ }).click();
  await expectText(region(page, "Methods"), /名前 😀 é/);
  assert.equal(await page.locator(".changes tbody tr").count(), ODD_NAMES.length + 1);
  assert.equal(await page.locator("main script, main img").count(), 0);
  await button(page, "Vanished (0)").click();
  await expectText(region(page, "Methods"), /There are none/);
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
