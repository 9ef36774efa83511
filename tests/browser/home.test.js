// The upload page and its list of traces.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, expectText, findLabel, onFrame, useSite } from "../support/browser.js";
import { startServer } from "../support/server.js";
import { smallTrace } from "../support/traces.js";

const site = useSite({}, { args: ["--max-upload", "1M"] });
const variant = (name) => smallTrace({ properties: { name } });
const file = (name, buffer = variant(name)) => ({
  name,
  buffer,
  mimeType: "application/octet-stream",
});
const titles = (page) => page.locator(".traces a").allInnerTexts();

async function openHome(t, query = "") {
  const page = await site.newPage(t);
  await page.goto(`${site.server.url}/${query}`);
  return page;
}

test("a chosen file is uploaded with its title and labels, and opens", async (t) => {
  const page = await openHome(t);
  await expectText(
    page.locator(".command").first(),
    `curl -F trace=@app.trace ${site.server.url}/`,
  );
  await page.getByText("Add a title, labels or a mapping").click();
  await page.getByLabel("Title", { exact: true }).fill("Cold start");
  await page.getByLabel("Labels", { exact: true }).fill("device=slow, run=1");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByText("Choose files").click(),
  ]);
  await chooser.setFiles(file("one.trace"));
  await onFrame(page, "Store.parse", "hover");
  await expectText(page.getByRole("tooltip"), /Total 60.0 ms/);
  await page.goBack();
  await expectText(
    page.locator(".traces li").first(),
    /^Cold start com.example.* instrumented · 200.0 ms .* device=slow run=1 just now/,
  );
});

test("of several dropped files, each is stored or says why not", async (t) => {
  const page = await openHome(t);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      const good = new Uint8Array(bytes);
      for (const [name, content] of [
        ["good", good],
        ["page", "<html></html>"],
        ["huge", new Uint8Array(2 << 20)],
        ["again", good],
      ])
        transfer.items.add(new File([content], `${name}.trace`));
      return transfer;
    },
    [...variant("dropped")],
  );
  await page.locator("#drop-zone").dispatchEvent("drop", { dataTransfer });
  const lines = page.locator("#uploads li");
  await expectText(lines.nth(0), "good.trace Stored. Open");
  await expectText(lines.nth(1).getByRole("alert"), /HTML|web page/);
  await expectText(lines.nth(2), /has 2 MiB, and the server takes at most 1 MiB/);
  await expectText(
    lines.nth(3),
    /^again.trace Already here. Open Kept the file name “good.trace”, not “again.trace”/,
  );
});

test("the example opens, and is called synthetic", async (t) => {
  const page = await openHome(t);
  await page.getByRole("button", { name: "Load a synthetic method trace" }).click();
  await expectText(page.locator("#title"), /synthetic/i);
  await page.getByRole("region", { name: "Heaviest in your code" }).waitFor();
});

test("the list pages, searches and filters by label", async (t) => {
  const page = await openHome(t, "?label=suite=list");
  await expectText(page.locator("#traces"), "No trace matches.");
  for (let run = 0; run < 22; run++)
    await site.server.upload(variant(run), {
      title: `run-${run}-x`,
      labels: { suite: "list", tens: Math.floor(run / 10) },
    });
  await page.reload();
  await page.getByRole("button", { name: "Older" }).click();
  await expectText(page.locator("#pages span"), "21–22 of 22");
  assert.deepEqual(await titles(page), ["run-1-x", "run-0-x"]);
  await page.getByRole("button", { name: "tens=0" }).first().click();
  await eventually(async () => assert.equal((await titles(page)).length, 10));
  await page.getByLabel("Search traces").fill("run-7-");
  await eventually(async () => assert.deepEqual(await titles(page), ["run-7-x"]));
  await page.getByLabel("Remove tens=0").click();
  await page.getByLabel("Search traces").fill("tens=2");
  await eventually(async () => assert.deepEqual(await titles(page), ["run-21-x", "run-20-x"]));
});

test("a trace is edited in the viewer, and deleted from the list", async (t) => {
  const page = await site.newPage(t);
  const { url } = await site.server.upload(variant("edited"), { labels: { old: "1" } });
  await page.goto(url);
  await findLabel(page, "Store.parse");
  await page.getByLabel("Edit title, labels and mapping").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Title").fill("Renamed 2");
  await dialog.getByLabel("Labels").fill("no value");
  await dialog.getByText("Save").click();
  await expectText(dialog.getByRole("alert"), /as key=value/);
  await dialog.getByLabel("Remove old=1").click();
  await dialog.getByLabel("Labels").fill("new=2");
  await dialog.getByText("Save").click();
  await expectText(page.locator("#title"), "Renamed 2");

  await page.goto(`${site.server.url}/?q=Renamed`);
  await expectText(page.locator(".trace-labels"), "new=2");
  await page.getByLabel("Delete Renamed 2").click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expectText(page.locator("#traces"), "No trace matches.");
  assert.equal((await fetch(url)).status, 404);
});

for (const [kind, bytes] of [
  ["trace", variant("shared")],
  ["profile", Buffer.from("HSPLa/B;->run()V\n")],
]) {
  test(`editing a ${kind} on a stale page keeps what others set, and tells of a conflict`, async (t) => {
    const fileName = `stale.${kind}`;
    const { id } = await site.server.upload(bytes, { fileName, labels: { build: "41", old: "1" } });
    const url = `${site.server.url}/api/v1/${kind}s/${id}`;
    const patch = (json) => fetch(url, { method: "PATCH", body: JSON.stringify(json) });
    const stored = async () => {
      const { title, labels, pinned } = await (await fetch(url)).json();
      return { title, labels, pinned };
    };
    const page = await openHome(t);
    const dialog = page.getByRole("dialog");
    await page.getByLabel(`Edit ${fileName}`).click();
    await patch({ title: `Their ${kind}`, labels: { build: "42", old: null }, pinned: true });
    await dialog.getByLabel("Labels").fill("mine=1");
    await dialog.getByText("Save").click();
    await page.getByLabel(`Edit Their ${kind}`).click();
    const merged = { title: `Their ${kind}`, labels: { build: "42", mine: "1" }, pinned: true };
    assert.deepEqual(await stored(), merged);

    await patch({ title: "Newer", labels: { build: "43" } });
    await dialog.getByLabel("Title").fill("Mine");
    for (const label of ["build=42", "mine=1"]) await dialog.getByLabel(`Remove ${label}`).click();
    await dialog.getByLabel("Labels").fill("build=44, mine=2");
    await dialog.getByText("Save").click();
    await expectText(dialog.getByRole("alert"), /title to “Newer” and the label build to “43”\./);
    assert.deepEqual((await stored()).labels, { build: "43", mine: "1" });
    await dialog.getByRole("button", { name: "Save" }).click();
    await dialog.waitFor({ state: "hidden" });
    const mine = { title: "Mine", labels: { build: "44", mine: "2" }, pinned: true };
    assert.deepEqual(await stored(), mine);
  });
}

test("a file that is here already stays on the page, which says what was kept", async (t) => {
  await site.server.upload(variant("cached"), { fileName: "cached", labels: { build: "41" } });
  const page = await openHome(t);
  await page.getByText("Add a title, labels or a mapping").click();
  await page.getByLabel("Labels", { exact: true }).fill("build=42");
  await page.getByLabel("Trace files").setInputFiles(file("cached"));
  await expectText(page.locator("#uploads"), /Kept the label build “41”, not “42”\. To change/);
  assert.equal(new URL(page.url()).pathname, "/");
});

test("every page works under a path prefix", async (t) => {
  const page = await site.newPage(t);
  const server = await startServer({
    args: ["--no-auth", "--public-url", "http://127.0.0.1/artflame"],
  });
  t.after(() => server.stop());
  const paths = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  await page.goto(`${new URL(server.url).origin}/artflame/`);
  await page.getByLabel("Trace files").setInputFiles(file("prefixed.trace"));
  await findLabel(page, "Store.parse");
  await page.goto(page.url().replace("/t/", "/embed/"));
  await findLabel(page, "Store.parse");
  assert.deepEqual(
    paths.filter((path) => !path.startsWith("/artflame/")),
    [],
  );
});
