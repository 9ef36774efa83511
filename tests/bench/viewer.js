// The viewer in Chromium: how soon the first flame graph is painted, and how smoothly it zooms.
import { launchBrowser } from "../support/browser.js";
import { startServer } from "../support/server.js";
import { median, percentile, timeUpload } from "./measure.js";
import { printTable, progress, size, speedup, time, times } from "./report.js";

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

// Runs in the page. Also counts requests that had begun by the first paint and ended after it.
function firstPaint() {
  const [{ startTime }] = performance.getEntriesByName("chart-painted");
  const requests = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  const early = requests.filter((request) => request.startTime <= startTime);
  return { ms: startTime, bytes: early.reduce((sum, request) => sum + request.transferSize, 0) };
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

/**
 * Opens a stored trace `runs` times with an empty cache, then zooms its flame graph and timeline.
 * Resolves to the median `firstPaintMs`, the `bytes` until then, and for each of `flame` and
 * `timeline` the page's work in each frame (`workMs`) and the time between frames (`intervalsMs`).
 */
export async function measureViewer(serverUrl, traceId, runs = 3) {
  const browser = await launchBrowser();
  async function open(tab) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(timeAnimationFrames);
    await page.goto(`${serverUrl}/t/${traceId}?tab=${tab}`, { waitUntil: "networkidle" });
    await page.waitForFunction(() => performance.getEntriesByName("chart-painted").length);
    return page;
  }
  async function measureIn(tab, script) {
    const page = await open(tab);
    return page.evaluate(script).finally(() => page.close());
  }
  try {
    const paints = [];
    for (let run = 0; run < runs; run++) paints.push(await measureIn("flame", firstPaint));
    return {
      firstPaintMs: median(paints.map(({ ms }) => ms)),
      bytes: Math.max(...paints.map(({ bytes }) => bytes)),
      flame: await measureIn("flame", scriptedZoom),
      timeline: await measureIn("timeline", scriptedZoom),
    };
  } finally {
    await browser.close();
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
  let firstMs;
  for (const trace of bench.traces()) {
    progress(`viewer: ${trace.name}`);
    const peer = await bench.peer(trace);
    const running = await startServer();
    try {
      const { reply, failure } = await timeUpload(running.url, trace.path);
      if (failure) throw new Error(`${trace.name}: ${failure}`);
      const {
        firstPaintMs: ms,
        bytes,
        flame,
        timeline,
      } = await measureViewer(running.url, reply.id, bench.runs);
      firstMs ??= ms;
      paintRows.push([
        trace.name,
        time(ms),
        times(ms / firstMs),
        speedup({ ms }, peer),
        size(bytes),
      ]);
      zoomRows.push(
        [trace.name, "Flame", ...zoomCells(flame)],
        ["", "Timeline", ...zoomCells(timeline)],
      );
    } finally {
      await running.stop();
    }
  }
  printTable(
    "From opening a link to the first painted flame graph, with an empty cache",
    ["Trace", "Time", "Of the first row's", "Against dmtracedump", "Transferred"],
    paintRows,
  );
  printTable(
    "A scripted zoom at 1440 × 900",
    ["Trace", "Tab", "Script time a frame, median", "95th percentile", "Frames on time at 60 Hz"],
    zoomRows,
  );
}
