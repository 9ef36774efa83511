// The search of parser/query/search.c, with the browser's regular expressions.

import { methodId } from "./names.js";

/** @import { Method } from "../api/types.js" */

/**
 * Text with brackets or signs that is part of a name is taken as it stands, and other text as a
 * pattern.
 * @param {string} search
 * @param {Method[]} methods All that are searched.
 * @returns {(method: Method) => boolean}
 * @throws {SyntaxError} If it is neither.
 */
export function nameMatcher(search, methods) {
  const text = search.trim() || search;
  const lowerCase = text.toLowerCase();
  /** @param {Method} method */
  const isNamed = (method) =>
    method.name.toLowerCase().includes(lowerCase) ||
    (/.[([]/.test(lowerCase) && methodId(method).toLowerCase().endsWith(lowerCase));
  if (/[[\]()*+?{\\^]/.test(text) && methods.some(isNamed)) return isNamed;
  // Java names are full of "$", so it is an anchor only where nothing more of a name can follow.
  const pattern = new RegExp(text.replace(/(\\.)|\$(?=[^|)])/gs, (_, escape) => escape ?? "\\$"), "i");
  return ({ name }) => name.toLowerCase() === lowerCase || pattern.test(name);
}
