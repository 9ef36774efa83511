// The Timeline, Tree, Methods and Summary tabs, and sharing a view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { formatDuration, formatPercent } from "../../static/logic/format.js";
import {
  chartTexts,
  chooseFromMenu,
  copiedBy,
  eventually,
  expectNoLabel,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { call, enter, exit, repeat, smallTrace, writeTrace } from "../support/traces.js";

const tiny = repeat(50, call("com.example.app.Tiny.step", 2), 1);
const cut = writeTrace({
  threads: [
    {
      name: "main",
      steps: [
        call("a.B.first", 500),
        exit("a.Early.began"),
        call("a.B.long", 500_000, tiny, 500_000),
      ],
    },
    { name: "stuck", steps: [enter("a.Stuck.forever"), call("a.B.first", 1000)] },
  ],
  // As on recent ART, main's id is not the process's, so the table does not say who lived on.
  properties: { pid: 1 },
});
const site = useSite({
  small: smallTrace(),
  cut,
  overflowed: smallTrace({ properties: { "data-file-overflow": true } }),
});
const details = (page, name) => page.locator("#details").getByRole("region", { name, exact: true });
const selectedRow = (page) => page.locator('.grid [aria-selected="true"]');

test("the timeline shows each call where it ran, and several threads together", async (t) => {
  const page = await site.view(t, "small", "?tab=timeline&thread=all");
  await findLabel(page, "Sync.hash");
  const texts = (await chartTexts(page)).map(({ text }) => text);
  assert.equal(texts.filter((text) => text === "Store.load").length, 3);
  for (const text of ["main", "worker", "100 ms"]) assert.ok(texts.includes(text), text);
  await onFrame(page, "Store.load", "click");
  await expectText(
    details(page, "This call"),
    /11.0% of 200.0 ms.* Total 22.0 ms 22.0 ms 0 ms Self 2.00 ms 2.00 ms 0 ms Starts at 10.000 ms/,
  );
  await expectText(details(page, "On all paths"), /Total 66.0 ms .* 3 calls/);
  await page.keyboard.press("ArrowRight");
  await expectParam(page, "call_ns", "32000000");
  await chooseFromMenu(page, "More…", "Select its time range");
  await expectText(page.locator(".crumb.removable"), "32.0 ms – 54.0 ms (22.0 ms)");
});

test("zooming into a block loads calls of single microseconds", async (t) => {
  const page = await site.view(t, "cut", "?tab=timeline&search=Tiny");
  await expectNoLabel(page, "Tiny.step");
  await eventually(async () => {
    await page.keyboard.press("Enter");
    await page.waitForTimeout(100);
    assert.match(await details(page, "This call").innerText({ timeout: 100 }), /2 µs/);
  });
  await page.keyboard.press("f");
  await findLabel(page, "Tiny.step");
  await findLabel(page, "2 µs");
});

test("cut calls and assumed time are marked", async (t) => {
  const page = await site.view(t, "cut", "?tab=timeline&zoom=0-1000000&mode=sampled");
  await onFrame(page, "Early.began", "hover");
  await expectText(page.getByRole("tooltip"), /Began before the recording/);
  await page.keyboard.press("1");
  await page.getByRole("button", { name: "stuck", exact: true }).click();
  await expectText(page.locator("#notes"), /^999.[67] ms of assumed time hidden/);
  await page.getByRole("button", { name: "Show assumed time" }).click();
  await expectText(page.locator(".legend .total"), /^1.00 s/);
  await onFrame(page, "Stuck.forever", "hover");
  await expectText(page.getByRole("tooltip"), /Still running.* Includes assumed time/);
  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "Gecko profile" }).click(),
  ]);
  assert.match(download.url(), /hide_assumed=false/);
});

test("the tree can be used by keyboard alone, either way up", async (t) => {
  const page = await site.view(t, "small", "?tab=tree");
  const rows = page.locator(".grid tbody tr");
  async function press(keys, text, rowCount) {
    for (const key of keys) await page.keyboard.press(key);
    await expectText(selectedRow(page), text);
    await eventually(async () => assert.equal(await rows.count(), rowCount));
  }
  await rows.nth(6).waitFor();
  await press(repeat(4, "ArrowDown"), "66.0 ms 55.0% 6.00 ms 5.0% 3 Store.load com.example.app", 7);
  await press(["ArrowRight"], /Store.load/, 8);
  await press(["ArrowRight"], /^60.0 ms 50.0% 60.0 ms 50.0% 3 Store.parse/, 8);
  await press(["ArrowLeft", "ArrowLeft"], /Store.load/, 7);
  await press(["Home", "ArrowLeft"], /ActivityThread.main/, 1);
  await page.getByLabel("Invert").press("Space");
  await expectText(rows.first(), /^60.0 ms 50.0% 3 Store.parse/);
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await expectText(rows.nth(1), /^60.0 ms 50.0% 3 Store.load/);
  await page.keyboard.press("/");
  await page.keyboard.type("performCreate");
  await expectParam(page, "search", "performCreate");
  await page.keyboard.press("Enter");
  await expectText(selectedRow(page), /Activity.performCreate/);
});

test("the method table is the API's, in every order", async (t) => {
  const page = await site.view(t, "small", "?tab=methods");
  for (const [sort, name] of Object.entries({
    self: "Self",
    total: "Total",
    calls: "Calls",
    name: "Method",
  })) {
    await page.locator(".grid").getByRole("button", { name }).click();
    const { methods, total_ns } = await site.api("small", `methods?hide_idle=true&sort=${sort}`);
    const time = (ns) => [formatDuration(ns), formatPercent(ns, total_ns)];
    const expected = methods.map((row) => [
      ...time(row.self_ns),
      ...time(row.total_ns),
      String(row.calls),
    ]);
    const cellsOf = (rows) =>
      rows.map((row) => [...row.cells].slice(0, -1).map((cell) => cell.textContent));
    await eventually(async () =>
      assert.deepEqual(await page.locator(".grid tbody tr").evaluateAll(cellsOf), expected),
    );
  }
  await page.locator(".grid").getByText("Store.load").click();
  await expectText(details(page, "Callers"), "Callers MainActivity.onCreate 66.0 ms");
  await expectText(details(page, "Callees"), "Callees Store.parse 60.0 ms");
  await details(page, "Callees").getByRole("button").click();
  await expectText(selectedRow(page), /Store.parse/);
  await page.keyboard.press("3");
  await expectText(page.locator("#tree [aria-selected]"), /Store.parse/);
});

test("the summary gives the mode with its evidence, warnings, categories and properties", async (t) => {
  const page = await site.view(t, "overflowed");
  const { mode_evidence, warnings } = site.traces.overflowed;
  await page.getByRole("button", { name: "1 warning" }).click();
  const section = (name) => page.getByRole("region", { name });
  await expectText(section("Warnings"), `Warnings ${warnings[0].message}`);
  assert.ok((await section("Recording").innerText()).includes(mode_evidence));
  await expectText(
    section("Time by category"),
    /App 71.0 ms 59.2% Blocked 30.0 ms 25.0% AndroidX 10.0 ms/,
  );
  await expectText(section("Properties"), /pid 4242/);
});

test("thread, range and selection survive every tab, and a copied link restores them", async (t) => {
  const page = await site.view(t, "small", "?thread=all&from=10ms&to=100ms&clock=cpu");
  await onFrame(page, "Store.parse", "click");
  for (const key of ["2", "5", "3", "4"]) {
    await page.keyboard.press(key);
    if (key === "3" || key === "4") await expectText(selectedRow(page), /^60.0 ms .*Store.parse/);
  }
  await page.goBack();
  const link = await copiedBy(page, () => chooseFromMenu(page, "Share", "Copy link"));
  const other = await site.newPage(t);
  await other.goto(link);
  await expectText(
    other.locator("#tree").locator('[aria-selected="true"]'),
    /^60.0 ms .*Store.parse/,
  );
  await expectText(other.locator("#breadcrumbs"), "All threads 10.0 ms – 100.0 ms (90.0 ms)");
  await expectText(other.locator(".legend .total"), /CPU time/);
});

test("Markdown has the numbers, the stack and the link", async (t) => {
  const page = await site.view(t, "small");
  const copy = () => copiedBy(page, () => chooseFromMenu(page, "Share", "Copy as Markdown"));
  assert.match(await copy(), /\| `com.example.app.Store.parse` \| 60.0 ms \| 60.0 ms \|/);
  await onFrame(page, "Store.load", "click");
  const markdown = await copy();
  assert.ok(markdown.startsWith(`[small](${site.server.url}/t/${site.traces.small.id}?method=`));
  assert.match(markdown, /\*\*66.0 ms\*\*, 55.0% of the wall time shown/);
  assert.match(
    markdown,
    /```\ncom.example.app.Store.load\n.*onCreate\n.*performCreate\n.*main\n```/,
  );
});

test("each export downloads, and those of the view follow it", async (t) => {
  const page = await site.view(t, "small", "?thread=worker");
  async function download(label) {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      chooseFromMenu(page, "Export", label),
    ]);
    return readFileSync(await file.path());
  }
  assert.deepEqual(JSON.parse(await download("Gecko profile")).threads.length, 2);
  assert.match(String(await download("Folded stacks")), /^(worker;.* \d+\n)+$/);
  assert.match(String(await download("SVG picture")), /<svg.*Sync.hash/s);
  assert.deepEqual(await download("Original file"), smallTrace());
});

test("a stand-in for the Firefox Profiler receives the profile by postMessage", async (t) => {
  const page = await site.view(t, "small");
  const body = `<script>onmessage = ({ data, source, origin }) => {
    if (data.name === "ready:request") source.postMessage({ name: "ready:response" }, origin);
    if (data.name === "inject-profile")
      document.body.textContent = JSON.parse(new TextDecoder().decode(data.profile)).threads.length + " threads";
  }</script>`;
  await page
    .context()
    .route("https://profiler.firefox.com/from-post-message/", (route) =>
      route.fulfill({ contentType: "text/html", body }),
    );
  const [profiler] = await Promise.all([
    page.waitForEvent("popup"),
    chooseFromMenu(page, "Share", "Open in Firefox Profiler"),
  ]);
  await expectText(profiler.locator("body"), "2 threads");
});
