// Hands the trace to the Firefox Profiler by postMessage, which works for a server that it cannot reach.

import { requestBytes } from "../api/request.js";
import { exportUrl } from "./export.js";

/** @import { Session } from "../views/session.js" */

const ORIGIN = "https://profiler.firefox.com";
const POLL_MS = 200;
const PATIENCE_MS = 30_000;

/** @param {Session} session */
export async function openInFirefoxProfiler(session) {
  // Opened before anything is awaited, while the click still allows it.
  const profiler = open(`${ORIGIN}/from-post-message/`);
  if (!profiler)
    throw new Error(
      "The browser blocked the Firefox Profiler’s window. Allow pop-ups for this site.",
    );
  try {
    const [profile] = await Promise.all([
      requestBytes(exportUrl(session, "gecko")),
      whenReady(profiler),
    ]);
    profiler.postMessage({ name: "inject-profile", profile }, ORIGIN, [profile]);
  } catch (error) {
    profiler.close();
    throw error;
  }
}

/**
 * @param {Window} profiler
 * @returns {Promise<void>}
 */
function whenReady(profiler) {
  const deadline = Date.now() + PATIENCE_MS;
  return new Promise((resolve, reject) => {
    const timer = setInterval(() => {
      if (!profiler.closed && Date.now() < deadline)
        return profiler.postMessage({ name: "ready:request" }, ORIGIN);
      stop();
      reject(
        new Error(
          "The Firefox Profiler did not answer. Export a Gecko profile and load it there instead.",
        ),
      );
    }, POLL_MS);

    /** @param {MessageEvent} event */
    function onMessage({ source, origin, data }) {
      if (source !== profiler || origin !== ORIGIN || data?.name !== "ready:response") return;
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
