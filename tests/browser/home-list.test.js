// The home page's lists: typed text, dates, merging, thousands of rows, a phone and a second user.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, expectText, useSite } from "../support/browser.js";
import { startServer } from "../support/server.js";
import { MAPPING } from "../support/shrunk.js";
import { smallTrace } from "../support/traces.js";

const site = useSite();
const store = (title, fields, server = site.server) =>
  server.upload(smallTrace({ properties: { title } }), { title, ...fields });

async function openHome(t, query = "", options = {}) {
  const page = await site.newPage(t, options);
  await page.goto(`${site.server.url}/${query}`);
  return page;
}

function expectTitles(page, titles) {
  return eventually(async () =>
    assert.deepEqual(await page.locator("#traces a").allInnerTexts(), titles),
  );
}

/** Clicks the button, and resolves to the parameters of the page that it opens. */
async function mergeWith(page, name) {
  const [request] = await Promise.all([
    page.waitForRequest("**/t/merged*"),
    page.getByRole("button", { name, exact: true }).click(),
  ]);
  await page.waitForURL("**/t/merged*");
  await page.goBack();
  return [...new URL(request.url()).searchParams];
}

test("the search takes labels and words together, in any case", async (t) => {
  const page = await openHome(t);
  await store("Überlauf nightly", { labels: { branch: "main", build: 4 } });
  await store("threads=4 cold start", { labels: { ticket: "PERF-12" } });
  for (const [text, title] of [
    ["Branch=main überLAUF ", "Überlauf nightly"],
    ["ticket=perf", "threads=4 cold start"],
    ["branch=main build=4", "Überlauf nightly"],
    ["threads=4 cold start", "threads=4 cold start"],
  ]) {
    await page.getByLabel("Search traces").fill(text);
    await expectTitles(page, [title]);
  }
});

test("Edit and /compare read typed labels alike, suggest stored ones, and refuse two values", async (t) => {
  const page = await openHome(t, "?q=typed");
  const { id } = await store("typed");
  await page.reload();
  await page.getByLabel("Edit typed").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Labels").fill("a=1, a=2");
  await dialog.getByText("Save").click();
  await expectText(dialog.getByRole("alert"), /either “a=1” or “a=2”/);
  await dialog.getByLabel("Labels").fill("a=1, b=2 ");
  await dialog.getByLabel("packages").fill("com.a com.b");
  await dialog.getByText("Save").click();
  await dialog.waitFor({ state: "hidden" });
  const { labels, app } = await (await fetch(`${site.server.url}/api/v1/traces/${id}`)).json();
  assert.deepEqual([labels, app], [{ a: "1", b: "2" }, "com.a,com.b"]);

  await store("other side", { labels: { side: "other" } });
  await page.goto(`${site.server.url}/compare`);
  await page.getByLabel("Base labels").fill("a=1, b=2 ");
  await page.getByLabel("Head labels").fill("SIDE");
  await page.locator('option[value="side=other"]').last().waitFor({ state: "attached" });
  await page.getByLabel("Head labels").fill("side=other ");
  await page.getByRole("button", { name: "Compare" }).click();
  await page.waitForURL(/base_label=a%3D1&base_label=b%3D2&head_label=side%3Dother$/);
});

test("the dates are the user's own days, and the button merges what is shown", async (t) => {
  const page = await openHome(t, "?label=set=days", { timezoneId: "Asia/Tokyo" });
  for (const [title, time] of [
    ["before", "01T23:59"],
    ["early one", "02T00:00"],
    ["late one", "02T23:59"],
    ["after", "03T00:00"],
  ]) {
    const fields = { labels: { set: "days" }, recorded_at: `2025-03-${time}:00+09:00` };
    await store(title, fields);
  }
  await page.getByLabel("Since").fill("2025-03-02");
  await page.getByLabel("Until").fill("2025-03-02");
  await page.reload();
  await expectTitles(page, ["late one", "early one"]);
  assert.equal(await page.getByLabel("Since").inputValue(), "2025-03-02");
  assert.deepEqual(await mergeWith(page, "Merge these 2"), [
    ["label", "set=days"],
    ["since", "2025-03-01T15:00:00.000Z"],
    ["until", "2025-03-02T14:59:59.999Z"],
  ]);
  await page.goto(`${site.server.url}/?label=set=days&q=one`);
  assert.deepEqual(await mergeWith(page, "Merge these 2"), [
    ["label", "set=days"],
    ["q", "one"],
  ]);
  await page.goto(`${site.server.url}/?q=set=days`);
  assert.deepEqual(await mergeWith(page, "Merge these 4"), [["q", "set=days"]]);

  await page.goto(`${site.server.url}/?label=set=days&since=1h`);
  await expectText(page.locator("#traces"), "No trace matches.");
  await page.getByRole("button", { name: "Remove Since 1h" }).click();
  await expectTitles(page, ["after", "late one", "early one", "before"]);
});

test("any of 5,000 traces can be reached, and all that words find are merged", async (t) => {
  const page = await site.newPage(t);
  const server = await startServer();
  t.after(() => server.stop());
  await store("real", {}, server);
  execFileSync("sqlite3", [
    ...["-cmd", ".timeout 20000", join(server.dataDir, "catalog.sqlite")],
    `INSERT INTO files (id, kind, sequence, uploaded_at_ms, recorded_at_ms, size_bytes, summary,
       summary_version, link_salt, title, search_text)
     SELECT printf('%032d', value), kind, 1 + value, value, value, size_bytes, summary,
       summary_version, link_salt, 'run ' || value, 'run ' || value
     FROM files, generate_series(1, 5000)`,
  ]);
  await page.goto(`${server.url}/?q=run`);
  await page.getByRole("spinbutton", { name: "Page" }).fill("999");
  await page.keyboard.press("Enter");
  await expectText(page.locator("#pages span"), "4,981–5,000 of 5,000");
  await page.reload();
  await expectText(page.locator("#traces a").last(), "run 1");
  assert.deepEqual(await mergeWith(page, "Merge these 5,000"), [["q", "run"]]);
});

test("every mapping can be paged to and searched for", async (t) => {
  const page = await openHome(t);
  for (let build = 0; build < 7; build++)
    await fetch(`${site.server.url}/api/v1/mappings?title=build-${build}`, {
      method: "POST",
      body: `${MAPPING}# ${build}\n`,
    });
  await page.reload();
  const section = page.getByRole("region", { name: "Mappings" });
  await section.getByRole("button", { name: "Older" }).click();
  await expectText(section.locator("strong").last(), "build-0");
  await page.getByLabel("Search mappings").fill("BUILD-4");
  await expectText(section.locator("ul"), /^build-4 applies to 0 traces/);
});

test("the row of a trace that someone else has deleted goes away", async (t) => {
  const page = await openHome(t, "?q=gone");
  const traces = [await store("gone 1"), await store("gone 2")];
  await page.reload();
  await expectTitles(page, ["gone 2", "gone 1"]);
  await fetch(`${site.server.url}/api/v1/traces/${traces[0].id}`, { method: "DELETE" });
  await page.getByLabel("Delete gone 1").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expectTitles(page, ["gone 2"]);
});

// Runs in the page.
function controlsOutOfReach() {
  const { clientWidth, scrollWidth } = document.documentElement;
  const outside = [...document.querySelectorAll("a, button, input, select")].filter((control) => {
    const { left, right } = control.getBoundingClientRect();
    const edge = control.closest("dialog, li")?.getBoundingClientRect().right ?? clientWidth;
    return control.checkVisibility() && (left < 0 || right > Math.min(edge, clientWidth));
  });
  return [...outside.map((each) => each.outerHTML), ...(scrollWidth > clientWidth ? ["page"] : [])];
}

for (const viewport of [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
]) {
  test(`every control is within reach at ${viewport.width} × ${viewport.height}`, async (t) => {
    const page = await site.newPage(t, { viewport, hasTouch: true });
    const long = "com.example.benchmark.StartupBenchmark.coldStartWithBaselineProfile";
    const labels = { phone: viewport.width, benchmark: long, commit: "5f1c".repeat(10) };
    for (const run of [1, 2])
      await store(`${long} ${viewport.width} ${run}`, { labels, fileName: `${long}.trace` });
    await page.goto(`${site.server.url}/?label=phone=${viewport.width}&label=benchmark=${long}`);
    await page.getByText("Add a title, labels or a mapping").tap();
    for (const run of [0, 1]) await page.getByRole("checkbox").nth(run).tap();
    assert.deepEqual(await page.evaluate(controlsOutOfReach), []);
    await page.getByLabel(`Edit ${long}`).first().tap();
    assert.deepEqual(await page.evaluate(controlsOutOfReach), []);
    await page.getByRole("button", { name: "Save" }).tap();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
  });
}
