// The data inside a page of the format html, which parser/write/offline_page.c wrote.

import { byId } from "../ui/dom.js";

/** @typedef {{ version: string, title: string | null, max_bytes: number }} PageData */

/** @returns {Promise<any>} A `PageData` with the members of its kind of page. */
export async function readData() {
  const unpacker = new DecompressionStream("gzip");
  try {
    const text = atob(byId("data").textContent ?? "");
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    return await new Response(new Blob([bytes]).stream().pipeThrough(unpacker)).json();
  } catch {
    throw new Error("This file is cut short or damaged. Download or export it again.");
  }
}
