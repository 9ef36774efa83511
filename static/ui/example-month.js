// Stores the synthetic month of benchmarks, and opens its trends.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { attempt } from "./toast.js";

/** @param {Event} event A click on a button, which says that it is busy meanwhile. */
export async function openExampleMonth({ currentTarget }) {
  const button = /** @type {HTMLButtonElement} */ (currentTarget);
  const text = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Storing thirty nights…" });
  await attempt(async () => {
    const { url } = await requestJson(`${page.base}/api/v1/example/trends`, { method: "POST" });
    location.assign(`${page.base}/trends${new URL(url).search}`);
  });
  Object.assign(button, { disabled: false, textContent: text });
}
