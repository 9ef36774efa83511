// The categories of code, in the legend's order. Each has a colour, `--category-NAME`, in base.css.

/** @type {Record<string, string>} */
export const CATEGORY_LABELS = {
  app: "App",
  android: "Android",
  androidx: "AndroidX",
  kotlin: "Kotlin",
  java: "Java",
  native: "Native",
  other: "Other",
  blocked: "Blocked",
  idle: "Idle",
};

export const CATEGORIES = Object.keys(CATEGORY_LABELS);

/**
 * The time of each category, in the legend's order.
 * @param {Record<string, number>} selfNs
 */
export function categoryShares(selfNs) {
  const shares = CATEGORIES.map((name) => ({ name, ns: selfNs[name] ?? 0 }));
  return { shares, totalNs: shares.reduce((sum, { ns }) => sum + ns, 0) };
}

/**
 * A click on the legend: the first one keeps only that category, later ones add or remove.
 * @param {string[]} kept Empty for all.
 * @param {string} name
 */
export function toggleCategory(kept, name) {
  return CATEGORIES.filter((each) => kept.includes(each) !== (each === name));
}
