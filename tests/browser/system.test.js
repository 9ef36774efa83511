// The viewer on a system trace.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import {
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
import { startServer } from "../support/server.js";
import { APP, MAIN, SystemTrace, coldLaunch } from "../support/system-traces.js";

const OTHER_APP = "org.example.other";
const launch = coldLaunch()
  .process(600, OTHER_APP)
  .section(600, "<b>other</b> work", 1000, 90_000)
  .perfetto();

/** Twenty frames in the first thousandth of the trace, of which every fifth is late. */
function crowdedFrames() {
  const trace = new SystemTrace().section(MAIN, "end", 2e9, 2e9 + 1);
  for (let i = 0; i < 20; i++) {
    const us = i * 50_000;
    trace.frame([us, us + 5000], [us + 4000, us + (i % 5 ? 8000 : 30_000)]);
  }
  return trace.perfetto();
}

const site = useSite({
  launch,
  crowded: crowdedFrames(),
  both: coldLaunch()
    .methods(MAIN, [["com.example.app.Store.load: ()V", 11_000, 60_000]])
    .perfetto(),
});

async function expectRange(page, fromMs, toMs) {
  await expectParam(page, "from_ns", String(fromMs * 1e6));
  await expectParam(page, "to_ns", String(toMs * 1e6));
}

function expectStates(page, region, expected) {
  const pane = page.locator("#details").getByRole("region", { name: region });
  return expectText(pane.getByRole("table", { name: "Thread states" }), expected);
}

test("it opens on the main thread with the answer on top, and the strip selects ranges", async (t) => {
  const page = await site.view(t, "launch");
  await findLabel(page, "bindApplication");
  await expectNoLabel(page, "DrawFrames");
  await expectText(
    page.locator("#answer"),
    /^A cold launch ?: 100.0 ms to initial display \(130.0 ms to full\); 20.0 ms in inflate 1 of 3 frames late, and the worst took 35.0 ms; 20.0 ms in monitor contention/,
  );
  await page.getByRole("button", { name: "100.0 ms to initial display" }).click();
  await expectRange(page, 0, 100);
  await page.getByRole("button", { name: "Late frame at 140 ms: 35.0 ms, 19.0 ms past" }).click();
  await expectRange(page, 140, 175);
});

test("N and P reach every late frame, also where the strip merges them", async (t) => {
  const page = await site.view(t, "crowded");
  await expectText(page.locator("#answer"), /4 of 20 frames late/);
  assert.equal(await page.locator(".strip .frame").count(), 1);
  await page.keyboard.press("n");
  await expectRange(page, 0, 30);
  for (const key of "nnn") await page.keyboard.press(key);
  await expectRange(page, 750, 780);
  await page.keyboard.press("n");
  await page.getByText("There is no later late frame.").waitFor();
  await page.keyboard.press("p");
  await expectRange(page, 500, 530);
});

test("the timeline has main and RenderThread, their states, and asynchronous sections", async (t) => {
  const page = await site.view(t, "launch", "?tab=timeline");
  const [main, render, async] = await Promise.all(
    ["main", "RenderThread", "Asynchronous sections"].map((title) => findLabel(page, title)),
  );
  assert.ok(main.y < render.y && render.y < async.y);
  const canvas = page.locator(".chart canvas");
  const { width } = await canvas.boundingBox();
  await canvas.hover({ position: { x: (width * 15) / 175, y: main.y + 6 } });
  await expectText(page.getByRole("tooltip"), /^I\/O for 7.00 ms/);

  await onFrame(page, "bindApplication", "click");
  await expectStates(
    page,
    "This section",
    "Running 17.6 ms 58.7% Runnable 1.50 ms 5.0% Sleeping 3.90 ms 13.0% I/O 7.00 ms 23.3%",
  );
  await onFrame(page, "load feed", "click");
  await expectText(page.locator("#details"), /^load feed .*Asynchronous section .*Total 15.0 ms/);
  assert.equal(await page.getByRole("button", { name: "Focus" }).count(), 0);

  await page.getByRole("button", { name: "main", exact: true }).click();
  await expectNoLabel(page, "RenderThread");
});

test("a path's and a section's split add up all occurrences, within the range", async (t) => {
  const page = await site.view(t, "launch", "?from=120ms");
  await onFrame(page, "Choreographer#doFrame", "click");
  const split =
    "Running 15.6 ms 44.6% Runnable 500 µs 1.4% Sleeping 18.9 ms 54.0% I/O 0 ms 0%";
  await expectStates(page, "On this path", split);
  await page.getByRole("tab", { name: "Sections" }).click();
  await expectStates(page, "On all paths", split);
});

test("no tab, menu or help speaks of methods or calls", async (t) => {
  const page = await site.view(t, "launch", "?method=inflate&inverted=true");
  const expectFittingWords = async () => {
    const text = await page.evaluate(() => {
      const hints = [...document.querySelectorAll("[title], [aria-label]")];
      return [document.body.innerText, ...hints.map((each) => each.title + each.ariaLabel)].join();
    });
    assert.doesNotMatch(text, /\b(methods?|calls|caller|callee|instrumented)/i);
  };
  await page.getByRole("region", { name: "Parents" }).waitFor();
  for (const tab of ["Timeline", "Tree", "Sections", "Flame"]) {
    await page.getByRole("tab", { name: tab }).click();
    await page.locator('#view .status[data-status="ready"]').waitFor({ state: "attached" });
    await expectFittingWords();
  }
  await page.getByRole("button", { name: "More…" }).click();
  await expectFittingWords();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Keys and help" }).click();
  await expectFittingWords();
});

test("another app is kept in links and exports", async (t) => {
  const page = await site.view(t, "launch", "?method=inflate");
  await chooseFromMenu(page, APP, OTHER_APP);
  await page.getByRole("button", { name: OTHER_APP, exact: true }).waitFor();
  await findLabel(page, "<b>other</b> work");
  const link = await copiedBy(page, () => chooseFromMenu(page, "Share", "Copy link"));
  assert.equal(new URL(link).search, `?app=${OTHER_APP}`);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    chooseFromMenu(page, "Export", "Folded stacks"),
  ]);
  assert.equal(readFileSync(await download.path(), "utf8"), "main;<b>other</b> work 89000000\n");
  await chooseFromMenu(page, OTHER_APP, APP);
  await page.getByRole("button", { name: APP, exact: true }).waitFor();
  await findLabel(page, "bindApplication");
});

test("the source switch changes the stacks and the words, and keeps the range", async (t) => {
  const page = await site.view(t, "both", "?to=50ms");
  await findLabel(page, "Store.load");
  await page.getByRole("tab", { name: "Methods" }).waitFor();
  await page.getByRole("group", { name: "Source" }).getByText("Sections").click();
  await page.getByRole("tab", { name: "Sections" }).waitFor();
  await findLabel(page, "bindApplication");
  await expectParam(page, "to_ns", "50000000");
});

test("a signed embed shows the chosen app, and its states", async (t) => {
  const token = "w".repeat(32);
  const server = await startServer({ env: { ARTFLAME_WRITE_TOKEN: token }, token });
  t.after(() => server.stop());
  const { id } = await server.upload(launch);
  const signed = await fetch(`${server.url}/api/v1/links`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ trace: id }),
  });
  const url = `${server.url}/embed/${id}?signature=${(await signed.json()).signature}&tab=timeline`;
  const page = await site.newPage(t);
  await page.goto(url);
  await findLabel(page, "load feed");
  await expectText(page.locator("#scope"), `${APP} · main and RenderThread · wall time`);
  await page.goto(`${url}&app=${OTHER_APP}`);
  await findLabel(page, "<b>other</b> work");
  await expectText(page.locator("#scope"), /^org.example.other · main/);
});

test("a stand-in for Perfetto receives the original file by postMessage", async (t) => {
  // Like Perfetto, it loses the messages that come before it has loaded.
  const html = `<script>setTimeout(() => onmessage = ({ data, source }) => {
    if (data === "PING") source.postMessage("PONG", "*");
    else window.received = { ...data.perfetto, buffer: [...new Uint8Array(data.perfetto.buffer)] };
  }, 500)</script>`;
  const standIn = createServer((_, reply) => reply.setHeader("content-type", "text/html").end(html));
  await once(standIn.listen(0, "127.0.0.1"), "listening");
  t.after(() => standIn.close());
  const page = await site.view(t, "launch");
  await page.context().route("https://ui.perfetto.dev/", async (route) => {
    const reply = await fetch(`http://127.0.0.1:${standIn.address().port}/`);
    await route.fulfill({ contentType: "text/html", body: await reply.text() });
  });
  const [perfetto] = await Promise.all([
    page.waitForEvent("popup"),
    chooseFromMenu(page, "Share", "Open in Perfetto"),
  ]);
  const expected = { buffer: [...launch], title: "launch", fileName: "test.trace" };
  await eventually(async () => assert.deepEqual(await perfetto.evaluate("window.received"), expected));
});

test("the home page loads the synthetic system trace", async (t) => {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByRole("button", { name: "Load a synthetic system trace" }).click();
  await expectText(page.locator("#title"), /synthetic/i);
  await expectText(page.locator("#answer"), /^A cold launch.* frames late/);
});

test("the bar of the initial display does not cover the time to full display", async (t) => {
  const page = await site.view(t, "launch");
  const [initial, full] = ["initial", "full"].map((display) => page.locator(`.launch.${display}`));
  const { x, width } = await initial.boundingBox();
  assert.ok(Math.abs((await full.boundingBox()).x - (x + width)) < 1);
  await full.click();
  await expectText(page.locator("#breadcrumbs"), /\(130\.0 ms\)/);
});
