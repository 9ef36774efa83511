// What the server wrote into the page's template.

const { dataset } = document.body;

export const page = {
  base: dataset.base ?? "",
  publicUrl: dataset.publicUrl ?? "",
  traceId: dataset.trace ?? "",
  maxUploadBytes: Number(dataset.maxUploadBytes),
  needsToken: dataset.access !== "open",
  /** It is a file of the format html, which has no server. */
  isOffline: "offline" in dataset,
  canWrite: dataset.access === "open" || dataset.access === "write",
};
