// Changes to a stored file's fields: what to send, and how to word a clash with someone else's.

import { labelSetText } from "./trace-labels.js";

/** @import { Difference, Fields } from "../api/types.js" */

/** @typedef {Partial<Omit<Fields, "labels">> & { labels?: Record<string, string | null> }} Changes */

/** @type {Record<string, string>} */
const FIELD_NAMES = {
  file_name: "file name",
  other_labels: "other sets of labels",
  app: "app’s packages",
  pinned: "pin",
};

/**
 * The value in `file` of each field and label that `changes` names. A missing label is null.
 * @param {Fields} file
 * @param {Changes} changes
 * @returns {Changes}
 */
export function valuesIn(file, changes) {
  const names = /** @type {(keyof Fields)[]} */ (Object.keys(changes));
  const labels = new Map(Object.entries(file.labels));
  const keys = Object.keys(changes.labels ?? {});
  return {
    ...Object.fromEntries(names.map((name) => [name, file[name]])),
    ...(changes.labels && {
      labels: Object.fromEntries(keys.map((key) => [key, labels.get(key) ?? null])),
    }),
  };
}

/**
 * Each label counts as a field named "labels.KEY", as in the server's differences.
 * @param {Changes} changes
 */
function flatten({ labels = {}, ...others }) {
  return {
    ...others,
    ...Object.fromEntries(Object.entries(labels).map(([key, value]) => [`labels.${key}`, value])),
  };
}

/**
 * The fields that someone else has changed since they were `seen`, to other values than ours.
 * @param {Changes} changes
 * @param {Fields} seen
 * @param {Fields} current
 * @returns {Difference[]}
 */
export function conflictsOf(changes, seen, current) {
  const [before, now] = [seen, current].map(
    (file) => new Map(Object.entries(flatten(valuesIn(file, changes)))),
  );
  return Object.entries(flatten(changes))
    .map(([field, sent]) => ({ field, stored: now.get(field) ?? null, sent }))
    .filter(({ field, stored, sent }) =>
      [before.get(field), sent].every((value) => JSON.stringify(value) !== JSON.stringify(stored)),
    );
}

/** @param {string} field Such as "title" or "labels.build". */
export function fieldName(field) {
  return FIELD_NAMES[field] ?? field.replace(/^labels\./, "label ");
}

/**
 * @param {Difference["stored"]} value
 * @returns {string}
 */
export function valueText(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return valueText(value.map(labelSetText).join("; ") || null);
  return value === null ? "none" : `“${value}”`;
}
