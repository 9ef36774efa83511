// Findings on the Summary tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectParam, expectText, findLabel, useSite } from "../support/browser.js";
import { launch } from "../support/builds.js";
import { MAIN, coldLaunch } from "../support/system-traces.js";

const site = useSite({
  round: launch(),
  system: coldLaunch().perfetto(),
  appended: coldLaunch().methods(MAIN, [["a.Feed.load: ()V", 101_000, 110_000]]).perfetto(),
});

const region = (page, name) => page.getByRole("region", { name, exact: true });

test("the Summary tab ranks findings, and each leads to its range and stack", async (t) => {
  const page = await site.view(t, "round", "?tab=summary");
  await expectText(region(page, "Findings"), /inflates these times.* 113.0 ms Longest stretch/);
  await expectText(
    page.locator('[data-rule="binder"]'),
    /^48.0 ms Binder calls.*12 calls.*Prices.lookUp/,
  );
  await expectText(region(page, "Start-up"), /Content providers missing from the recording/);
  await expectText(region(page, "Start-up"), /Launching MainActivity 113.0 ms 65.0 ms/);

  await page.getByRole("link", { name: "Binder calls" }).click();
  await expectText(page.locator(".search output"), "2 methods · 48.0 ms");
  await findLabel(page, "Prices.lookUp");
  await expectText(page.locator("#details header h2").first(), "BinderProxy.transact");
  await page.goBack();
  await page.locator('[data-rule="binder"]').getByRole("link", { name: "Prices.lookUp" }).first().click();
  await expectParam(page, "from_ns", "55000000");
  await expectParam(page, "to_ns", "103000000");
  await page.goBack();
  await page.getByRole("link", { name: "First frame" }).click();
  await findLabel(page, "Banner.onDraw");
});

test("findings follow the selected range, and ignore the viewer's filters", async (t) => {
  const page = await site.view(t, "round", "?tab=summary&from=124ms&category=app");
  await expectText(region(page, "Findings"), /25.0 ms Slowest frame.*Next: 6.00 ms/);
  assert.equal(await page.locator('[data-rule="binder"]').count(), 0);
  await expectText(region(page, "Start-up"), /Launching the activity missing.*First frame 25.0 ms/);
});

test("a system trace's Summary has the launch's costs, the late frames and the waits", async (t) => {
  const page = await site.view(t, "system", "?tab=summary");
  await expectText(region(page, "Largest costs of the launch"), /20.0 ms inflate in activityStart/);
  await expectText(region(page, "Late frames: 1 of 3"), /19.0 ms late main spent 20.0 ms in monitor/);
  await expectText(region(page, "Start-up"), /The whole cold start.*Fully drawn after 130.0 ms/);
  await expectText(page.locator('[data-rule="binder"]'), /Sleeping 3.90 ms.*served by system_server/);
  await page.getByRole("link", { name: "worker in com.example.app.Store.save" }).click();
  await expectParam(page, "from_ns", "142000000");
});

test("a finding in another source than the page's leads there", async (t) => {
  const page = await site.view(t, "appended", "?tab=summary");
  await page.locator('[data-rule="inflation"]').getByRole("link").first().click();
  await expectParam(page, "source", "sections");
  await findLabel(page, "inflate");
});
