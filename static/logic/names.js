// The parts of a method's name and signature.

/** @import { Method } from "../api/types.js" */

/** These say nothing without their class. */
const GENERIC_METHODS = new Set(["run", "invoke", "invokeSuspend", "<init>", "<clinit>"]);

/** Dots that part no package: "[kernel.kallsyms]", "libc.so[+1f0]", "printf(char*, ...)". */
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
 * @property {number} [keptLength] So much of `shortest` is shown whole, or not at all.
 */

/**
 * @param {string} name
 * @returns {NameParts}
 */
export function splitName(name) {
  if (name.includes("::")) return splitCppName(name);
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
 * Leaves out the return type, template arguments and parameters.
 * @param {string} name
 * @returns {NameParts}
 */
function splitCppName(name) {
  let bare = "";
  let depth = 0;
  for (const character of name.replaceAll("(anonymous namespace)::", "")) {
    if ("<(".includes(character)) depth++;
    else if (depth === 0) bare += character;
    else if (">)".includes(character)) depth--;
  }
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
 * The name in what `methodId` returned.
 * @param {string} id
 */
export function nameInId(id) {
  return id.replace(/\([^(]*$/, "");
}
