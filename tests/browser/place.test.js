// The viewer keeps the user's place, and its link holds it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  chooseFromMenu,
  eventually,
  expectNoLabel,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { wideTrace } from "../support/wide-trace.js";

const site = useSite({ wide: wideTrace() });
const rows = (page) => page.locator(".grid tbody tr");
const param = (page, name) => new URL(page.url()).searchParams.get(name);

test("a finding's link shows its box and marks all of its calls", async (t) => {
  const page = await site.view(t, "wide", "?tab=summary");
  await page.getByRole("link", { name: "Binder calls" }).click();
  await expectText(page.locator(".search output"), "1 method · 3.00 s");
  await eventually(async () => {
    const { y } = await findLabel(page, "Level59.enter");
    assert.ok(y > 0 && y < (await page.locator(".chart").boundingBox()).height);
  });
});

test("Summary is as it was left, by Back or by its tab", async (t) => {
  const page = await site.view(t, "wide", "?tab=summary", { viewport: { width: 900, height: 420 } });
  const link = page.locator('[data-rule="binder"]').getByRole("link", { name: "Late.ask" });
  const scrollTop = () => page.locator(".summary").evaluate((node) => node.scrollTop);
  await link.evaluate((node) => node.scrollIntoView({ block: "center" }));
  const [findings, topPx] = [await page.locator(".finding-list").innerText(), await scrollTop()];
  assert.ok(topPx > 0);
  for (const goBack of [() => page.goBack(), () => page.keyboard.press("5")]) {
    await link.click();
    await page.locator(".crumb.removable").waitFor();
    await goBack();
    await expectParam(page, "from_ns", null);
    await page.locator('.status[data-status="ready"]').waitFor({ state: "attached" });
    assert.equal(await page.locator(".finding-list").innerText(), findings);
    assert.equal(await scrollTop(), topPx);
  }
});

test("the link holds the tree's open rows", async (t) => {
  const page = await site.view(t, "wide", "?tab=tree");
  const twisty = (name) => rows(page).filter({ hasText: name }).locator(".twisty");
  await twisty("Loop.run").click();
  await twisty("A.a").click();
  await twisty("B.b").click();
  await twisty("Late.ask").click();
  await expectText(page.locator("#tree"), /C.c.* Late.ask.* BinderProxy.transact/);
  const shown = await page.locator("#tree").innerText();
  assert.doesNotMatch(shown, /Task0/);
  await page.reload();
  await eventually(async () => assert.equal(await page.locator("#tree").innerText(), shown));
});

test("the link holds the chains that were unfolded, and Back folds them", async (t) => {
  const page = await site.view(t, "wide");
  await expectNoLabel(page, "B.b");
  await onFrame(page, "A.a", "click");
  await page.keyboard.press("Escape");
  await page.reload();
  await findLabel(page, "B.b");
  await page.goBack();
  await page.goBack();
  await expectNoLabel(page, "B.b");
});

test("Back returns to each earlier search, not to each letter", async (t) => {
  const page = await site.view(t, "wide");
  const box = page.getByRole("textbox", { name: "Search methods" });
  for (const text of ["Ne", "Needle", "Need", "", "Lo", "Loop", "Late"]) {
    await box.fill(text);
    await expectParam(page, "search", text || null);
  }
  for (const text of ["Loop", "Needle", null]) {
    await page.goBack();
    await expectParam(page, "search", text);
  }
});

test("the timeline's zoom outlasts a visit to another tab, and a reload there", async (t) => {
  const page = await site.view(t, "wide", "?tab=timeline&zoom=1000000-9000000");
  await page.keyboard.press("4");
  await page.reload();
  await page.getByRole("tab", { name: "Timeline" }).click();
  await expectParam(page, "zoom", "1000000-9000000");
  await findLabel(page, "Task1.run");
});

test("the SVG picture is of the part in view", async (t) => {
  const page = await site.view(t, "wide", "?zoom=0-20000000");
  async function picture() {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      chooseFromMenu(page, "Export", "SVG picture"),
    ]);
    return readFileSync(await file.path(), "utf8");
  }
  const flame = await picture();
  assert.match(flame, /Task2.run · .*Zoomed to 20.0 ms of/s);
  assert.doesNotMatch(flame, /Late.ask/);
  await page.goto(page.url() + "&tab=timeline");
  assert.doesNotMatch(await picture(), /Late.ask/);
});

test("the pane says that a call runs past the range", async (t) => {
  const page = await site.view(t, "wide", "?tab=timeline&from=1ms&to=21ms");
  await onFrame(page, "Loop.run", "click");
  await expectText(
    page.getByRole("region", { name: "This call" }),
    /100% of 20.0 ms.* runs past the selected range, which holds 20.0 ms of it/,
  );
});

test("a link from Summary keeps the chosen profile", async (t) => {
  const page = await site.view(t, "wide", "?tab=summary&profile=0123abcd");
  await page.getByRole("link", { name: "Binder calls" }).click();
  await expectParam(page, "tab", null);
  assert.equal(param(page, "profile"), "0123abcd");
});
