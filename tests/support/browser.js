// Drives the pages in the system's Chromium or Firefox, for tests and benchmarks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";
import { startServer } from "./server.js";

const PATIENCE_MS = 30_000;

const pathOf = (command) =>
  execFileSync("sh", ["-c", 'command -v "$0"', command], { encoding: "utf8" }).trim();

export function launchBrowser() {
  return chromium.launch({
    executablePath: pathOf(process.env.CHROMIUM || "chromium"),
    // Nothing but loopback can be reached.
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

const firefoxPath = () => pathOf(process.env.FIREFOX || "firefox-esr");

/** Why Playwright cannot drive the system's Firefox, or false if it can. */
export function firefoxShortcoming() {
  const text = execFileSync(firefoxPath(), ["--version"], { encoding: "utf8", stdio: "pipe" });
  const version = Number(/Firefox (\d+)/.exec(text)[1]);
  return version < 143 && `Playwright needs Firefox 143, not ${version}; see Debian's security updates`;
}

/** Starts the system's Firefox, which Playwright drives by WebDriver BiDi. */
export async function launchFirefox() {
  // Nothing but loopback can be reached: all else goes to this proxy, which hangs up.
  const deadEnd = net.createServer((socket) => socket.destroy()).unref();
  await once(deadEnd.listen(0, "127.0.0.1"), "listening");
  const { address, port } = deadEnd.address();
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: firefoxPath(),
    firefoxUserPrefs: {
      "network.proxy.type": 1,
      "network.proxy.http": address,
      "network.proxy.http_port": port,
      "network.proxy.ssl": address,
      "network.proxy.ssl_port": port,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
    },
  });
}

/** Repeats `check` until it passes, since a page catches up with an action a little later. */
export async function eventually(check) {
  for (const endMs = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > endMs) throw error;
    }
  }
}

/** Waits until an element's text, with its white space collapsed, equals or matches `expected`. */
export function expectText(locator, expected) {
  return eventually(async () => {
    // A class and its method are laid out as two boxes, which innerText puts on two lines.
    const text = (await locator.innerText()).replaceAll("\n.", ".").replace(/\s+/g, " ").trim();
    if (expected instanceof RegExp) assert.match(text, expected);
    else assert.equal(text, expected);
  });
}

/** Waits until a parameter of the page's URL has this value; null for none. */
export function expectParam(page, name, expected) {
  return eventually(() => assert.equal(new URL(page.url()).searchParams.get(name), expected));
}

// Runs in the page. Keeps what each canvas shows as text since it was last cleared.
function recordCanvasText() {
  const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...args) {
    this.canvas.texts = [];
    clearRect.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    this.canvas.texts?.push({ text, x, y, opacity: this.globalAlpha });
    fillText.call(this, text, x, y);
  };
}

/** The texts on the chart of a page or a frame, each with its place and opacity. */
export function chartTexts(page) {
  return page.locator(".chart canvas").evaluate((canvas) => canvas.texts ?? []);
}

function chartIsSettled(page) {
  return page.locator(".chart-view").evaluate(async (view) => {
    await new Promise((resolve) => requestAnimationFrame(resolve));
    return view.querySelector(".status").dataset.status !== "loading";
  });
}

/** Waits for a label on the chart. */
export function findLabel(page, text) {
  return eventually(async () => {
    assert.ok(await chartIsSettled(page), "the chart is still loading");
    const texts = await chartTexts(page);
    const label = texts.find((each) => each.text === text);
    assert.ok(label, `no "${text}" among: ${texts.map((each) => each.text).join(" | ")}`);
    return label;
  });
}

export function expectNoLabel(page, text) {
  return eventually(async () => {
    const texts = (await chartTexts(page)).map((each) => each.text);
    assert.ok(texts.length && !texts.includes(text), `"${text}" is among: ${texts.join(" | ")}`);
  });
}

/** Does `action` ("click", "dblclick" or "hover") on the frame with this label. */
export async function onFrame(page, text, action, options = {}) {
  const { x, y } = await findLabel(page, text);
  await page.locator(".chart canvas")[action]({ position: { x: x + 4, y: y - 4 }, ...options });
}

/** Runs `action`, and resolves to what it put on the clipboard. */
export async function copiedBy(page, action) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await action();
  return eventually(async () => {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(text, "nothing was copied");
    return text;
  });
}

export async function chooseFromMenu(page, button, item) {
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.getByRole("menuitem").getByText(item, { exact: true }).click();
}

/**
 * A page that is closed when test `t` ends. An exception in it, a
 * breach of its Content-Security-Policy or a request to elsewhere fails the test.
 */
export async function openPage(t, browser, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  const problems = [];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => problems.push(error.error().stack));
  context.on("dialog", (dialog) => problems.push(`a dialog opened: ${dialog.message()}`));
  context.on("console", (message) => {
    if (/Content.Security.Policy/.test(message.text())) problems.push(message.text());
  });
  context.on("requestfailed", (request) => {
    if (new URL(request.url()).hostname !== "127.0.0.1")
      problems.push(`a request went to ${request.url()}`);
  });
  await context.addInitScript(recordCanvasText);
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return context.newPage();
}

/**
 * Gives a test file one server and one browser. `traces` maps names to bytes, which are uploaded
 * with the name as their title; the replies are then in the result's `traces`.
 */
export function useSite(traces = {}, serverOptions = {}) {
  let browser;
  let starting;

  async function start() {
    [browser, site.server] = await Promise.all([launchBrowser(), startServer(serverOptions)]);
    for (const [title, bytes] of Object.entries(traces))
      site.traces[title] = await site.server.upload(bytes, { title });
  }

  const site = {
    server: null,
    traces: {},

    /** Resolves to the JSON of one of a trace's routes. */
    async api(name, route) {
      const response = await fetch(
        `${site.server.url}/api/v1/traces/${site.traces[name].id}/${route}`,
      );
      assert.equal(response.status, 200);
      return response.json();
    },

    /** A page as `openPage` gives it, which may use the clipboard. */
    async newPage(t, options = {}) {
      await (starting ??= start());
      const permissions = ["clipboard-read", "clipboard-write"];
      return openPage(t, browser, { permissions, ...options });
    },

    /** Opens the viewer on one of `traces`. */
    async view(t, name, query = "", options = {}) {
      const page = await site.newPage(t, options);
      await page.goto(`${site.server.url}/t/${site.traces[name].id}${query}`);
      await page.locator("#tabs button").first().waitFor();
      return page;
    },
  };

  before(() => (starting ??= start()));
  after(() => Promise.all([browser?.close(), site.server?.stop()]));
  return site;
}
