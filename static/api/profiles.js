// The routes about compilation profiles, and their replies.

import { page } from "./page.js";
import { withParams } from "./request.js";

/** @import { Difference, Fields, Params, StoredFile } from "./types.js" */

/** @typedef {{ code: string, count: number, message: string }} ProfileWarning */

/**
 * @typedef {object} Counts
 * @property {number} methods
 * @property {number} hot
 * @property {number} startup
 * @property {number} post_startup
 * @property {number} classes
 * @property {number} inline_caches
 * @property {Record<string, number>} inline_cache_kinds
 * @property {Record<string, number>} [boot_flags]
 */

/**
 * @typedef {StoredFile & Fields & {
 *   kind: "profile",
 *   format: "binary" | "text",
 *   container: "dm" | "apk" | "aab" | null,
 *   version: string | null,
 *   total: Counts & { wildcard_rules: number },
 * }} ListedProfile
 */

/** @typedef {Counts & { key: string, checksum: string, method_ids: number | null }} DexEntry */
/** @typedef {ListedProfile & { dex: DexEntry[], warnings: ProfileWarning[], differences?: Difference[] }} Profile */

/** @typedef {{ name: string | null, dex_name?: string, dex: number | null, index: number | null }} Listed */
/** @typedef {{ dex_pc: number, kind: string, receivers: Listed[] }} InlineCache */
/** @typedef {Listed & { flags: number, inline_caches?: InlineCache[] }} ListedMethod */

/**
 * @typedef {object} Contents
 * @property {boolean} named
 * @property {string[]} flag_names
 * @property {ListedMethod[]} methods
 * @property {Listed[]} classes
 * @property {ProfileWarning[]} warnings
 */

/**
 * @typedef {object} CoverageFrames
 * @property {number} covered_methods
 * @property {number} total_methods
 * @property {number} covered_self_ns
 * @property {number} total_self_ns
 * @property {string[]} caveats
 * @property {ProfileWarning[]} warnings
 * @property {{ name: string[], signature: string[], covered: number[] }} frames
 */

/**
 * @param {string} id
 * @param {string} [route]
 * @param {Params} [params]
 */
export function profileUrl(id, route, params = []) {
  const path = `${page.base}/api/v1/profiles/${encodeURIComponent(id)}`;
  return withParams(route ? `${path}/${route}` : path, params);
}
