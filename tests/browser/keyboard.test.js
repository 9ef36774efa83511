// The focus stays where a keyboard's user is working.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, expectParam, expectText, useSite } from "../support/browser.js";
import { wideTrace } from "../support/wide-trace.js";

const site = useSite({ wide: wideTrace() });
const focused = (page) => page.locator(":focus");
const SHARED = "com.example.wide.Shared.log()V";

test("arrows and Enter walk through callers, and leave the table alone", async (t) => {
  const page = await site.view(t, "wide", `?tab=methods&method=${SHARED}`);
  await page.getByRole("button", { name: "4 more" }).press("Enter");
  await expectText(focused(page), /^Task8.run/);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expectText(focused(page), /^Task9.run/);
  await expectParam(page, "method", SHARED);
  await page.keyboard.press("Enter");
  await expectText(page.locator("#details header h2"), "Task9.run");
  assert.equal(await page.locator("#details:focus-within").count(), 1);
  await page.getByRole("region", { name: "Callers" }).getByRole("button").press("Enter");
  await expectText(focused(page), /^ActivityThread.main/);
});

test("removing a breadcrumb leaves the focus among the breadcrumbs", async (t) => {
  const page = await site.view(t, "wide", `?from=1ms&to=2s&transform=drop:${SHARED}`);
  await page.getByRole("button", { name: "Remove Dropped" }).press("Enter");
  await expectParam(page, "transform", null);
  await page.keyboard.press("Enter");
  await expectParam(page, "from_ns", null);
  assert.equal(await page.locator("#breadcrumbs:focus-within").count(), 1);
});

test("Enter opens a row of the tree during a search", async (t) => {
  const page = await site.view(t, "wide", "?tab=tree&search=Task3.run");
  const row = page.locator("#tree tr", { hasText: "Task2.run" });
  await row.click();
  await page.keyboard.press("Enter");
  await eventually(async () => assert.equal(await row.getAttribute("aria-expanded"), "true"));
});

test("Show fewer also hides ticked threads, and says how many", async (t) => {
  const threads = Array.from({ length: 20 }, (_, n) => `thread=worker-${n}`).join("&");
  const page = await site.view(t, "wide", `?${threads}`);
  const tracks = page.locator(".track:not(.track-head)");
  await eventually(async () => assert.equal(await tracks.count(), 21));
  await page.getByRole("button", { name: "Show fewer" }).press("Enter");
  await expectText(focused(page), "27 more, 17 of them ticked");
  assert.equal(await tracks.count(), 4);
});

test("a dialog keeps the keys while it saves, and the focus after a refusal", async (t) => {
  const page = await site.view(t, "wide");
  let answer;
  const answering = new Promise((resolve) => (answer = resolve));
  await page.getByRole("button", { name: /^Edit title/ }).click();
  await page.getByRole("dialog").getByLabel("Title").fill("x".repeat(2000));
  await page.route("**/api/v1/traces/*", (route) => answering.then(() => route.continue()));
  await page.getByRole("button", { name: "Save" }).press("Enter");
  await eventually(async () => assert.equal(await focused(page).count(), 0));
  await page.keyboard.press("4");
  answer();
  await page.getByText("ask the server's operator").waitFor();
  await expectText(focused(page), "Save");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await expectParam(page, "tab", null);
});
