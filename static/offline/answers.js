// What the pages' stand-ins for the server share: reading parameters, searching and paging.

import { RequestError, messageOf, withParams } from "../api/request.js";
import { nameMatcher } from "../logic/name-search.js";
import { methodId } from "../logic/names.js";

/** @import { Method, Params } from "../api/types.js" */

const DEFAULT_LIMIT = 50;

/** @param {Params} params */
export function readParams(params) {
  return new URLSearchParams(withParams("", params));
}

/**
 * Null without a search. It refuses a bad pattern as the server does.
 * @param {URLSearchParams} params
 * @param {Method[]} methods
 */
export function searchIn(params, methods) {
  const search = params.get("search");
  try {
    return search ? nameMatcher(search, methods) : null;
  } catch (error) {
    const advice = "Put a backslash before a sign to find the sign itself.";
    throw new RequestError(400, "bad_pattern", `${messageOf(error)}. ${advice}`);
  }
}

/**
 * @param {Method} method
 * @param {string | null} wanted A name, or a name with its signature.
 */
export function isNamed(method, wanted) {
  return method.name === wanted || methodId(method) === wanted;
}

/**
 * @param {Method} a
 * @param {Method} b
 */
export function byName(a, b) {
  const [left, right] = a.name === b.name ? [a.signature, b.signature] : [a.name, b.name];
  return Number(left > right) - Number(left < right);
}

/**
 * The rows that `offset` and `limit` leave, and the place of the one that `locate` names.
 * @template {Method} Row
 * @param {Row[]} rows
 * @param {URLSearchParams} params
 */
export function pageOf(rows, params) {
  const offset = Number(params.get("offset"));
  const limit = Number(params.get("limit") ?? DEFAULT_LIMIT) || Infinity;
  const wanted = params.get("locate");
  const place = wanted ? rows.findIndex((row) => isNamed(row, wanted)) : -1;
  return { rows: rows.slice(offset, offset + limit), count: rows.length, place: place < 0 ? null : place };
}
