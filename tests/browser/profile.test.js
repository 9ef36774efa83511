// The page of a compilation profile, and the viewer's colours for coverage.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  eventually,
  expectParam,
  expectText,
  findLabel,
  onFrame,
  useSite,
} from "../support/browser.js";
import { appTrace, sampleApp, writeProfile } from "../support/profiles.js";
import { call, writeTrace } from "../support/traces.js";

const app = sampleApp();
const site = useSite({
  launch: appTrace(),
  library: writeTrace({
    threads: [
      { name: "main", steps: [call("android.a.Outer.run", call("androidx.a.Inner.run", 1000))] },
    ],
  }),
  release: app.aab,
  stranger: writeProfile("015", [{ ...app.entries[0], key: "<img src=x>", checksum: 1 }]),
});

async function openProfile(t, name) {
  const page = await site.newPage(t);
  await page.goto(site.traces[name].url);
  return page;
}

const expectRows = (page, ...patterns) =>
  eventually(async () => {
    const rows = await page.locator("#lists tbody tr").allInnerTexts();
    assert.equal(rows.length, patterns.length, rows.join("\n"));
    patterns.forEach((pattern, i) => assert.match(rows[i].replace(/\s+/g, " "), pattern));
  });

/** The colour of the box with this label, and that of the style sheet's `--category-NAME`. */
async function expectColour(page, text, name) {
  await eventually(async () => {
    const label = await findLabel(page, text);
    const [painted, expected] = await page.locator(".chart canvas").evaluate(
      (canvas, { x, y, name }) => {
        const [r, g, b] = canvas.getContext("2d").getImageData(x + 20, y - 12, 1, 1).data;
        canvas.style.color = `var(--category-${name})`;
        return [`rgb(${r}, ${g}, ${b})`, getComputedStyle(canvas).color];
      },
      { ...label, name },
    );
    assert.equal(painted, expected, `${text} should be ${name}`);
  });
}

test("an uploaded app opens on its profile's summary, and is listed", async (t) => {
  const page = await site.newPage(t);
  await page.goto(site.server.url);
  await page.locator("#profiles").getByRole("link", { name: "release" }).waitFor();
  await page
    .locator("#files")
    .setInputFiles({ name: "app.apk", buffer: app.apk, mimeType: "application/zip" });
  await expectText(
    page.locator(".tiles"),
    /^Methods 4 Hot 3 ?75.0% Startup 2 ?50.0% .* Classes 2 Inline caches 2$/,
  );
  await expectText(page.locator("#badges"), "APK version 010");
  assert.match(page.url(), /\/p\/[0-9a-f]{32}$/);
});

test("the icicle narrows the lists, which can be searched and filtered", async (t) => {
  const page = await openProfile(t, "release");
  await expectRows(
    page,
    /HS· Cart.add\(int\): void com.example.shop/,
    /··P Cart.replace/,
    /HSP Main.onCreate/,
    /H·· Café.brew/,
  );
  const shop = page.getByRole("button", { name: "com.example.shop: 2 methods" });
  assert.match(
    await shop.getAttribute("style"),
    /width: 50%.*hot-startup\) 0 50%.*post-startup\) 0 100%/,
  );
  await shop.click();
  await expectParam(page, "scope", "com.example.shop");
  await expectRows(page, /Cart.add/, /Cart.replace/);
  await page.goBack();
  await page.getByLabel("Flag").selectOption("startup");
  await expectRows(page, /Cart.add/, /Main.onCreate/);
  await page.getByLabel("Search").fill("main create");
  await page.reload();
  await expectRows(page, /Main.onCreate/);
  await page.getByRole("tab", { name: "Inline caches" }).click();
  await expectRows(
    page,
    /Main.onCreate.* 9 megamorphic/,
    /Main.onCreate.* 4 polymorphic Main, Café/,
  );
});

test("without its app a profile shows indexes, and says how to get names", async (t) => {
  const page = await openProfile(t, "stranger");
  await expectText(page.locator("#summary .notice"), /Upload the APK or AAB/);
  await expectRows(page, /Method 0 <img src=x>/, /Method 1 <img src=x>/);
});

test("choosing a profile colours the flame graph by coverage", async (t) => {
  const page = await site.view(t, "launch", "?fold=false");
  await expectColour(page, "Main.rarely", "app");
  await page.getByLabel("Colour by").selectOption({ label: "Coverage by release" });
  await expectParam(page, "profile", site.traces.release.id);
  await expectColour(page, "Main.rarely", "missing");
  await expectColour(page, "Main.onCreate", "covered");
  await expectColour(page, "Main.hash", "uncounted");
  await expectColour(page, "ActivityThread.main", "uncounted");
  await expectText(
    page.locator("#coverage"),
    /In the profile 2 · 66.7% of methods, 50.0% of self time Missing from the profile 1 · 30.0 ms/,
  );
  await onFrame(page, "Main.rarely", "hover");
  await expectText(page.getByRole("tooltip"), /Missing from the profile/);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export 1 missing rule").click(),
  ]);
  assert.match(
    readFileSync(await download.path(), "utf8"),
    /\nHSPLcom\/example\/Main;->rarely\(\)V\n$/,
  );

  await page.getByLabel("Colour by").selectOption({ label: "Coverage by stranger" });
  await expectText(page.locator("#coverage"), /indexes, not names/);
  await expectColour(page, "Main.rarely", "app");
  await page.getByLabel("Colour by").selectOption({ label: "Colour by category" });
  await expectText(page.locator("#legend"), /^App/);
});

test("a library's frame is not folded away while its colour matters", async (t) => {
  const page = await site.view(t, "library");
  await findLabel(page, "+1");
  await page.getByLabel("Colour by").selectOption({ label: "Coverage by release" });
  await expectColour(page, "Inner.run", "missing");
});
