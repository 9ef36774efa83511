// What a page calls the things in its stacks: methods, or a system trace's sections. A page shows
// one source for as long as it is open, so this is set once, before anything is drawn.

let areSections = false;

/** @param {string | undefined} source */
export function useWordsFor(source) {
  areSections = source === "sections";
}

export function showsSections() {
  return areSections;
}

/**
 * The text that fits the page.
 * @param {string} forMethods
 * @param {string} forSections
 */
export function worded(forMethods, forSections) {
  return areSections ? forSections : forMethods;
}
