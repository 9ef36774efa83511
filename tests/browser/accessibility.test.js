// axe-core's rules, on every page in both themes.
import { createRequire } from "node:module";
import { test } from "node:test";
import { useSite } from "../support/browser.js";
import { PAGES, WITH_TOKEN, checkStates, signIn, storeSamples } from "../support/pages.js";

const AXE_PATH = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
const site = useSite({}, WITH_TOKEN);

// Runs in the page.
async function violations(options) {
  const results = await window.axe.run({ preload: false, resultTypes: ["violations"], ...options });
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary.replace(/\s+/g, " ")}`),
  );
}

/** The themes differ only in their colours, so the second needs only the rules about those. */
async function checkBothThemes(page) {
  await page.emulateMedia({ colorScheme: "light" });
  const light = await page.evaluate(violations, {});
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await page.evaluate(violations, { runOnly: ["color-contrast", "link-in-text-block"] });
  return [...light, ...dark.map((violation) => `dark ${violation}`)];
}

test("axe-core finds no violation", async (t) => {
  const page = await site.newPage(t);
  const ids = await storeSamples(site.server);
  await signIn(page, `${site.server.url}/sign-in`);
  await page.addInitScript({ path: AXE_PATH });
  for (const [name, { path, states }] of Object.entries(PAGES)) {
    const url = site.server.url + path(ids);
    await t.test(name, () => checkStates(page, url, states, () => checkBothThemes(page)));
  }
});
