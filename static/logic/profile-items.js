// A compilation profile's methods and classes as people read them, and their tree of packages.

import { readableSignature } from "./names.js";

/** @import { Listed, ListedProfile } from "../api/profiles.js" */

const HOT = 1;
const STARTUP = 2;
const POST_STARTUP = 4;

/** Each method is in the first group whose flags it has. Each name is also that of a colour. */
export const FLAG_GROUPS = [
  { name: "hot-startup", label: "Hot and startup", flags: HOT | STARTUP },
  { name: "hot", label: "Hot", flags: HOT },
  { name: "startup", label: "Startup", flags: STARTUP },
  { name: "post-startup", label: "Post-startup only", flags: POST_STARTUP },
  { name: "uncounted", label: "None of these", flags: 0 },
];

/** Bounds the tree's depth, whatever a name holds. */
const MAX_PACKAGE_LEVELS = 24;

/** @param {number} flags */
export function groupOf(flags) {
  return FLAG_GROUPS.findIndex((group) => (flags & group.flags) === group.flags);
}

/** @param {ListedProfile} profile */
export function profileKind({ format, container, version }) {
  const places = { dm: ".dm file", apk: "APK", aab: "AAB" };
  if (format === "text") return ["text rules"];
  return [
    container ? places[container] : "binary profile",
    version ? `version ${version}` : "empty",
  ];
}

/**
 * @typedef {object} Item
 * @property {string[]} path Its packages and then its class; without a name, its DEX file.
 * @property {string} owner The same, joined.
 * @property {string} short `Class.method`, or `Class`.
 * @property {string} signature Empty for a class.
 * @property {string} place Its package, or else its DEX file.
 * @property {string | null} dexFile Its DEX file, if the profile says which.
 * @property {string} text What a search looks in, in lower case.
 */

/** @param {string} descriptor Such as "[La/B;", or a rule's "La/**". */
function javaName(descriptor) {
  const type = descriptor.replace(/^\[+/, "");
  const name = /^[ZBSCIJFDV]$/.test(type)
    ? readableSignature(`()${type}`).slice("(): ".length)
    : type.replace(/^L|;$/g, "").replaceAll("/", ".");
  return name + "[]".repeat(descriptor.length - type.length);
}

/**
 * @param {Listed} listed
 * @param {"Method" | "Class"} noun
 * @param {string[]} dexKeys
 * @returns {Item}
 */
export function readItem({ name, dex_name, dex, index }, noun, dexKeys) {
  if (name === null) {
    const [short, place] = [`${noun} ${index}`, dexKeys[dex ?? 0]];
    return {
      path: [place],
      owner: place,
      short,
      signature: "",
      place,
      dexFile: place,
      text: `${short} ${place}`.toLowerCase(),
    };
  }
  const [type, member = ""] = name.split("->");
  const signatureAt = member.includes("(") ? member.indexOf("(") : member.length;
  const owner = javaName(type);
  const method = member && `.${member.slice(0, signatureAt)}`;
  const classAt = owner.lastIndexOf(".") + 1;
  const place = owner.slice(0, Math.max(0, classAt - 1));
  const packages = place ? place.split(".", MAX_PACKAGE_LEVELS) : [];
  const signature = member.slice(signatureAt);
  return {
    path: [...packages, owner.slice(packages.length && packages.join(".").length + 1)],
    owner,
    short: owner.slice(classAt) + method,
    signature,
    place,
    dexFile: dex === null ? null : dexKeys[dex],
    text: `${owner}${method}${readableSignature(signature)} ${owner}${method}${signature} ${name} ${dex_name ?? ""}`.toLowerCase(),
  };
}

/**
 * @param {Item} item
 * @param {string} scope A package, a class or a DEX file; empty for all.
 */
export function isInScope({ owner, dexFile }, scope) {
  if (!scope || scope === dexFile) return true;
  return owner.startsWith(scope) && (owner[scope.length] ?? ".") === ".";
}

/**
 * @typedef {object} PackageNode
 * @property {string} name In full; empty for the root.
 * @property {number} count Of methods.
 * @property {number[]} groups The count in each of FLAG_GROUPS.
 * @property {Map<string, PackageNode>} children
 */

/** @param {(Item & { group: number })[]} methods */
export function packageTree(methods) {
  /** @type {(name: string) => PackageNode} */
  const create = (name) => ({
    name,
    count: 0,
    groups: FLAG_GROUPS.map(() => 0),
    children: new Map(),
  });
  const root = create("");
  for (const { path, group } of methods) {
    let node = root;
    for (let level = 0; ; level++) {
      node.count++;
      node.groups[group]++;
      if (level === path.length) break;
      const child = node.children.get(path[level]) ?? create(path.slice(0, level + 1).join("."));
      node.children.set(path[level], child);
      node = child;
    }
  }
  return root;
}

/**
 * A package whose only child is another package is merged with it, as com is with com.example.
 * @param {PackageNode} node
 */
function skipLonePackages(node) {
  for (;;) {
    const [child] = node.children.values();
    if (child?.count !== node.count || !child.children.size) return node;
    node = child;
  }
}

/**
 * The nodes from below the root down to the one named `scope`, or as near to it as there are any.
 * @param {PackageNode} root
 * @param {string} scope
 */
export function trailTo(root, scope) {
  const trail = [];
  for (let node = root; node.name.length < scope.length;) {
    const child = [...node.children.values()].find(({ name }) =>
      `${scope}.`.startsWith(`${name}.`),
    );
    if (!child) break;
    trail.push((node = skipLonePackages(child)));
  }
  return trail;
}

/** @typedef {{ node: PackageNode, label: string, row: number, left: number, width: number }} Cell */

/**
 * The cells of an icicle chart, the largest child first. Places are shares of the whole width.
 * @param {PackageNode} top
 * @param {number} minWidth Narrower cells are left out.
 */
export function layOutPackages(top, minWidth) {
  /** @type {Cell[]} */
  const cells = [{ node: top, label: top.name || "All methods", row: 0, left: 0, width: 1 }];
  for (const { node: parent, row, left: start } of cells) {
    let left = start;
    for (const child of [...parent.children.values()].sort((a, b) => b.count - a.count)) {
      const node = skipLonePackages(child);
      const width = node.count / top.count;
      if (width < minWidth) break;
      cells.push({
        node,
        label: node.name.slice(parent.name.length && parent.name.length + 1),
        row: row + 1,
        left,
        width,
      });
      left += width;
    }
  }
  return cells;
}
