// What every kind of stored file has: its routes and its title.

import { page } from "./page.js";
import { RequestError, requestJson } from "./request.js";

/** @param {{ kind: string, id: string }} file */
export function fileUrl({ kind, id }) {
  return `${page.base}/api/v1/${kind.endsWith("s") ? kind : `${kind}s`}/${id}`;
}

/** @param {{ id: string, title: string | null, file_name: string | null }} file */
export function fileTitle({ title, file_name, id }) {
  return title || file_name || id.slice(0, 8);
}

/**
 * Whether the server says that it has no such file.
 * @param {unknown} error
 */
export function isGone(error) {
  return error instanceof RequestError && error.code.endsWith("_not_found");
}

/**
 * It is no failure if someone else has been quicker.
 * @param {string} url
 * @returns {Promise<any>} The reply; null if it is empty, or the thing was gone already.
 */
export function requestDeletion(url) {
  return requestJson(url, { method: "DELETE" }).catch((error) => (isGone(error) ? null : Promise.reject(error)));
}
