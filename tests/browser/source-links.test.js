import assert from "node:assert/strict";
import { test } from "node:test";
import { expectText, useSite } from "../support/browser.js";
import { call, writeTrace } from "../support/traces.js";

const bind = call({ className: "com.example.Feed", name: "bind", file: "<b>Feed.kt" }, 1000);
const draw = call({ className: "android.view.View", name: "draw", file: "View.java" }, 10, bind);
const site = useSite(
  { feed: writeTrace({ threads: [{ name: "main", steps: [draw] }] }) },
  { args: ["--source-url", "com.example=https://code.test/{commit}/{package}/{file}"] },
);

test("the pane names a method's file, and links to it where a template applies", async (t) => {
  const page = await site.view(t, "feed", "?tab=methods&method=com.example.Feed.bind()V");
  const link = page.locator("#details header a");
  await expectText(link, "<b>Feed.kt");
  assert.equal(await link.getAttribute("href"), "https://code.test/HEAD/com/example/%3Cb%3EFeed.kt");
  await page.locator(".grid tbody tr").filter({ hasText: "View.draw" }).click();
  await expectText(page.locator("#details header"), /View\.java$/);
  assert.equal(await link.count(), 0);
});
