// Every row and path of a trace of real size can be reached.
import assert from "node:assert/strict";
import { test } from "node:test";
import { copiedBy, eventually, expectParam, expectText, findLabel, useSite } from "../support/browser.js";
import { sample, writeSimpleperf } from "../support/simpleperf.js";
import { deepTrace } from "../support/traces.js";
import { NATIVE_NAMES, TASK_COUNT, wideTrace } from "../support/wide-trace.js";

const native = writeSimpleperf([sample(100, ["main", "memcpy"], 100), sample(200, ["main", null], 100)]);
const site = useSite({ wide: wideTrace(), deep: deepTrace(3000), native });
const rows = (page) => page.locator(".grid tbody tr");
const selectedRow = (page) => page.locator('.grid [aria-selected="true"]');
const scrollTop = (page) => page.locator(".grid-scroller").evaluate((node) => node.scrollTop);
const LAST_TASK = RegExp(`Task${TASK_COUNT - 1}.run`);

async function expectInSight(page, text) {
  await expectText(selectedRow(page), text);
  await eventually(async () => {
    const row = await selectedRow(page).boundingBox();
    const table = await page.locator(".grid-scroller").boundingBox();
    assert.ok(row.y >= table.y && row.y + row.height <= table.y + table.height + 1);
  });
}

async function searchFor(page, text) {
  await page.getByRole("textbox", { name: "Search methods" }).fill(text);
  await page.keyboard.press("Enter");
}

test("Methods reaches its last row with few rows on the page, and a reload keeps it", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods&sort=total");
  const { method_count } = await site.api("wide", "methods");
  await rows(page).first().waitFor();
  await page.keyboard.press("End");
  await expectInSight(page, /Needle.find/);
  assert.equal(await selectedRow(page).getAttribute("aria-rowindex"), String(method_count + 1));
  assert.ok((await rows(page).count()) < 100);
  await expectParam(page, "method", "com.example.wide.Needle.find(ILjava/lang/String;)Z");
  await page.reload();
  await expectInSight(page, /Needle.find/);
  await page.getByRole("region", { name: "Callers" }).getByRole("button").click();
  await expectInSight(page, LAST_TASK);
});

test("Methods starts at the top after a new sort or search", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods&method=com.example.wide.Task3000.run()V");
  await expectInSight(page, /Task3000.run/);
  await page.locator(".grid").getByRole("button", { name: "Method" }).click();
  await expectText(rows(page).first(), /ActivityThread.main/);
  assert.equal(await scrollTop(page), 0);
  await page.locator(".grid-scroller").evaluate((node) => (node.scrollTop = 24 * 2000));
  await expectText(rows(page).first(), /Task2\d+.run/);
  await page.getByRole("textbox", { name: "Search methods" }).fill("task");
  await expectText(rows(page).first(), /Task0.run/);
  assert.equal(await scrollTop(page), 0);
});

test("Tree lists every callee, and every row of an inverted tree opens", async (t) => {
  const page = await site.view(t, "wide", "?tab=tree");
  await expectText(rows(page).nth(2), /Task0.run/);
  await page.keyboard.press("End");
  await expectInSight(page, /kallsyms|newInstance0/);
  await page.keyboard.press("Escape");
  await page.getByLabel("Invert").check();
  await expectText(rows(page).first(), /BinderProxy.transact|C.c/);
  await searchFor(page, "Needle");
  await expectInSight(page, /Needle.find/);
  await page.locator("#tree").focus();
  // Keys that come before the rows have loaded still count.
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowRight");
  await expectInSight(page, /Loop.run/);
  await page.reload();
  await expectInSight(page, /Loop.run/);
  assert.equal(await selectedRow(page).getAttribute("aria-level"), "3");
});

for (const query of ["", "&inverted=true"]) {
  test(`a search reaches a path of a microsecond in Tree and in Flame${query}`, async (t) => {
    const page = await site.view(t, "wide", `?tab=tree${query}`);
    await searchFor(page, "Needle");
    await expectInSight(page, /Needle.find/);
    const flame = await site.view(t, "wide", `?tab=flame${query}`);
    await searchFor(flame, "Needle");
    await findLabel(flame, "Needle.find");
  });
}

test("Flame zooms to a method that was selected in another tab, however light", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods&search=Needle");
  await rows(page).first().click();
  await page.keyboard.press("1");
  await findLabel(page, "Loop.run");
  await page.keyboard.press("f");
  await findLabel(page, "Needle.find");
});

test("a search steps through all matches by weight, also below the chart's last level", async (t) => {
  const page = await site.view(t, "wide", "?tab=tree");
  await searchFor(page, "Shared.log");
  await expectInSight(page, /^20 µs/);
  for (let i = 0; i < 3; i++) await page.keyboard.press("Enter");
  await expectInSight(page, /^17 µs/);
  const deep = await site.view(t, "deep", "?search=recurse");
  await findLabel(deep, "Deep.recurse");
  await deep.keyboard.press("Shift+Enter");
  await expectParam(deep, "top_row", "2560");
  await expectText(deep.getByRole("region", { name: "On this path" }), /Total 1 µs/);
});

test("a name finds itself as the page shows it, with spaces at either end", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods");
  for (const [name, row] of [
    [NATIVE_NAMES[0], /newInstance0/],
    [NATIVE_NAMES[1], /kallsyms/],
    ["com.example.wide.Needle.find(int, String): boolean", /Needle.find/],
    ["Task17.run()V", /Task17.run/],
    ["Late.ask", /Late.ask/],
  ]) {
    await searchFor(page, ` ${name} `);
    await expectText(selectedRow(page), row);
    await expectText(page.locator(".search output"), /^1 method /);
  }
});

test("a native function's name finds itself, as it is copied and as its tooltip has it", async (t) => {
  for (const name of ["memcpy", "[kernel.kallsyms]"]) {
    const page = await site.view(t, "native", "?tab=methods");
    const row = rows(page).filter({ hasText: name });
    await row.click();
    assert.equal(await copiedBy(page, () => page.keyboard.press("Control+c")), name);
    await searchFor(page, await row.locator(".method").getAttribute("title"));
    await expectText(page.locator(".search output"), /^1 method /);
  }
});
