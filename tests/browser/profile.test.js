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
import { startServer } from "../support/server.js";
import { call, writeTrace } from "../support/traces.js";

const app = sampleApp();
const site = useSite({
  launch: appTrace(),
  library: writeTrace({
    threads: [
      { name: "main", steps: [call("android.a.Outer.run", call("androidx.a.Inner.run", 1000))] },
    ],
  }),
  touch: writeTrace({
    threads: [
      {
        name: "main",
        steps: [
          call("com.example.Main.rarely", 1000),
          call("android.os.MessageQueue.nativePollOnce", call("com.example.Main.onTouch", 1000)),
        ],
      },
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

for (const viewport of [{ width: 1440, height: 900 }, { width: 390, height: 844 }]) {
  test(`a long list reaches its last row with few on the page, at ${viewport.width} px`, async (t) => {
    const rules = Array.from({ length: 12_000 }, (_, i) => `HSLcom/example/C${10_000 + i};->run()V\n`);
    const page = await site.newPage(t, { viewport });
    const { url } = await site.server.upload(rules.join(""), { fileName: "baseline-prof.txt" });
    await page.goto(url);
    await page.locator("#lists tbody tr").first().click();
    await page.keyboard.press("End");
    await expectText(page.locator("#lists .grid-footer"), "C21999.run(): void in com.example");
    const row = await page.locator("#listed [aria-selected=true]").boundingBox();
    const table = await page.locator("#lists .grid-scroller").boundingBox();
    assert.ok(row.y >= table.y && row.y + row.height <= table.y + table.height + 1);
    assert.ok(row.y + row.height <= viewport.height);
    assert.ok((await page.locator("#lists tbody tr").count()) < 100);
  });
}

test("a pasted name finds itself", async (t) => {
  const page = await openProfile(t, "release");
  for (const name of [" Cart.add(int): void ", "com.example.shop.Cart.add(I)V"]) {
    await page.getByLabel("Search").fill("brew");
    await expectRows(page, /Café.brew/);
    await page.getByLabel("Search").fill(name);
    await expectRows(page, /Cart.add/);
  }
});

test("without its app a profile shows indexes, and says how to get names", async (t) => {
  const page = await openProfile(t, "stranger");
  await expectText(page.locator("#summary .notice"), /Upload the APK or AAB/);
  await expectRows(page, /Method 0 <img src=x>/, /Method 1 <img src=x>/);
});

test("a DEX file's box lists all its classes, also those that the profile itself names", async (t) => {
  const page = await site.newPage(t);
  const entry = { ...app.entries[0], checksum: 2 };
  const entries = [
    { ...entry, key: "base.apk", classes: [0, entry.typeIds] },
    { ...entry, key: "base.apk!classes2.dex", classes: [entry.typeIds] },
  ];
  const { url } = await site.server.upload(writeProfile("015", entries, ["[Ljava/lang/String;"]));
  await page.goto(`${url}?tab=classes`);
  await page.getByLabel("base.apk: 2 methods").click();
  await expectRows(page, /Class 0/, /String\[\]/);
});

test("a method is found by its name as the list shows it", async (t) => {
  const page = await openProfile(t, "release");
  for (const [text, row] of [
    ["Main.onCreate()", /Main.onCreate/],
    [" Cart.add(int): void ", /Cart.add/],
  ]) {
    await page.getByLabel("Search").fill(text);
    await expectRows(page, row);
  }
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

test("the exported rules include what ran below an idle frame, as the command's do", async (t) => {
  const page = await site.view(t, "touch", `?profile=${site.traces.release.id}`);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export 2 missing rules").click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /Main;->onTouch/);
});

test("the viewer offers the oldest of many profiles", async (t) => {
  const page = await site.newPage(t);
  const server = await startServer();
  t.after(() => server.stop());
  const count = 120;
  for (let i = 0; i < count; i++) await server.upload(`HSPLcom/example/Part${i};->run()V\n`, { title: `rules ${i}` });
  await page.goto((await server.upload(appTrace())).url);
  await page.getByLabel("Colour by").selectOption({ label: "Coverage by rules 0" });
  assert.equal(await page.getByLabel("Colour by").locator("option").count(), count + 1);
});
