// A stored file's `key=value` labels, as people type them. The server reads typed labels by the
// same rules, in typed_text.h.

const COMMA_BEFORE_LABEL = /,(?=[\s,]*[^\s,=]+\s*=)/g;
const WHOLE_LABEL = /^[^=]+=[^=]+$/;
const SHOWN_LABEL_SETS = 3;

/**
 * A comma ends a label where `key=` follows, unless the value is itself a list of such pairs, as in
 * `params=size=10,mode=fast`.
 * @param {string} line
 */
function splitAtCommas(line) {
  const parts = [];
  let start = 0;
  for (const { index } of line.matchAll(COMMA_BEFORE_LABEL)) {
    if (line.slice(start, index).split("=").length > 2) break;
    parts.push(line.slice(start, index));
    start = index + 1;
  }
  return [...parts, line.slice(start)].map((part) => part.replace(/^[\s,]+|[\s,]+$/g, ""));
}

/**
 * The labels in a text, each as `key=value` or as a bare key, without the spaces around either.
 * Spaces separate labels only where every word is one.
 * @param {string} text
 */
export function splitLabels(text) {
  return text
    .split(/[\r\n]/)
    .flatMap(splitAtCommas)
    .flatMap((part) => {
      const words = part.split(/\s+/);
      return words.every((word) => WHOLE_LABEL.test(word)) ? words : [part];
    })
    .filter(Boolean)
    .map((label) => label.replace(/\s*=\s*/, "="));
}

/** @param {string} label */
function keyOf(label) {
  return label.split("=", 1)[0];
}

/**
 * @param {string[]} labels
 * @param {string} text Typed after them.
 * @param {boolean} allowsBareKeys
 * @throws {Error} If a label is malformed, or a key would get two values.
 */
export function addLabels(labels, text, allowsBareKeys) {
  const all = [...new Set([...labels, ...splitLabels(text)])];
  for (const label of all) {
    if (!keyOf(label) || !(allowsBareKeys || label.includes("=")))
      throw new Error(`Write the label “${label}” as key=value.`);
    const first = all.find((other) => keyOf(other) === keyOf(label));
    if (first !== label)
      throw new Error(`A label has one value, so keep either “${first}” or “${label}”.`);
  }
  return all;
}

/** @param {Record<string, string>} labels */
export function labelTexts(labels) {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

/**
 * The `labels` of a PATCH request: only those that were added or changed, and null for each that
 * was removed.
 * @param {Record<string, string>} stored
 * @param {string[]} wanted
 * @returns {Record<string, string | null>}
 */
export function labelChanges(stored, wanted) {
  const before = labelTexts(stored);
  const removed = before.filter((label) => !wanted.includes(label));
  const added = wanted.filter((label) => !before.includes(label));
  return Object.fromEntries([
    ...removed.map((label) => [keyOf(label), null]),
    ...added.map((label) => [keyOf(label), label.slice(keyOf(label).length + 1)]),
  ]);
}

/** @param {Record<string, string>} labels */
export function labelSetText(labels) {
  return new Intl.ListFormat("en").format(labelTexts(labels));
}

/**
 * Each text ends a phrase such as "traces with". Of many sets, the older ones are only counted.
 * @param {Record<string, string>[]} sets
 */
export function labelSetTexts(sets) {
  const texts = sets.map(labelSetText).filter(Boolean);
  const older = texts.length - SHOWN_LABEL_SETS;
  return older > 1 ? [...texts.slice(older), `${older} other sets of labels`] : texts;
}

/** @param {import("../api/types.js").MappingByLabels} mapping */
export function describeMappingByLabels({ title, labels }) {
  return `${title}, because of ${labelSetText(labels)}`;
}
