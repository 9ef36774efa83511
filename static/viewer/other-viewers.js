// Hands the trace to the Firefox Profiler or to Perfetto by postMessage, so that neither need reach
// this server.

import { requestBytes } from "../api/request.js";
import { exportUrl } from "./export.js";

/** @import { Trace } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

const POLL_MS = 200;
const PATIENCE_MS = 30_000;

/**
 * @typedef {object} OtherViewer
 * @property {string} name
 * @property {URL} url
 * @property {string} format The export that it gets.
 * @property {string} fallback What to do by hand instead.
 * @property {unknown} ping Sent until it answers, since a page that is still loading loses messages.
 * @property {(data: any) => boolean} isAnswer
 * @property {(bytes: ArrayBuffer, trace: Trace) => unknown} message
 */

/** @type {OtherViewer} */
export const FIREFOX_PROFILER = {
  name: "The Firefox Profiler",
  url: new URL("https://profiler.firefox.com/from-post-message/"),
  format: "gecko",
  fallback: "Export a Gecko profile",
  ping: { name: "ready:request" },
  isAnswer: (data) => data?.name === "ready:response",
  message: (profile) => ({ name: "inject-profile", profile }),
};

/** @type {OtherViewer} */
export const PERFETTO = {
  name: "Perfetto",
  url: new URL("https://ui.perfetto.dev/"),
  format: "original",
  fallback: "Export the original file",
  ping: "PING",
  isAnswer: (data) => data === "PONG",
  message: (buffer, { title, file_name }) => ({
    perfetto: { buffer, title, fileName: file_name ?? undefined },
  }),
};

/**
 * @param {OtherViewer} viewer
 * @param {Session} session
 */
export async function openIn(viewer, session) {
  // The window must open before the first await, or the browser blocks it as a pop-up.
  const opened = open(viewer.url);
  if (!opened) throw new Error("The browser blocked the new window. Allow pop-ups for this site.");
  try {
    const [bytes] = await Promise.all([
      requestBytes(exportUrl(session, viewer.format)),
      whenReady(viewer, opened),
    ]);
    opened.postMessage(viewer.message(bytes, session.trace), viewer.url.origin, [bytes]);
  } catch (error) {
    opened.close();
    throw error;
  }
}

/**
 * @param {OtherViewer} viewer
 * @param {Window} opened
 * @returns {Promise<void>}
 */
function whenReady({ name, url, fallback, ping, isAnswer }, opened) {
  const deadline = Date.now() + PATIENCE_MS;
  return new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      if (!opened.closed && Date.now() < deadline) return opened.postMessage(ping, url.origin);
      stop();
      reject(new Error(`${name} did not answer. ${fallback} and load it there instead.`));
    }, POLL_MS);

    /** @param {MessageEvent} event */
    function onMessage({ source, origin, data }) {
      if (source !== opened || origin !== url.origin || !isAnswer(data)) return;
      stop();
      resolve();
    }

    function stop() {
      clearInterval(timer);
      removeEventListener("message", onMessage);
    }

    addEventListener("message", onMessage);
  });
}
