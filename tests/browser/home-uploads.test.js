// Uploads on the home page: mappings among the files, and a user who does other things meanwhile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { eventually, expectText, findLabel, useSite } from "../support/browser.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { smallTrace } from "../support/traces.js";

const site = useSite({ earlier: smallTrace() });
const file = (name, bytes = shrunkTrace({ properties: { name } })) => ({
  name,
  buffer: Buffer.from(bytes),
  mimeType: "application/octet-stream",
});
const choose = (page, ...files) => page.getByLabel("Trace files").setInputFiles(files);
const lines = (page) => page.locator("#uploads > li");

async function openHome(t, fields = {}) {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.getByText("Add a title, labels or a mapping").click();
  for (const [name, text] of Object.entries(fields))
    await page.getByLabel(name, { exact: true }).fill(text);
  return page;
}

/** Holds back every upload after the first `passing`, until the result is called. */
async function holdUploads(page, passing) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/v1/traces", async (route) => {
    if (passing-- <= 0) await released;
    await route.continue();
  });
  return release;
}

for (const [name, bytes] of [
  ["mapping.txt", MAPPING],
  ["names.gz", gzipSync(`\ufeff\r\n${MAPPING.replaceAll("\n", "\r\n")}`)],
]) {
  test(`a mapping called ${name} that comes with its trace is attached, and takes no label`, async (t) => {
    const page = await openHome(t, { Labels: "branch=main" });
    await choose(page, file(`with ${name}.trace`), file(name, bytes));
    await findLabel(page, "Cart.add");
    const other = await site.server.upload(shrunkTrace({ properties: { without: name } }), {
      labels: { branch: "main" },
    });
    assert.equal(other.mapping_by_labels, null);
  });
}

test("a mapping that comes alone applies by its labels, and is listed", async (t) => {
  const { url } = await site.server.upload(shrunkTrace(), { labels: { version: "4.2" } });
  const page = await openHome(t, { Labels: "version = 4.2 " });
  await choose(page, file("4.2.txt", `${MAPPING}# 4.2\n`));
  await expectText(lines(page), /applies to traces with version=4.2: 1 trace so far/);
  await expectText(page.locator("#mappings li").first(), /^4.2.txt applies to 1 trace .* version=4.2/);
  await page.goto(url);
  await findLabel(page, "Cart.add");
  await page.getByLabel("Edit title, labels and mapping").click();
  await expectText(page.getByRole("dialog").locator(":checked"), "4.2.txt, because of version=4.2");
});

test("a mapping that comes again applies by both labels, and Edit takes the second off", async (t) => {
  await site.server.upload(shrunkTrace({ properties: { fix: 1 } }), { labels: { version: "5.0.1" } });
  const body = `${MAPPING}# 5.0\n`;
  await fetch(`${site.server.url}/api/v1/mappings?label=version=5.0&title=Five`, { method: "POST", body });
  const page = await openHome(t, { Labels: "version=5.0.1" });
  await choose(page, file("5.txt", body));
  await expectText(lines(page), /with version=5.0, or with version=5.0.1: 1 trace so far/);
  const row = page.locator("#mappings li").first();
  await expectText(row, /applies to 1 trace .* version=5.0 or version=5.0.1/);
  await page.locator("#traces").getByLabel(/^Edit/).first().click();
  const choice = page.getByRole("dialog").locator("option", { hasText: "Five ·" });
  await expectText(choice, /^Five · version=5.0, or version=5.0.1 · /);
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await page.getByLabel("Edit Five").click();
  await page.getByLabel("Also to those with version=5.0.1").uncheck();
  await page.getByRole("button", { name: "Save" }).click();
  await expectText(row, /applies to 0 traces/);
});

test("of two mappings that come with a trace, neither is guessed to be its own", async (t) => {
  const page = await openHome(t);
  const mappings = ["a", "b"].map((name) => file(`${name}.txt`, `${MAPPING}# ${name}\n`));
  await choose(page, ...mappings, file("unsure.trace"));
  await expectText(lines(page).nth(1), /not attached, because several mappings/);
  await lines(page).getByRole("link", { name: "Open" }).click();
  await findLabel(page, "a.a");
});

test("files under one title can be told apart, and a title of spaces is none", async (t) => {
  const page = await openHome(t, { Title: "Launch" });
  const titles = page.locator("#traces a");
  await choose(page, file("1.trace"), file("2.trace"), file("3.trace"));
  await expectText(titles.first(), "Launch: 3.trace");
  await expectText(titles.nth(2), "Launch: 1.trace");
  await page.getByLabel("Edit Launch: 3.trace").click();
  await page.getByRole("dialog").getByLabel("Title").fill("   ");
  await page.getByRole("button", { name: "Save" }).click();
  await expectText(titles.first(), "3.trace");
});

test("opening the first of four files leaves the other three to finish", async (t) => {
  const page = await openHome(t);
  const release = await holdUploads(page, 1);
  await choose(page, ...["a", "b", "c", "d"].map((name) => file(`${name}.trace`)));
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    lines(page).getByRole("link", { name: "Open" }).click(),
  ]);
  await expectText(opened.locator("#title"), "a.trace");
  release();
  await eventually(async () => assert.equal(await lines(page).getByRole("link").count(), 4));
});

test("a finished upload leaves an Edit dialog and its typing alone", async (t) => {
  const page = await openHome(t);
  const release = await holdUploads(page, 0);
  await choose(page, file("meanwhile.trace"));
  await page.getByLabel("Edit earlier").click();
  await page.getByRole("dialog").getByLabel("Title").fill("Half typed");
  release();
  await expectText(page.locator("#traces a").first(), "meanwhile.trace");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("link", { name: "Half typed" }).waitFor();
});

test("no refusal on the page advises a command-line option", async (t) => {
  const page = await openHome(t);
  await choose(page, file("empty.trace", ""));
  await expectText(lines(page).getByRole("alert"), /is empty/);
  const texts = [await lines(page).innerText()];
  await page.goto(`${site.server.url}/compare?base_label=no=1&head_label=no=2`);
  texts.push(await page.getByText(/No trace has/).innerText());
  await page.goto(`${site.server.url}/t/latest?label=no=1`);
  texts.push(await page.getByText(/No trace has/).innerText());
  for (const text of texts) assert.doesNotMatch(text, / -[-F]/);
});
