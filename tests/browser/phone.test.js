// Every page on a phone, held upright and on its side.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectText, onFrame, useSite } from "../support/browser.js";
import { PAGES, WITH_TOKEN, checkStates, signIn, storeSamples } from "../support/pages.js";

const UPRIGHT = { width: 390, height: 844 };
const ON_ITS_SIDE = { width: 844, height: 390 };
const site = useSite({}, WITH_TOKEN);
let samples;

async function openPhone(t, viewport) {
  const page = await site.newPage(t, { viewport, hasTouch: true, isMobile: true });
  await signIn(page, `${site.server.url}/sign-in`);
  return page;
}

// Runs in the page. A finger can scroll up and down, but not what has `overflow: hidden`.
function layoutFaults({ width, height }) {
  const nameOf = (node) => `${node.cloneNode().outerHTML} ${node.textContent}`.slice(0, 160);
  const root = document.documentElement;

  function isInReach(control) {
    const { left } = control.getBoundingClientRect();
    let { right, top, bottom } = control.getBoundingClientRect();
    let node = control;
    while (getComputedStyle(node).position !== "fixed" && (node = node.parentElement) !== root) {
      const { overflowX, overflowY } = getComputedStyle(node);
      const box = node.getBoundingClientRect();
      // A control may lose its end to an ellipsis, so long as there is enough of it to tap.
      if (overflowX !== "visible" && Math.min(right, left + 24) > box.right + 1) return false;
      if (overflowX !== "visible") right = Math.min(right, box.right);
      if (overflowY === "hidden" && bottom > box.bottom + 1) return false;
      if (overflowY !== "visible") ({ top, bottom } = box);
    }
    const scrolls = node === root && getComputedStyle(root).overflowY !== "hidden";
    return left >= 0 && right <= width + 1 && (scrolls || (top >= 0 && bottom <= height + 1));
  }

  // Code and text fields keep their lines, and an ellipsis shows that a text goes on.
  function overflowsSideways(node) {
    if (node.matches("pre, input, textarea, select")) return false;
    const { overflowX, overflowY } = getComputedStyle(node);
    const isScroller = [overflowX, overflowY].includes("auto") || node === document.body;
    return isScroller && node.scrollWidth > node.clientWidth + 1;
  }

  const shown = [...root.querySelectorAll("body, body *")].filter((node) => node.checkVisibility());
  const controls = shown.filter((node) => node.matches("a, button, input, select, summary, textarea"));
  return [
    ...(root.scrollWidth > width ? [`the page is ${root.scrollWidth} px wide`] : []),
    ...shown.filter(overflowsSideways).map((node) => `sideways overflow in ${nameOf(node)}`),
    ...controls.filter((node) => !isInReach(node)).map((node) => `out of reach: ${nameOf(node)}`),
  ];
}

for (const viewport of [UPRIGHT, ON_ITS_SIDE]) {
  test(`nothing overflows or is out of reach at ${viewport.width} × ${viewport.height}`, async (t) => {
    const page = await openPhone(t, viewport);
    const ids = await (samples ??= storeSamples(site.server));
    for (const [name, { path, states }] of Object.entries(PAGES)) {
      await t.test(name, () =>
        checkStates(page, site.server.url + path(ids), states, () => page.evaluate(layoutFaults, viewport)),
      );
    }
  });
}

// Runs in the page.
function isCut(name) {
  return [name, ...name.querySelectorAll("*")].some((node) => node.scrollWidth > node.clientWidth);
}

test("a tap selects a method, and its whole name shows in Tree and Methods", async (t) => {
  const page = await openPhone(t, ON_ITS_SIDE);
  const { trace } = await (samples ??= storeSamples(site.server));
  await page.goto(`${site.server.url}/t/${trace}`);
  await onFrame(page, "loadBundled", "tap");
  for (const viewport of [ON_ITS_SIDE, UPRIGHT]) {
    await page.setViewportSize(viewport);
    for (const tab of ["Tree", "Methods"]) {
      await page.getByRole("tab", { name: tab }).tap();
      const name = page.locator(`#${tab.toLowerCase()} [aria-selected=true] .name`);
      await expectText(name, "RecipeCatalog.loadBundled");
      assert.equal(await name.evaluate(isCut), false, `${tab} at ${viewport.width} px`);
    }
  }
});
