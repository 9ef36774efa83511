// What the server wrote into the page's template.

const { dataset } = document.body;

export const page = {
  base: dataset.base ?? "",
  publicUrl: dataset.publicUrl ?? "",
  traceId: dataset.trace ?? "",
  maxUploadBytes: Number(dataset.maxUploadBytes),
  needsToken: dataset.access !== "open",
  canWrite: dataset.access === "open" || dataset.access === "write",
};

/** @param {string | null} theme "light" or "dark"; anything else follows the system. */
export function applyTheme(theme) {
  document.documentElement.dataset.theme = theme ?? "auto";
}
