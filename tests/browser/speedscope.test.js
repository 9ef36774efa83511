// Opens our exports in speedscope, and has it save what it understood.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser } from "../support/browser.js";
import { directory, output } from "../support/cli.js";
import { ownSelfTimes, SELECTIONS, sumByName } from "../support/selections.js";

const SPEEDSCOPE = new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url);
const NS_PER_UNIT = { none: 1, nanoseconds: 1, microseconds: 1e3 };
const FILE_NAMES = {
  speedscope: "out.speedscope.json",
  chrome: "out.json",
  folded: "out.txt",
  pprof: "out.pb.gz",
};

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function selfTimesInSpeedscope(path) {
  const page = await browser.newPage();
  await page.goto(SPEEDSCOPE.href);
  await page.setInputFiles("input[type=file]", path);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export").click(),
  ]);
  const { profiles, shared } = JSON.parse(readFileSync(await download.path(), "utf8"));
  await page.close();
  const times = [];
  for (const { events, unit } of profiles) {
    const stack = [];
    events.forEach(({ type, frame, at }, i) => {
      if (stack.length) times.push([stack.at(-1), (at - events[i - 1].at) * NS_PER_UNIT[unit]]);
      if (type === "O") stack.push(shared.frames[frame].name);
      else stack.pop();
    });
  }
  return sumByName(times);
}

for (const [format, name] of Object.entries(FILE_NAMES))
  test(`${format}: speedscope's self times are ours`, async () => {
    for (const selection of SELECTIONS) {
      output("convert", ...selection, "--format", format, "-o", name);
      const times = await selfTimesInSpeedscope(join(directory, name));
      assert.deepEqual(times, ownSelfTimes(selection), selection.join(" "));
    }
  });
