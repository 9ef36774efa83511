// The Flame tab, and what narrows it: threads, range, clock, search, filters and transforms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatDuration } from "../../static/logic/format.js";
import {
  chartTexts,
  copiedBy,
  eventually,
  expectNoLabel,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { smallTrace } from "../support/traces.js";

const site = useSite({ small: smallTrace() });
const total = (page) => page.locator(".legend .total");
const selected = (page) => page.locator("#details header h2");

test("it opens on the main thread, with idle time hidden and a note that says so", async (t) => {
  const page = await site.view(t, "small");
  await findLabel(page, "MainActivity.onCreate");
  await expectText(total(page), "120.0 ms of wall time shown");
  await expectText(page.locator("#notes"), /^80.0 ms of idle time hidden/);
  await expectText(
    page.getByRole("region", { name: "Heaviest in your code" }),
    /Store.parse 60.0 ms MainActivity.onCreate 49.0 ms/,
  );
  await page.getByRole("button", { name: "Show idle time" }).click();
  await findLabel(page, "MessageQueue.nativePollOnce");
  await expectText(total(page), "200.0 ms of wall time shown");
});

test("the tooltip has the API's numbers, and calls only for an instrumented trace", async (t) => {
  for (const mode of ["Instrumented", "Sampled"]) {
    const page = await site.view(t, "small", mode === "Sampled" ? "?mode=sampled" : "");
    await expectText(page.locator(".badge.mode"), new RegExp(`^${mode}`));
    const { method } = await site.api(
      "small",
      "method?method=com.example.app.MainActivity.onCreate",
    );
    const row = (wallNs, cpuNs) => [wallNs, cpuNs, wallNs - cpuNs].map(formatDuration).join(" ");
    await onFrame(page, "MainActivity.onCreate", "hover");
    const rows = `Total ${row(method.total_wall_ns, method.total_cpu_ns)} Self ${row(method.self_wall_ns, method.self_cpu_ns)}`;
    const calls = mode === "Instrumented" ? " 1 call" : "";
    const heading = String.raw`^MainActivity.onCreate \(Bundle\): void App · com.example.app`;
    await expectText(
      page.getByRole("tooltip"),
      new RegExp(`${heading} .*% of .* the wall time shown .* ${rows}${calls}$`),
    );
  }
});

test("a click opens a folded run, and its mark folds it again", async (t) => {
  const page = await site.view(t, "small");
  await expectNoLabel(page, "Activity.performCreate");
  await onFrame(page, "ActivityThread.main", "click");
  await findLabel(page, "Activity.performCreate");
  await onFrame(page, "−1", "click");
  await findLabel(page, "+1");
  await page.getByLabel("Fold", { exact: true }).uncheck();
  await findLabel(page, "Activity.performCreate");
});

test("clock, threads and range decide the numbers", async (t) => {
  const page = await site.view(t, "small");
  await page.getByRole("button", { name: "CPU", exact: true }).click();
  await expectText(total(page), "90.0 ms of CPU time shown");
  await page.getByRole("button", { name: "Waiting" }).click();
  await expectText(total(page), "30.0 ms of waiting time shown");
  await page.getByRole("button", { name: "Wall" }).click();
  await page.getByLabel("Include worker").check();
  await expectText(total(page), "220.0 ms of wall time shown");
  await page.getByRole("button", { name: "worker", exact: true }).click();
  await expectText(total(page), "100.0 ms of wall time shown");

  const { x, y, width } = await page.locator(".lane").nth(1).boundingBox();
  await page.mouse.move(x + width * 0.1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.3, y + 30, { steps: 3 });
  await page.mouse.up();
  await page.waitForURL(/to_ns/);
  const { search, searchParams } = new URL(page.url());
  assert.equal(searchParams.get("thread"), "worker");
  assert.ok(
    Math.abs(searchParams.get("from_ns") - 20e6) < 1e6 &&
      Math.abs(searchParams.get("to_ns") - 60e6) < 1e6,
  );
  const { total_ns } = await site.api("small", `methods${search}`);
  await expectText(total(page), `${formatDuration(total_ns)} of wall time shown`);
  await page
    .locator("#breadcrumbs")
    .getByRole("button", { name: /^Remove/ })
    .click();
  await expectText(total(page), "100.0 ms of wall time shown");
});

test("search dims the rest, counts and steps through matches, and explains a bad pattern", async (t) => {
  const page = await site.view(t, "small");
  await findLabel(page, "Store.load");
  await page.keyboard.press("/");
  await page.keyboard.type("store\\.(load|parse)");
  await expectText(page.locator(".search output"), "2 methods · 66.0 ms");
  await eventually(async () => assert.ok((await findLabel(page, "Object.wait")).opacity < 0.5));
  assert.equal((await findLabel(page, "Store.load")).opacity, 1);
  for (const [key, name] of [
    ["Enter", "Store.load"],
    ["Enter", "Store.parse"],
    ["Shift+Enter", "Store.load"],
  ]) {
    await page.keyboard.press(key);
    await expectText(selected(page), name);
  }
  await page.keyboard.type("(");
  await expectText(page.locator(".search-problem"), /parenthesis/);
  await expectParam(page, "search", "store\\.(load|parse)");
  await page.keyboard.press("Escape");
  await expectParam(page, "search", null);
});

test("each transform changes the picture and leaves a breadcrumb, and Back undoes it", async (t) => {
  const page = await site.view(t, "small");
  for (const [action, crumb, gone, shown] of [
    ["Focus", "Focus", "Object.wait", "66.0 ms"],
    ["Merge into caller", "Merged", "Store.load", "120.0 ms"],
    ["Collapse", "Collapsed", "Store.parse", "120.0 ms"],
    ["Drop", "Dropped", "Store.load", "54.0 ms"],
    ["Fold recursion", "Recursion folded", null, "120.0 ms"],
  ]) {
    await onFrame(page, "Store.load", "click", { button: "right" });
    await page.getByRole("menuitem").getByText(action, { exact: true }).click();
    await expectText(page.locator(".crumb.removable"), `${crumb}: Store.load`);
    await expectText(total(page), `${shown} of wall time shown`);
    if (gone) await expectNoLabel(page, gone);
    await page.goBack();
    await page.locator(".crumb.removable").waitFor({ state: "detached" });
  }
});

test("only my code, the legend and inverting", async (t) => {
  const page = await site.view(t, "small");
  await page.getByLabel("Only my code").check();
  await expectText(total(page), "115.0 ms of wall time shown");
  await expectNoLabel(page, "Object.wait");
  await page
    .locator("#legend")
    .getByRole("button", { name: /Blocked/ })
    .click();
  await expectParam(page, "category", "app,blocked");
  await findLabel(page, "Object.wait");
  await expectText(page.locator("#legend"), /^App 59.2%.* Blocked 25.0%/);
  await page.getByLabel("Invert").check();
  await eventually(async () => assert.ok((await findLabel(page, "Store.parse")).y < 19));
});

test("keys move the selection, zoom, copy and explain themselves", async (t) => {
  const page = await site.view(t, "small");
  await onFrame(page, "Store.load", "click");
  for (const [key, name] of [
    ["ArrowRight", "Object.wait"],
    ["ArrowUp", "MainActivity.onCreate"],
    ["ArrowDown", "Store.load"],
  ]) {
    await page.keyboard.press(key);
    await expectText(selected(page), name);
  }
  assert.equal(
    await copiedBy(page, () => page.keyboard.press("Control+c")),
    "com.example.app.Store.load",
  );
  await page.keyboard.press("f");
  await expectParam(page, "zoom", "0-66000000");
  await expectNoLabel(page, "Object.wait");
  await page.keyboard.press("d");
  await expectParam(page, "zoom", "9900000-75900000");
  assert.ok(
    (await findLabel(page, "com.example.app.")).x < 10,
    "the label is pinned to the left edge",
  );
  await page.keyboard.press("0");
  await expectParam(page, "zoom", null);
  await page.keyboard.press("w");
  await page.waitForURL(/zoom=/);
  await page.keyboard.press("s");
  await page.keyboard.press("s");
  await expectParam(page, "zoom", null);
  await page.keyboard.press("Escape");
  await expectParam(page, "method", null);
  await page.keyboard.press("?");
  await expectText(page.getByRole("dialog"), /Zoom at the pointer/);
});

test("the mouse zooms and pans at once, without waiting for the server", async (t) => {
  const page = await site.view(t, "small");
  await findLabel(page, "Object.wait");
  await page.route("**/flame?*left_ns*", () => {});
  await onFrame(page, "Store.load", "dblclick");
  await expectNoLabel(page, "Object.wait");
  const { x, y } = await page.locator(".chart").boundingBox();
  await page.mouse.move(x + 900, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 400, y + 200, { steps: 3 });
  await page.mouse.up();
  await eventually(async () =>
    assert.ok((await chartTexts(page)).some(({ text }) => text === "Object.wait")),
  );
  await expectText(selected(page), "Store.load");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await expectText(page.locator(".zoom-panel .muted"), "46.7 ms");
});

test("a late reply does not paint over a newer one", async (t) => {
  const page = await site.view(t, "small");
  await findLabel(page, "Store.load");
  const held = [];
  await page.route("**/flame?*thread=worker*", (route) => held.push(route));
  await page.getByRole("button", { name: "worker", exact: true }).click();
  await eventually(() => assert.equal(held.length, 2));
  await page.getByRole("button", { name: "main", exact: true }).click();
  await page.getByRole("button", { name: "CPU", exact: true }).click();
  await expectText(total(page), "90.0 ms of CPU time shown");
  await Promise.allSettled(held.map((route) => route.continue()));
  await page.waitForTimeout(200);
  await findLabel(page, "Store.load");
  await expectText(total(page), "90.0 ms of CPU time shown");
});

test("the canvas is sharp and follows the theme; the layout fits 600 pixels", async (t) => {
  const options = {
    viewport: { width: 600, height: 800 },
    deviceScaleFactor: 2,
    colorScheme: "dark",
  };
  for (const [query, appColour] of [
    ["", [0x1c, 0x75, 0x49]],
    ["?theme=light", [0x6f, 0xd3, 0x9a]],
  ]) {
    const page = await site.view(t, "small", query, options);
    const { x, y } = await findLabel(page, "MainActivity.onCreate");
    const drawn = await page
      .locator(".chart canvas")
      .evaluate(
        (canvas, at) => [
          canvas.width / canvas.clientWidth,
          ...canvas.getContext("2d").getImageData(...at, 1, 1).data,
        ],
        [2 * x, 2 * (y - 12)],
      );
    assert.deepEqual(drawn, [2, ...appColour, 255]);
    const [help, chart, details] = await Promise.all(
      [page.getByLabel("Keys and help"), page.locator(".chart"), page.locator("#details")].map(
        (part) => part.boundingBox(),
      ),
    );
    assert.ok(help.x + help.width <= 600 && details.y >= chart.y + chart.height);
  }
});

test("two fingers zoom", async (t) => {
  const page = await site.view(t, "small", "", { hasTouch: true });
  await findLabel(page, "Store.load");
  const { y } = await page.locator(".chart").boundingBox();
  const touch = await page.context().newCDPSession(page);
  const fingers = (type, ...xs) =>
    touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ id, x, y: y + 200 })),
    });
  await fingers("touchStart", 400, 500);
  await fingers("touchMove", 400, 550);
  await fingers("touchMove", 400, 600);
  await fingers("touchEnd");
  await expectText(page.locator(".zoom-panel .muted"), "60.0 ms");
});
