// The parts of a method's name and signature.

import { showsSections } from "./words.js";

/** @import { Method } from "../api/types.js" */

/** These method names mean little without their class. */
const GENERIC_METHODS = new Set(["run", "invoke", "invokeSuspend", "<init>", "<clinit>"]);

/** Names whose dots do not separate packages: "[kernel.kallsyms]", "libc.so[+1f0]", "printf(char*, ...)". */
const NATIVE_SIGNS = /^\[|\.so(\[|\+|$)|\.\.\./;

/** @type {Record<string, string>} */
const PRIMITIVES = {
  V: "void",
  Z: "boolean",
  B: "byte",
  S: "short",
  C: "char",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
};

/**
 * @typedef {object} NameParts
 * @property {string} prefix The package or namespace with its final separator, or "".
 * @property {string} short `Class.method`
 * @property {string} shortest The method, with its class if that is needed to make sense of it.
 * @property {number} [keptLength] This many characters of `shortest` are never clipped.
 */

/**
 * @param {string} name
 * @returns {NameParts}
 */
export function splitName(name) {
  if (showsSections()) return splitSectionName(name);
  if (name.includes("::")) return splitCppName(name);
  if (/\|.*\./.test(name)) return splitCandidates(name);
  const methodAt = name.lastIndexOf(".") + 1;
  if (methodAt < 2 || methodAt === name.length || NATIVE_SIGNS.test(name))
    return { prefix: "", short: name, shortest: name };
  const classAt = name.lastIndexOf(".", methodAt - 2) + 1;
  const [short, method] = [name.slice(classAt), name.slice(methodAt)];
  return {
    prefix: name.slice(0, classAt),
    short,
    shortest: GENERIC_METHODS.has(method) ? short : method,
  };
}

/**
 * A section's name is free text, so only a package at its start is split off.
 * @param {string} name
 * @returns {NameParts}
 */
function splitSectionName(name) {
  const [prefix] = /^(?:[a-z]\w*\.){2,}(?=[A-Z])/.exec(name) ?? [""];
  const short = name.slice(prefix.length);
  return { prefix, short, shortest: short };
}

/**
 * Methods of several classes that R8 merged into one: "a.Font.run|b.Sync.run".
 * @param {string} name
 * @returns {NameParts}
 */
function splitCandidates(name) {
  const candidates = name.split("|").map(splitName);
  const short = candidates.map((parts) => parts.short).join("|");
  return { prefix: "", short, shortest: short };
}

/**
 * Leaves out template arguments and parameters.
 * @param {string} name
 */
export function bareCppName(name) {
  let bare = "";
  let depth = 0;
  for (const character of name.replaceAll("(anonymous namespace)::", "")) {
    if ("<(".includes(character)) depth++;
    else if (depth === 0) bare += character;
    else if (">)".includes(character)) depth--;
  }
  return bare;
}

/**
 * Leaves out the return type too.
 * @param {string} name
 * @returns {NameParts}
 */
function splitCppName(name) {
  const bare = bareCppName(name);
  const scopes = (bare.split(" ").findLast((word) => word.includes("::")) ?? bare).split("::");
  const prefix = scopes
    .slice(0, -2)
    .map((scope) => `${scope}::`)
    .join("");
  return { prefix, short: scopes.slice(-2).join("::") || name, shortest: scopes.at(-1) || name };
}

/**
 * "(Ljava/lang/String;[I)V" as "(String, int[]): void". Anything else is returned as it is.
 * @param {string} signature
 */
export function readableSignature(signature) {
  const type = String.raw`\[*(?:[VZBSCIJFD]|L[^;]+;)`;
  const parts = new RegExp(String.raw`^\(((?:${type})*)\)(${type})$`).exec(signature);
  if (!parts) return signature;
  const parameters = parts[1].match(new RegExp(type, "g")) ?? [];
  return `(${parameters.map(readableType).join(", ")}): ${readableType(parts[2])}`;
}

/** @param {string} descriptor */
function readableType(descriptor) {
  const element = descriptor.replace(/^\[+/, "");
  const name = PRIMITIVES[element] ?? element.slice(1, -1).replace(/^.*[/.]/, "");
  return name + "[]".repeat(descriptor.length - element.length);
}

/**
 * How the API and the URL name one overload.
 * @param {Pick<Method, "name" | "signature">} method
 */
export function methodId({ name, signature }) {
  return name + signature;
}

/**
 * The name in what `methodId` returned. A native function's signature is its library, in brackets.
 * @param {string} id
 */
export function nameInId(id) {
  if (showsSections()) return id;
  return id.replace(id.endsWith("]") ? /(?<=.)\[[^[]*$/ : /\([^(]*$/, "");
}
