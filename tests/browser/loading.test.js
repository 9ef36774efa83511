// How the viewer loads, and what it paints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, expectText, findLabel, useSite } from "../support/browser.js";
import { call, smallTrace, writeTrace } from "../support/traces.js";

const ROWS = 6;
const nested = (depth) =>
  call(`com.example.Job.step${depth}`, depth < ROWS ? nested(depth + 1) : 1000);
const busy = ["a", "b", "c", "d", "e"].map((name) => ({ name, steps: [nested(1)] }));
const site = useSite({ small: smallTrace(), busy: writeTrace({ threads: busy }) });
const urlOf = (name) => `${site.server.url}/t/${site.traces[name].id}`;

test("the chart does not wait for the tracks, and stays put when they come", async (t) => {
  const page = await site.newPage(t);
  const held = new Promise((resolve) => page.route("**/timeline?*", resolve));
  await page.goto(urlOf("busy"));
  await findLabel(page, "Job.step1");
  const before = await page.locator(".chart").boundingBox();
  await (await held).continue();
  await page.waitForLoadState("networkidle");
  await expectText(page.locator(".legend .total"), /^1.00 ms/);
  assert.deepEqual(await page.locator(".chart").boundingBox(), before);
});

test("the rest of the page does not wait for a slow query", async (t) => {
  const page = await site.newPage(t);
  await page.route("**/flame?*", () => {});
  await page.goto(urlOf("small"));
  await page.getByRole("tab", { name: "Methods" }).click();
  await expectText(page.getByRole("grid"), /Store.parse/);
});

test("a first visit takes at most 12 requests, and no other tab fetches code", async (t) => {
  const page = await site.newPage(t);
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto(urlOf("small"), { waitUntil: "networkidle" });
  await expectText(page.locator(".legend .total"), /^120.0 ms/);
  assert.ok(urls.length <= 12, urls.join("\n"));
  await page.getByRole("tab", { name: "Methods" }).click();
  await expectText(page.getByRole("grid"), /Store.parse/);
  assert.equal(urls.filter((url) => url.endsWith(".js")).length, 1);
});

// Runs in the page. The device pixels of one column of the chart, as "R,G,B,A", from the top.
function pixelColumn(canvas, xPx) {
  const x = Math.round(xPx * devicePixelRatio);
  const { data } = canvas.getContext("2d").getImageData(x, 0, 1, canvas.height);
  return Array.from({ length: canvas.height }, (_, y) => data.slice(4 * y, 4 * y + 4).join());
}

test("a box has its category's colour, sharp edges and a gap below it at any pixel ratio", async (t) => {
  const APP_COLOUR = "111,211,154,255";
  for (const ratio of [1, 1.25, 2]) {
    const page = await site.view(t, "busy", "", { deviceScaleFactor: ratio });
    await findLabel(page, "Job.step1");
    await eventually(async () => {
      const column = await page.locator(".chart canvas").evaluate(pixelColumn, 900);
      const stripes = column.filter((pixel, y) => pixel !== column[y - 1]);
      assert.deepEqual(stripes, Array(ROWS).fill([APP_COLOUR, "0,0,0,0"]).flat());
    });
  }
});
