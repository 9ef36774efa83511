// The embed in another origin's page, with and without tokens.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import {
  chartTexts,
  chooseFromMenu,
  copiedBy,
  eventually,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { startServer } from "../support/server.js";
import { call, smallTrace, writeTrace } from "../support/traces.js";

const WRITE_TOKEN = "w".repeat(32);
const READ_TOKEN = "r".repeat(32);
const site = useSite({ small: smallTrace() });
const runOf = (name) =>
  writeTrace({ threads: [{ name: "main", steps: [call(`com.example.Run.${name}`, 1000)] }] });

/** Serves `html` from an origin of its own, opens it without cookies, and resolves to its frame. */
async function host(t, html, prepare = () => {}) {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(html),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const page = await site.newPage(t);
  await prepare(page);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return { page, frame: page.frames()[1] };
}

async function startWithTokens(t) {
  const env = { ARTFLAME_WRITE_TOKEN: WRITE_TOKEN, ARTFLAME_READ_TOKEN: READ_TOKEN };
  const server = await startServer({ env, token: WRITE_TOKEN });
  t.after(() => server.stop());
  return server;
}

async function signIn(t, url, ...tokens) {
  const page = await site.newPage(t);
  assert.equal((await page.goto(url)).status(), 401);
  for (const token of tokens) {
    await page.getByLabel("Access token").fill(token);
    await Promise.all([
      page.waitForEvent("load"),
      page.getByRole("button", { name: "Sign in" }).click(),
    ]);
  }
  return page;
}

test("copied embed code shows the same view, and takes the wheel only after a click", async (t) => {
  const viewer = await site.view(t, "small", "?clock=cpu");
  const code = await copiedBy(viewer, () => chooseFromMenu(viewer, "Share", "Copy embed code"));
  const { page, frame } = await host(t, `<body style="height: 3000px">${code}`);
  await onFrame(frame, "Store.load", "hover");
  await expectText(frame.locator("#heaviest"), /^Heaviest Store.parse 60.0 ms/);
  await expectText(frame.getByRole("tooltip"), /73.3% of 90.0 ms, the CPU time shown/);
  assert.equal((await frame.locator(".bar").boundingBox()).height, 28);
  assert.equal(
    await frame.getByRole("link", { name: "Full view" }).getAttribute("href"),
    viewer.url(),
  );

  await page.mouse.wheel(50, 20);
  await eventually(async () => assert.equal(await page.evaluate(() => scrollY), 20));
  const historyLength = await page.evaluate(() => history.length);
  await onFrame(frame, "Store.load", "click");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await frame.waitForURL(/zoom=/);
  assert.equal(await page.evaluate(() => history.length), historyLength);
});

test("the documented example shows the newest trace with its label, and follows newer ones", async (t) => {
  const example = readFileSync(
    new URL("../../docs/embedding-example.html", import.meta.url),
    "utf8",
  );
  const labels = { benchmark: "startup" };
  await site.server.upload(runOf("first"), { labels });
  await site.server.upload(runOf("unrelated"));
  const html = example.replaceAll("http://127.0.0.1:8080", site.server.url);
  const { page, frame } = await host(t, html, (fresh) => fresh.clock.install());
  await findLabel(frame, "Run.first");
  assert.ok(await page.locator("img").evaluate((image) => image.naturalWidth > 0));
  await site.server.upload(runOf("second"), { labels });
  await page.clock.fastForward(61_000);
  await findLabel(frame, "Run.second");
});

test("with tokens, a signed embed works without a cookie and keeps its signature to itself", async (t) => {
  const server = await startWithTokens(t);
  const { url } = await server.upload(runOf("first"), { labels: { suite: "a", commit: "1" } });
  const viewer = await signIn(t, `${url}?tab=timeline`, "wrong", WRITE_TOKEN);
  await findLabel(viewer, "Run.first");
  assert.equal(viewer.url(), `${url}?tab=timeline`);

  const fixed = await host(
    t,
    await copiedBy(viewer, () => chooseFromMenu(viewer, "Share", "Copy embed code")),
  );
  await findLabel(fixed.frame, "Run.first");
  assert.equal(
    await fixed.frame.getByRole("link", { name: "Full view" }).getAttribute("href"),
    viewer.url(),
  );

  await chooseFromMenu(viewer, "Share", "Embed the newest…");
  const dialog = viewer.getByRole("dialog");
  for (const label of ["commit=1", "suite=a"]) await dialog.getByLabel(label).uncheck();
  await expectText(dialog.getByRole("status"), /at least one label/);
  await dialog.getByRole("button", { name: "Copy embed code" }).click();
  await expectText(dialog.getByRole("alert"), /Nothing was copied/);
  await dialog.getByLabel("suite=a").check();
  await expectText(dialog.getByRole("status"), /without signing in.* with suite=a, including/);
  await dialog.getByLabel("The link works").selectOption("For a week");
  const newest = await host(
    t,
    await copiedBy(viewer, () => viewer.getByRole("button", { name: "Copy embed code" }).click()),
  );
  await findLabel(newest.frame, "Run.first");
  const expiresAtS = parseInt(new URL(newest.frame.url()).searchParams.get("signature"));
  assert.ok(Math.abs(expiresAtS - Date.now() / 1000 - 7 * 86400) < 3600);
  await server.upload(runOf("second"), { labels: { suite: "a", commit: "2" } });
  await onFrame(newest.frame, "Run.first", "hover");
  await newest.frame.locator(".chart").press("w");
  await findLabel(newest.frame, "Run.second");
});

test("a reader sees no control that writes, and can sign out", async (t) => {
  const server = await startWithTokens(t);
  await server.upload(runOf("first"), { title: "First" });
  const page = await signIn(t, `${server.url}/`, READ_TOKEN);
  await page.getByRole("link", { name: "First" }).waitFor();
  assert.deepEqual(await page.getByRole("button").allInnerTexts(), ["Sign out"]);
  await page.getByRole("link", { name: "First" }).click();
  await page.getByRole("button", { name: "Share" }).click();
  assert.equal(await page.getByRole("menuitem", { name: /embed/i }).count(), 0);
  assert.equal(await page.getByLabel("Edit title, labels and mapping").count(), 0);
  await page.goBack();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Access token").waitFor();
});

test("an embedded summary is laid out, and its links open the tabs that they name", async (t) => {
  const url = `${site.server.url}/embed/${site.traces.small.id}?tab=summary`;
  const { frame } = await host(t, `<iframe src="${url}" width="900" height="600"></iframe>`);
  const finding = frame.locator(".findings > li").first();
  assert.equal(await finding.evaluate((item) => getComputedStyle(item).display), "grid");
  await finding.getByRole("link").first().click();
  await eventually(async () => assert.ok((await chartTexts(frame)).length > 0));
});

test("an embed of the newest names its threads, and waits while no trace matches", async (t) => {
  const runWith = (name, firstId) =>
    writeTrace({
      threads: ["main", "worker"].map((thread, i) => ({
        id: firstId + i,
        name: thread,
        steps: [call(`com.example.Run.${name}In${thread}`, 1000)],
      })),
    });
  const labels = { suite: "threads" };
  const { id, url } = await site.server.upload(runWith("first", 100), { labels });
  const viewer = await site.newPage(t);
  await viewer.goto(`${url}?thread=101`);
  await findLabel(viewer, "Run.firstInworker");
  await chooseFromMenu(viewer, "Share", "Embed the newest…");
  const code = await copiedBy(viewer, () =>
    viewer.getByRole("button", { name: "Copy embed code" }).click(),
  );
  await fetch(`${site.server.url}/api/v1/traces/${id}`, { method: "DELETE" });
  const { page, frame } = await host(t, code, (fresh) => fresh.clock.install());
  await expectText(frame.locator("#view"), /No trace has these labels yet/);
  await site.server.upload(runWith("second", 200), { labels });
  await page.clock.fastForward(61_000);
  await findLabel(frame, "Run.secondInworker");
});

test("a public link opens without a token for a week, or until a writer ends it", async (t) => {
  const server = await startWithTokens(t);
  const { url } = await server.upload(runOf("first"), { title: "First" });
  const writer = await signIn(t, `${url}?tab=timeline`, WRITE_TOKEN);
  await writer.getByRole("button", { name: "Share" }).click();
  await expectText(writer.getByRole("menuitem").first(), /^Copy link .* needs a sign-in/);
  await writer.keyboard.press("Escape");
  const links = [];
  for (const note of ["<b>Vendor</b>", "Support"]) {
    await chooseFromMenu(writer, "Share", "Copy a public link…");
    await writer.getByLabel("Who it is for").fill(note);
    links.push(await copiedBy(writer, () => writer.keyboard.press("Enter")));
  }
  const { searchParams } = new URL(links[0]);
  assert.equal(searchParams.get("tab"), "timeline");
  assert.ok(Math.abs(parseInt(searchParams.get("signature")) - Date.now() / 1000 - 7 * 86400) < 3600);
  const guest = await site.newPage(t);
  await guest.goto(links[0]);
  await findLabel(guest, "Run.first");

  await writer.goto(server.url);
  await writer.getByRole("button", { name: "Public links" }).click();
  await writer.getByLabel("End the link to First · <b>Vendor</b>").click();
  await writer.getByRole("button", { name: "End the link", exact: true }).click();
  await expectText(writer.locator(".link-list ul"), /^First · Support Made [^·]* · expires [^·]*$/);
  await guest.reload();
  await expectText(guest.locator("main"), /has been ended/);
  await guest.goto(links[1]);
  await findLabel(guest, "Run.first");
  await writer.getByRole("button", { name: "End every link…" }).click();
  await writer.getByRole("button", { name: "End every link", exact: true }).click();
  await writer.getByText("No public link").waitFor();
  assert.equal((await guest.reload()).status(), 403);
});

test("when the session ends, a sign-in form appears and the edit goes through", async (t) => {
  const server = await startWithTokens(t);
  await server.upload(runOf("first"), { title: "First" });
  const page = await signIn(t, `${server.url}/`, WRITE_TOKEN);
  await page.getByLabel("Edit First").click();
  await page.getByRole("dialog").getByLabel("Title").fill("Typed before");
  await page.context().clearCookies();
  await page.getByRole("button", { name: "Save" }).click();
  const form = page.getByRole("dialog", { name: "Sign in to artflame" });
  await form.getByLabel("Access token").fill("wrong");
  await page.keyboard.press("Enter");
  await expectText(form.getByRole("alert"), /does not know this token/);
  await form.getByLabel("Access token").fill(WRITE_TOKEN);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Typed before" }).waitFor();
});
