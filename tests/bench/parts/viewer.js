// The viewer in Chromium: how soon the first flame graph is painted, and how smoothly it zooms.
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "../../support/browser.js";
import { startServer } from "../../support/server.js";
import { withRoundTrip } from "../latency.js";
import { median, percentile, timeUpload } from "../measure.js";
import { printTable, progress, size, speedup, time, times } from "../report.js";

// Runs in the page. Times all that the page does in each animation frame, painting included.
function timeAnimationFrames() {
  const request = requestAnimationFrame;
  window.nextFrame = () => new Promise((resolve) => request(resolve));
  window.frameWorkMs = new Map();
  window.requestAnimationFrame = (callback) =>
    request((frameMs) => {
      const startMs = performance.now();
      callback(frameMs);
      const earlierMs = window.frameWorkMs.get(frameMs) ?? 0;
      window.frameWorkMs.set(frameMs, earlierMs + performance.now() - startMs);
    });
}

// Runs in the page, once it has all that it needs.
function loadTimes() {
  const [{ startTime }] = performance.getEntriesByName("chart-painted");
  const requests = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  return {
    paintMs: startTime,
    wholeMs: Math.max(...requests.map((request) => request.responseEnd)),
    requests: requests.length,
    bytes: requests.reduce((sum, request) => sum + request.transferSize, 0),
  };
}

// Runs in the page. Zooms in about 500 times and out again, a wheel step each frame, with pauses
// in which finer pictures arrive. Resolves to the time from each step's frame to the next.
async function scriptedZoom() {
  const canvas = document.querySelector(".chart canvas");
  const { left, top, width } = canvas.getBoundingClientRect();
  const pointer = { clientX: left + width * 0.3, clientY: top + 100, ctrlKey: true };
  const intervalsMs = [];
  window.frameWorkMs.clear();
  for (const deltaY of [-10, -10, -10, 10, 10, 10]) {
    let lastMs = await window.nextFrame();
    for (let step = 0; step < 30; step++) {
      canvas.dispatchEvent(new WheelEvent("wheel", { ...pointer, deltaY, cancelable: true }));
      const frameMs = await window.nextFrame();
      intervalsMs.push(frameMs - lastMs);
      lastMs = frameMs;
    }
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  return { intervalsMs, workMs: [...window.frameWorkMs.values()] };
}

/** A new window keeps a core busy with the browser's own interface for over a second. */
const WINDOW_START_MS = 2000;

const ROUND_TRIP_MS = 80;
const DISTANT_VISIT = `First, at ${ROUND_TRIP_MS} ms of round trip`;

/** What happens in a new window, whose cache is empty, before the visit that is timed. */
const VISITS = {
  "First, as the window opens": () => {},
  "First, in an idle window": () => sleep(WINDOW_START_MS),
  [DISTANT_VISIT]: () => sleep(WINDOW_START_MS),
  Second: async (page, url) => {
    await visit(page, url);
    await page.goto("about:blank");
    await sleep(WINDOW_START_MS);
  },
};

async function visit(page, url) {
  await page.goto(url, { waitUntil: "networkidle" });
  await page.waitForFunction(() => performance.getEntriesByName("chart-painted").length);
}

/** Resolves to what `script` returns in a new window, which visits `url` after `prepare`. */
async function inNewWindow(browser, url, prepare, script) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    await page.addInitScript(timeAnimationFrames);
    await prepare(page, url);
    await visit(page, url);
    return await page.evaluate(script);
  } finally {
    await page.close();
  }
}

/** Resolves to the median times of each kind of visit, and to each chart's frame times. */
async function measureViewer(url, runs) {
  const browser = await launchBrowser();
  const distant = await withRoundTrip(url, ROUND_TRIP_MS);
  try {
    const visits = {};
    for (const [name, prepare] of Object.entries(VISITS)) {
      const loads = [];
      const link = name === DISTANT_VISIT ? distant.url : url;
      while (loads.length < runs) loads.push(await inNewWindow(browser, link, prepare, loadTimes));
      const middle = (field) => [field, median(loads.map((load) => load[field]))];
      visits[name] = Object.fromEntries(Object.keys(loads[0]).map(middle));
    }
    const zoom = (tab) => inNewWindow(browser, `${url}?tab=${tab}`, () => {}, scriptedZoom);
    return { visits, flame: await zoom("flame"), timeline: await zoom("timeline") };
  } finally {
    await browser.close();
    distant.close();
  }
}

/** At 60 frames a second, a longer interval than this means that one was missed. */
const MISSED_FRAME_MS = 25;

function zoomCells({ workMs, intervalsMs }) {
  const onTime = intervalsMs.filter((ms) => ms < MISSED_FRAME_MS).length / intervalsMs.length;
  return [time(median(workMs)), time(percentile(workMs, 0.95)), `${Math.floor(100 * onTime)}%`];
}

export async function viewer(bench) {
  const paintRows = [];
  const zoomRows = [];
  let firstVisits;
  for (const trace of bench.traces()) {
    progress(`viewer: ${trace.name}`);
    const peer = await bench.peer(trace);
    const running = await startServer();
    try {
      const { reply, failure } = await timeUpload(running.url, trace.path);
      if (failure) throw new Error(`${trace.name}: ${failure}`);
      const { visits, flame, timeline } = await measureViewer(
        `${running.url}/t/${reply.id}`,
        bench.runs,
      );
      firstVisits ??= visits;
      for (const [name, { paintMs: ms, wholeMs, requests, bytes }] of Object.entries(visits)) {
        const ratios = [times(ms / firstVisits[name].paintMs), speedup({ ms }, peer)];
        const whole = [time(wholeMs), String(requests), size(bytes)];
        paintRows.push([trace.name, name, time(ms), ...ratios, ...whole]);
      }
      zoomRows.push(
        [trace.name, "Flame", ...zoomCells(flame)],
        ["", "Timeline", ...zoomCells(timeline)],
      );
    } finally {
      await running.stop();
    }
  }
  printTable(
    "From opening a link to the first painted flame graph",
    [
      "Trace",
      "Visit",
      "Time",
      "Of the first trace's",
      "Against dmtracedump",
      "Whole page",
      "Requests",
      "Transferred",
    ],
    paintRows,
  );
  printTable(
    "A scripted zoom at 1440 × 900",
    ["Trace", "Tab", "Script time a frame, median", "95th percentile", "Frames on time at 60 Hz"],
    zoomRows,
  );
}
