// The launch in the viewer: its switch, its link, and its table on the Summary tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectParam, expectText, findLabel, useSite } from "../support/browser.js";
import { APP, launch } from "../support/builds.js";
import { call, writeTrace } from "../support/traces.js";

const site = useSite({
  launch: launch(),
  scroll: writeTrace({ threads: [{ name: "main", steps: [call(`${APP}.Ticker.tick`, 5000)] }] }),
});

test("the Start-up switch selects the launch by name, and a breadcrumb gives its length", async (t) => {
  const page = await site.view(t, "launch");
  await page.getByLabel("Start-up", { exact: true }).check();
  await expectParam(page, "range", "startup");
  await expectText(page.locator(".crumb.removable"), "Start-up: 143.0 ms");
  await findLabel(page, "Banner.onDraw");

  await page.getByRole("tab", { name: "Summary" }).click();
  await expectText(
    page.getByRole("region", { name: "Start-up", exact: true }),
    /The whole launch 143.0 ms.*Launching MainActivity 113.0 ms.*First frame 25.0 ms/,
  );
  await expectText(page.locator('[data-rule="slow_frame"]'), /1 of 1 frame over 16.7 ms/);
  await page.getByRole("button", { name: "Remove Start-up: 143.0 ms" }).click();
  await expectParam(page, "range", null);
  await expectText(page.locator('[data-rule="slow_frame"]'), /1 of 2 frames over 16.7 ms/);
});

test("a trace without a launch has no switch, and a link to its start-up says why", async (t) => {
  const page = await site.view(t, "scroll", "?range=startup");
  await expectText(page.locator(".chart-view .status"), /holds no launch/);
  assert.equal(await page.getByLabel("Start-up", { exact: true }).count(), 0);
  await page.getByRole("button", { name: "Remove Start-up" }).click();
  await findLabel(page, "Ticker.tick");
});
