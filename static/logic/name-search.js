// The search of parser/query/search.c and pasted_names.c, for the pages that have no server.
// tests/cli/search.test.js holds the two against each other.

import { bareCppName, methodId } from "./names.js";

/** @import { Method } from "../api/types.js" */

/** Dots, dollars and bars are in patterns as often as in names, so they decide nothing. */
const SIGNS = /[[\]()*+?{\\^]/;
const DEDUPED_MARK = /^\[DEDUPED\] | \[DEDUPED\]$/g;
/** An escape, a POSIX class, a class that starts with "]", or a "$" that more of a name can follow. */
const SPECIAL_PART = /\\.|\[:\^?\w+:\]|(?<!\[)\[\^?\]|\$(?=[^|)])/gs;
/** Those of them that a browser would take, without complaint, for something else than PCRE2 does. */
const MISREAD_PART = /^(\[|\\[AaCEeGgHhKNoPpQRVXZz])/;

/**
 * "Store.load(I)V", or "Store.load(int): void", which stands for all overloads.
 * @param {string} text
 * @param {Method} method
 */
function isJavaNameWithSignature(text, { name, signature }) {
  const signatureAt = text.indexOf("(");
  if (signatureAt < 1) return false;
  const typed = text.slice(signatureAt);
  const fits = typed === signature || typed.includes("): ");
  return fits && name.toLowerCase().endsWith(text.slice(0, signatureAt).toLowerCase());
}

/**
 * Whether the text is the method's name in a form in which the pages show it.
 * @param {string} text
 * @param {Method} method
 */
function isPastedName(text, method) {
  const { name } = method;
  const lowerCase = text.toLowerCase();
  return (
    [name, methodId(method)].some((whole) => whole.toLowerCase() === lowerCase) ||
    isJavaNameWithSignature(text, method) ||
    (text.includes("::") && bareCppName(name).toLowerCase().includes(lowerCase))
  );
}

/** @param {string} text */
function compile(text) {
  const source = text.replace(SPECIAL_PART, (part) => {
    if (MISREAD_PART.test(part)) throw new SyntaxError(`This file’s search does not take ${part} in a pattern`);
    // Java names are full of "$", so there it is no anchor.
    return part === "$" ? "\\$" : part;
  });
  return new RegExp(source, "i");
}

/**
 * A search of spaces alone stays as it is, and so does a last space that has a backslash.
 * @param {string} search
 */
function trimmed(search) {
  const text = search.trim();
  return text.endsWith("\\") ? search.trimStart().slice(0, text.length + 1) : text || search;
}

/**
 * Text with brackets or signs that is part of a name is taken as it stands, and other text as a
 * pattern.
 * @param {string} search
 * @param {Method[]} methods All that are searched.
 * @returns {(method: Method) => boolean}
 * @throws {SyntaxError} If it is neither.
 */
export function nameMatcher(search, methods) {
  const text = trimmed(search);
  /** @param {Method} method */
  const isNamed = (method) => method.name.toLowerCase().includes(text.toLowerCase()) || isPastedName(text, method);
  if (SIGNS.test(text) && methods.some(isNamed)) return isNamed;
  const pattern = compile(text);
  // A mark at either end must not hide a name from an anchored pattern.
  return (method) =>
    pattern.test(method.name) || pattern.test(method.name.replace(DEDUPED_MARK, "")) || isPastedName(text, method);
}
