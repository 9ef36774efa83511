// A stored trace's `key=value` labels, as typed into a form.

/**
 * @param {string[]} items Blank ones are skipped.
 * @returns {Record<string, string>}
 * @throws {Error} If an item is not `key=value`.
 */
export function parseLabels(items) {
  const entries = items
    .map((item) => item.trim())
    .filter(Boolean)
    .map((item) => {
      const at = item.indexOf("=");
      if (at < 1) throw new Error(`Write the label “${item}” as key=value.`);
      return [item.slice(0, at).trim(), item.slice(at + 1).trim()];
    });
  return Object.fromEntries(entries);
}

/** @param {Record<string, string>} labels */
export function labelTexts(labels) {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

/**
 * The `labels` of a PATCH request, in which null removes a key.
 * @param {Record<string, string>} before
 * @param {Record<string, string>} after
 * @returns {Record<string, string | null>}
 */
export function labelChanges(before, after) {
  return { ...Object.fromEntries(Object.keys(before).map((key) => [key, null])), ...after };
}
