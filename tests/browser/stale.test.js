// The viewer while the server is slow or fails, and after the trace has changed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseFromMenu, expectParam, expectText, findLabel, useSite } from "../support/browser.js";
import { call, writeTrace } from "../support/traces.js";
import { wideTrace } from "../support/wide-trace.js";

const shrunk = writeTrace({
  threads: [{ name: "main", steps: [call("android.os.Looper.loop", 10, call("a.a.a", 9000))] }],
});
const site = useSite({ wide: wideTrace(), doomed: wideTrace({ properties: { n: 2 } }), shrunk });
const rows = (page) => page.locator(".grid tbody tr");

test("while a method loads, the pane offers nothing of the one before", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods&method=com.example.wide.Task1.run()V");
  await expectText(page.locator("#details header h2"), "Task1.run");
  let answer;
  const answering = new Promise((resolve) => (answer = resolve));
  await page.route("**/method?*", (route) => answering.then(() => route.continue()));
  await rows(page).filter({ hasText: "Task2.run" }).click();
  await expectText(page.locator("#details"), /^com.example.wide.Task2.run Loading…$/i);
  answer();
  await page.getByRole("button", { name: "Drop" }).click();
  await expectParam(page, "transform", "drop:com.example.wide.Task2.run()V");
});

test("after a network error, Try again loads the table with the search", async (t) => {
  const page = await site.view(t, "wide", "?tab=methods");
  await rows(page).first().waitFor();
  await page.route("**/api/**", (route) => route.abort());
  await page.getByRole("textbox", { name: "Search methods" }).fill("Needle");
  await expectText(page.locator("#view .status"), /not answering/);
  await page.unroute("**/api/**");
  await page.locator("#view").getByRole("button", { name: "Try again" }).click();
  await expectText(page.locator(".grid tbody"), /^1 µs [^A-Z]* Needle.find com.example.wide$/);
  await expectText(page.locator(".search"), "1 method · 1 µs");
});

for (const tab of ["methods", "tree"]) {
  test(`rows of ${tab} that failed to load on scrolling come with Try again`, async (t) => {
    const page = await site.view(t, "wide", `?tab=${tab}`);
    await rows(page).first().waitFor();
    await page.route("**/api/**", (route) => route.abort());
    await page.locator(".grid-scroller").evaluate((node) => (node.scrollTop = 24 * 3000));
    await expectText(page.locator("#view .status"), /not answering/);
    await page.unroute("**/api/**");
    await page.locator("#view").getByRole("button", { name: "Try again" }).click();
    await expectText(rows(page).nth(20), /Task30\d\d.run/);
  });
}

test("the export of a deleted trace says so in the page", async (t) => {
  const page = await site.view(t, "doomed");
  await findLabel(page, "Loop.run");
  await fetch(`${site.server.url}/api/v1/traces/${site.traces.doomed.id}`, { method: "DELETE" });
  await chooseFromMenu(page, "Export", "Folded stacks");
  await expectText(page.locator(".toast.failed"), /no trace/i);
});

test("attaching a mapping drops the transforms on names that it replaces", async (t) => {
  const query = "?transform=focus:android.os.Looper.loop()V&transform=focus:a.a.a()V";
  const page = await site.view(t, "shrunk", query);
  await page.getByRole("button", { name: /^Edit title/ }).click();
  await page.getByLabel("R8 or ProGuard mapping").selectOption("Upload a file…");
  await page.getByLabel("Mapping file").setInputFiles({
    name: "mapping.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("com.example.Store -> a.a:\n    void load() -> a\n"),
  });
  await page.getByRole("button", { name: "Save" }).click();
  await findLabel(page, "Store.load");
  assert.deepEqual(await page.locator(".crumb.removable").allInnerTexts(), ["Focus: Looper.loop"]);
});
