// The routes about compilation profiles, and their replies.

import { page } from "./page.js";
import { requestJson, withParams } from "./request.js";

/** @import { Params } from "./types.js" */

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
 * @typedef {object} ListedProfile
 * @property {string} id
 * @property {string | null} title
 * @property {string | null} file_name
 * @property {number} size_bytes
 * @property {string} uploaded_at
 * @property {"binary" | "text"} format
 * @property {"dm" | "apk" | "aab" | null} container
 * @property {string | null} version
 * @property {Counts & { wildcard_rules: number }} total
 */

/** @typedef {Counts & { key: string, checksum: string, method_ids: number | null }} DexEntry */
/** @typedef {ListedProfile & { kind: "profile", dex: DexEntry[], warnings: ProfileWarning[] }} Profile */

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

/**
 * The newest first.
 * @param {number} limit
 * @returns {Promise<{ profiles: ListedProfile[], total: number }>}
 */
export function listProfiles(limit) {
  return requestJson(`${page.base}/api/v1/profiles?limit=${limit}`);
}
