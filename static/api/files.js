// The routes that every kind of stored file has.

import { page } from "./page.js";
import { RequestError } from "./request.js";

/** @param {{ kind: string, id: string }} file */
export function fileUrl({ kind, id }) {
  return `${page.base}/api/v1/${kind.endsWith("s") ? kind : `${kind}s`}/${id}`;
}

/**
 * Whether the server says that it has no such file.
 * @param {unknown} error
 */
export function isGone(error) {
  return error instanceof RequestError && error.code.endsWith("_not_found");
}
