// Odd traces, odd links and a failing server each give a usable page or a clear message.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chooseFromMenu,
  copiedBy,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import {
  ODD_NAMES,
  ODD_THREAD_NAME,
  deepTrace,
  noRecordsTrace,
  oddNamesTrace,
  smallTrace,
} from "../support/traces.js";

const ODD_TITLE = '<img src=x onerror=alert(1)>"';
const site = useSite({
  [ODD_TITLE]: oddNamesTrace(),
  deep: deepTrace(),
  empty: noRecordsTrace(),
  cpu: smallTrace({ clock: "cpu" }),
  small: smallTrace(),
  doomed: smallTrace({ properties: { copy: 2 } }),
});
const message = (page) => page.locator(".status-card");

test("names stay text on every tab", async (t) => {
  const page = await site.view(t, ODD_TITLE, "?tab=methods");
  await expectText(page.locator("#title"), ODD_TITLE);
  await page.locator(".grid").getByText(ODD_NAMES[0]).click();
  await expectText(page.locator("#details header h2"), `Odd.${ODD_NAMES[0]}`);
  await page.getByRole("button", { name: "Focus", exact: true }).click();
  await expectText(page.locator(".crumb.removable"), `Focus: Odd.${ODD_NAMES[0]}`);
  for (const key of ["5", "3", "2", "1"]) {
    await page.keyboard.press(key);
    await page.locator('.status[data-status="ready"]').waitFor();
    assert.equal(await page.locator('img[src="x"], b').count(), 0);
  }
  await onFrame(page, `Odd.${ODD_NAMES[0]}`, "hover");
  await expectText(page.getByRole("tooltip").locator("h2"), `Odd.${ODD_NAMES[0]}`);
  assert.match(
    await copiedBy(page, () => chooseFromMenu(page, "Share", "Copy as Markdown")),
    /^\[\\<img/,
  );
  await page.goBack();
  await page.getByRole("button", { name: ODD_THREAD_NAME, exact: true }).click();
  await expectParam(page, "thread", ODD_THREAD_NAME);
});

test("a stack 100,000 deep is shown a window at a time, and can be folded", async (t) => {
  const page = await site.view(t, "deep");
  for (const key of ["2", "1"]) {
    await page.keyboard.press(key);
    await findLabel(page, "Deep.recurse");
    await page.getByRole("button", { name: "Deeper" }).click();
    await expectText(page.locator(".chart-controls"), /levels 513 to 1,024/);
    await findLabel(page, "199.0 ms");
  }
  await onFrame(page, "Deep.recurse", "click", { button: "right" });
  await page.getByRole("menuitem", { name: "Fold recursion" }).click();
  await page.getByRole("button", { name: "Deeper" }).waitFor({ state: "hidden" });
  await page.keyboard.press("3");
  await expectText(
    page.locator(".grid tbody"),
    /^200.0 ms 100% 200.0 ms 100% [\d,]+ Deep.recurse com.example$/,
  );
});

test("a trace without records says so", async (t) => {
  const page = await site.view(t, "empty");
  for (const tab of ["Flame", "Timeline", "Tree", "Methods"]) {
    await page.getByRole("tab", { name: tab }).click();
    await expectText(message(page), /has no records/);
  }
  await page.getByRole("tab", { name: "Summary" }).click();
  await expectText(page.locator(".summary"), /No time in this selection.*0 in 0 threads/);
});

test("a one-clock trace offers only that clock", async (t) => {
  const page = await site.view(t, "cpu", "?clock=wall");
  await onFrame(page, "Store.load", "hover");
  await expectText(page.getByRole("tooltip"), /the CPU time shown CPU Total 66.0 ms Self 6.00 ms/);
  assert.ok(await page.getByRole("button", { name: "Wall" }).isDisabled());
  await page.keyboard.press("2");
  await onFrame(page, "Store.load", "hover");
  await expectText(
    page.getByRole("tooltip"),
    /the time range CPU Total 22.0 ms Self 2.00 ms Starts/,
  );
});

test("a link that selects nothing, or that the server refuses, offers a way back", async (t) => {
  for (const [query, remedy] of [
    ["?from=150ms&to=160ms", "Show the whole trace"],
    ["?search=(", "Reset the view"],
    ["?transform=twist:a.b", "Reset the view"],
    ["?thread=gone", "Reset the view"],
  ]) {
    const page = await site.view(t, "small", query);
    await message(page).getByRole("button", { name: remedy }).click();
    await findLabel(page, "Store.load");
  }
});

test("a trace deleted while it is open says so", async (t) => {
  const page = await site.view(t, "doomed");
  await findLabel(page, "Store.load");
  await fetch(`${site.server.url}/api/v1/traces/${site.traces.doomed.id}`, { method: "DELETE" });
  await page.keyboard.press("2");
  await expectText(message(page), /no longer on the server/);
  assert.equal((await page.reload()).status(), 404);
  await page.getByRole("link", { name: "See all traces" }).waitFor();
});

test("a server that is gone or silent is reported, and can be tried again", async (t) => {
  const page = await site.newPage(t);
  await page.clock.install();
  await page.goto(`${site.server.url}/t/${site.traces.small.id}`);
  await findLabel(page, "Store.load");
  await page.route("**/api/v1/**", (route) => route.abort("connectionrefused"));
  await page.getByRole("button", { name: "worker", exact: true }).click();
  await expectText(message(page), /not answering/);

  await page.route("**/api/v1/**", () => {});
  await page.getByRole("button", { name: "Try again" }).click();
  await page.clock.fastForward(5000);
  await expectText(message(page), /Waiting for the server/);
  await page.clock.fastForward(60_000);
  await expectText(message(page), /not answering/);

  await page.unroute("**/api/v1/**");
  await page.getByRole("button", { name: "Try again" }).click();
  await findLabel(page, "Sync.hash");
  await expectText(page.locator(".legend .total"), /^100.0 ms/);
});
