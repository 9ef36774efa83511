// Many traces as one, in the viewer and the embed: 300 synthetic launches, of which one hangs.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { TRACES, WRITE_TOKEN, send, serve, serveWithTokens } from "../http/client.js";
import { beginEndlessUpload, untilMetric } from "../http/endless.js";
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
import { PARSE, launch } from "../support/builds.js";
import { HANG, LOAD, fieldTrace } from "../support/field-traces.js";
import { call, wait } from "../support/traces.js";

const COUNT = 300;
const SET = "label=version%3D4.2";
const site = useSite();
let hung;

const named = (method) => `method=${encodeURIComponent(method)}`;
const rowOf = (page, name) => page.locator("#view tbody tr", { hasText: name });
const tab = (page, name) => page.getByRole("tab", { name }).click();

async function open(t, query, { server = site.server, path = "t", ...options } = {}) {
  const page = await site.newPage(t, options);
  await page.goto(`${server.url}/${path}/merged?${query}`);
  return page;
}

before(async (t) => {
  await site.newPage(t);
  const upload = (bytes, title, labels) => site.server.upload(bytes, { title, labels });
  for (let run = 0; run < COUNT; run++) {
    const extra = run === 7 ? [call(HANG, wait(60e6))] : [];
    const device = run % 3 ? "fast" : "slow";
    const bytes = launch({ run, extra, parseUs: run % 3 ? 40000 : 90000, properties: { run } });
    const trace = await upload(bytes, `launch ${run}`, { version: "4.2", device, phone: run });
    if (run === 7) hung = trace;
  }
  await upload(launch({ clock: "wall" }), "one clock", { version: "4.2" });
  for (let run = 1; run <= 6; run++) {
    await upload(launch({ run, parseUs: 200000 }), `next ${run}`, { version: "4.10" });
    await upload(fieldTrace(run), `scroll ${run}`, { version: "4.10" });
  }
});

test("the home page merges all that words find, and the page says what it holds", async (t) => {
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/?q=launch`);
  await page.getByRole("button", { name: "Merge these 300" }).click();
  await expectText(page.locator("#title"), "Merged: “launch”");
  await expectText(page.locator(".set-bar"), /^The sum of 300 traces Threads: main/);
  await findLabel(page, "Catalog.load");
  await page.getByRole("link", { name: "300 traces" }).click();
  await expectText(page.locator("#merge"), "Merge these 300");
});

test("Summary says what was left out, and tells a common cost from one hung phone", async (t) => {
  const page = await open(t, SET);
  await page.getByRole("button", { name: "1 left out" }).click();
  await expectText(page.getByRole("region", { name: "Left out" }), /1 trace: .*clock/);
  await expectText(page.locator('[data-rule="binder"] h3'), /in 300 of 300 traces/);
  const launchRow = page.locator('[data-phase="launch"]');
  await expectText(launchRow, /100(\.0)?% 14\d\.\d ms 19\d\.\d ms \S+ (s|min)$/);
  assert.match(await launchRow.getByRole("link").getAttribute("href"), new RegExp(`/t/${hung.id}`));
  await page.locator('[data-rule="binder"]').getByRole("link", { name: /lookUp/ }).first().click();
  await expectText(page.locator("#details header h2"), "Prices.lookUp");
  await expectParam(page, "label", "version=4.2");
});

test("Methods sorts by share, P50 and P90, and links to the slowest trace", async (t) => {
  const page = await open(t, `${SET}&tab=methods&search=flush|parse`);
  const first = page.locator("#view tbody tr").first();
  await expectText(rowOf(page, "flush"), /0\.3%/);
  for (const [column, sort, method] of [
    ["Traces", "traces", /parse/],
    ["P90", "p90", /flush/],
    ["P50", "p50", /flush/],
  ]) {
    await page.getByRole("button", { name: column, exact: true }).click();
    await expectParam(page, "sort", sort);
    await expectText(first, method);
  }
  await first.getByRole("link").click();
  await expectText(page.locator("#title"), "launch 7");
  await expectText(page.locator("#details header h2"), "Disk.flush");

  await page.goto(`${site.server.url}/t/${hung.id}?tab=methods&sort=p90`);
  await expectText(page.locator("[aria-sort]"), "Self");
});

test("a method's pane breaks its time down by any label, and reaches every value", async (t) => {
  const page = await open(t, `${SET}&${named(PARSE)}`);
  const pane = page.getByRole("region", { name: "Across the traces" });
  await expectText(pane, /slow 100 of 100 \S+ (89|90)\.\d ms .* fast 200 of 200 \S+ (39|40)\.\d ms/);
  await pane.getByLabel("Break down by").selectOption("phone");
  await expectParam(page, "by", "phone");
  for (const rest of [292, 192, 92]) await pane.getByRole("button", { name: `${rest} more` }).click();
  await eventually(async () => assert.equal(await pane.locator(".group").count(), COUNT));
});

test("search, transforms, the tree and exports work, and time order says why not", async (t) => {
  const page = await open(t, `${SET}&unfolded=true`);
  await onFrame(page, "Catalog.load", "click", { button: "right" });
  await page.getByRole("menuitem").getByText("Focus", { exact: true }).click();
  await expectNoLabel(page, "Disk.flush");
  const exported = async (item) => {
    const [file] = await Promise.all([page.waitForEvent("download"), chooseFromMenu(page, "Export", item)]);
    return readFileSync(await file.path(), "utf8");
  };
  assert.match(await exported("Folded stacks"), /^[^\n]*Catalog\.load;[^\n]*parse \d+\n$/);
  assert.match(await exported("SVG picture"), /version=4\.2[^]*Catalog\.load/);
  await tab(page, "Tree");
  await rowOf(page, "Catalog.load").waitFor();
  await chooseFromMenu(page, "Export", "Formats in time order");
  await expectText(page.locator("#view"), /no common timeline/);
  const link = await copiedBy(page, () => chooseFromMenu(page, "Share", "Copy link"));
  assert.ok(link.startsWith(`${site.server.url}/t/merged?${SET}&tab=timeline`), link);
});

test("the counts follow the range, the threads and later uploads", async (t) => {
  const page = await open(t, "label=version%3D4.10");
  const bar = page.locator(".set-bar");
  await expectText(bar, /12 traces Threads/);
  await page.getByLabel("Start-up", { exact: true }).check();
  await expectText(bar, /6 traces 6 left out/);
  await page.goBack();
  await expectText(bar, /12 traces Threads/);

  await page.getByRole("button", { name: "Threads: main" }).click();
  await page.getByRole("dialog").getByRole("button", { name: /^pool-/ }).click();
  await findLabel(page, "Sync.run");
  await expectText(bar, /6 traces 6 left out Threads: pool-\*/);
  await site.server.upload(fieldTrace(99), { labels: { version: "4.10" } });
  await tab(page, "Methods");
  await expectText(bar, /7 traces 6 left out/);
});

/** A server with two traces of version 1, in which LOAD takes 10 ms. */
async function serveTwo(t, options) {
  const server = await serve(t, options);
  const add = (run, loadMs) => server.upload(fieldTrace(run, { loadMs }), { labels: { version: "1" } });
  return { server, add, ids: [(await add(1, 10)).id, (await add(2, 10)).id] };
}

test("when the set has changed, the panels that were loaded catch up too, and only once", async (t) => {
  const { server, add, ids } = await serveTwo(t);
  const page = await open(t, "tab=methods", { server });
  await expectText(rowOf(page, "Feed.load"), /20\.0 ms/);
  // The count stays the same.
  await send(server, "DELETE", `${TRACES}/${ids[0]}`);
  await add(3, 70);
  await rowOf(page, "Feed.load").getByText("Feed.load").click();
  await expectText(page.locator("#details"), /80\.0 ms/);
  await expectText(rowOf(page, "Feed.load"), /80\.0 ms/);

  // From here on, each request meets another set.
  let run = 3;
  await page.route("**/api/v1/traces/merged**", (route) => add(++run, 10).then(() => route.continue(), () => {}));
  let descriptionCount = 0;
  page.on("request", (request) => (descriptionCount += new URL(request.url()).pathname.endsWith("/merged")));
  await tab(page, "Tree");
  await expectText(page.locator(".set-bar"), /sum of ([3-9]|\d\d) traces/);
  await rowOf(page, "Feed.load").waitFor();
  await page.locator('#view [data-status="ready"]').waitFor({ state: "attached" });
  assert.equal(descriptionCount, 1);
  await page.unrouteAll({ behavior: "wait" });
});

test("a time range is typed in, and applies to each trace", async (t) => {
  const { server } = await serveTwo(t);
  const page = await open(t, "tab=methods", { server, viewport: { width: 390, height: 800 } });
  const dialog = page.getByRole("dialog");
  async function enter(from, to) {
    await dialog.getByLabel("From").fill(from);
    await dialog.getByLabel("To", { exact: true }).fill(to);
    await dialog.getByRole("button", { name: "Show the range" }).click();
  }
  await page.getByRole("button", { name: "Time range" }).click();
  await enter("2", "");
  await expectText(dialog, /“2” is not a time/);
  await enter("5ms", "2ms");
  await expectText(dialog, /must end after it starts/);
  await enter(" 2 MS ", "0.005s");
  await expectParam(page, "from_ns", "2000000");
  await expectText(rowOf(page, "Feed.load"), /6\.00 ms/);
  await page.getByRole("button", { name: "Time range" }).click();
  assert.equal(await dialog.getByLabel("To", { exact: true }).inputValue(), "5 ms");
  await enter("0", "");
  await expectText(rowOf(page, "Feed.load"), /18\.0 ms/);
});

test("an embed follows its set every minute, even if the count stays the same", async (t) => {
  const { server, add, ids } = await serveTwo(t);
  const page = await site.newPage(t);
  await page.clock.install();
  await page.goto(`${server.url}/embed/merged?label=version%3D1&tab=methods`);
  await expectText(rowOf(page, "Feed.load"), /20\.0 ms/);
  await send(server, "DELETE", `${TRACES}/${ids[0]}`);
  await add(3, 70);
  await page.clock.fastForward(61_000);
  await expectText(rowOf(page, "Feed.load"), /80\.0 ms/);
  await add(4, 10);
  await page.clock.fastForward(61_000);
  await expectText(page.locator("#scope"), /^3 traces/);
});

test("showing assumed time is another merge, which leaves a connection for its progress", async (t) => {
  const { server, ids } = await serveTwo(t, { args: ["--max-ingests", "1", "--max-wait", "10m"] });
  const page = await open(t, "", { server });
  await findLabel(page, "Feed.load");
  await page.waitForLoadState("networkidle");
  rmSync(join(server.dataDir, "indexes", ids.sort()[1]));
  const upload = await beginEndlessUpload(server);
  let waitingCount = 0;
  const waitsForMerge = (request) => /\/merged(?!\/progress)/.test(request.url());
  page.on("request", (request) => (waitingCount += waitsForMerge(request)));
  await page.evaluate(() => {
    history.pushState(null, "", "?hide_assumed=false");
    dispatchEvent(new PopStateEvent("popstate"));
  });
  await expectText(page.locator(".merge-progress"), / of \d traces/);
  assert.ok(waitingCount <= 4, `${waitingCount} connections are held`);
  upload.socket.destroy();
  await page.locator(".merge-progress").waitFor({ state: "detached" });
  await findLabel(page, "Feed.load");
});

test("a set that no trace fits, or whose selection none has, offers a way on", async (t) => {
  const page = await open(t, "label=version%3D9");
  await expectText(page.locator("#view"), /No trace has these labels.* Choose other traces/);
  for (const selection of ["range=startup", "thread=nowhere"]) {
    await page.goto(`${site.server.url}/t/merged?q=scroll&${selection}`);
    await page.getByRole("button", { name: "Reset the view" }).click();
    await findLabel(page, "Feed.load");
    await expectParam(page, "q", "scroll");
  }
});

test("a set leads to its comparison with the next version", async (t) => {
  const page = await open(t, `${SET}&range=startup`);
  await page.getByRole("button", { name: "Compare with…" }).click();
  await page.getByRole("button", { name: "version=4.10" }).click();
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await expectParam(page, "base_label", "version=4.2");
  await expectParam(page, "head_label", "version=4.10");
  await expectParam(page, "range", "startup");
  await expectText(page.locator("#comparison"), /300 (base )?runs/);
});

test("a long merge shows its progress, and stops when the page is left", async (t) => {
  const server = await serve(t, { args: ["--max-ingests", "1", "--max-wait", "10m"] });
  const ids = [];
  for (let run = 1; run <= 6; run++) ids.push((await server.upload(fieldTrace(run))).id);
  // The merge has to wait for the last trace's index to be built again.
  rmSync(join(server.dataDir, "indexes", ids.sort()[5]));
  const upload = await beginEndlessUpload(server);
  const page = await open(t, "tab=summary", { server });
  await expectText(page.locator(".merge-progress"), /5 of 6 traces/);
  await page.goto(server.url);
  await untilMetric(server, "running_merges", 0);
  upload.socket.destroy();
  await page.goBack();
  await expectText(page.locator(".set-bar"), /6 traces/);
  await page.locator(".merge-progress").waitFor({ state: "detached" });
});

test("a public link and an embed code show their set to someone without a token", async (t) => {
  const server = await serveWithTokens(t);
  const ids = [];
  for (let run = 1; run <= 4; run++) {
    const fields = { title: `phone ${run}`, labels: { version: run < 4 ? "4.2" : "4.3", app: "a b&c" } };
    ids.push((await server.upload(fieldTrace(run), fields)).id);
  }
  const page = await open(t, "q=phone", { server });
  await page.getByLabel("Access token").fill(WRITE_TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await chooseFromMenu(page, "Share", "Copy a public link…");
  await expectText(page.locator(".toast"), /give a label with its value/);

  const visitor = await site.newPage(t);
  for (const [choice, count] of [
    [`${SET}&label=app%3Da+b%26c&q=phone&since=7d`, 3],
    [`trace=${ids[3]},${ids[0]}`, 2],
  ]) {
    await page.goto(`${server.url}/t/merged?${choice}&${named(LOAD)}`);
    await chooseFromMenu(page, "Share", "Copy a public link…");
    const link = await copiedBy(page, () => page.getByRole("button", { name: "Copy link" }).click());
    const code = await copiedBy(page, () => chooseFromMenu(page, "Share", "Copy embed code"));
    for (const url of [link, /src="(.*?)"/.exec(code)[1].replaceAll("&amp;", "&")]) {
      await visitor.goto(url);
      await findLabel(visitor, "Feed.load");
      await expectText(visitor.locator("#scope"), new RegExp(`^${count} traces · main`));
    }
    await visitor.goto(`${link}&tab=summary`);
    await expectText(visitor.locator(".findings h3").first(), new RegExp(`in ${count} of ${count} traces`));
  }
});

test("on a phone, Methods keeps the names beside the share, P50 and P90", async (t) => {
  const viewport = { width: 390, height: 800 };
  const page = await open(t, `${SET}&tab=methods`, { viewport });
  await expectText(page.locator("#view thead"), "Self Traces P50 P90 Method");
  const { x, width } = await page.locator("#view tbody .fitted").first().boundingBox();
  assert.ok(x + width <= viewport.width && width > viewport.width / 4, `${x} + ${width}`);
});
