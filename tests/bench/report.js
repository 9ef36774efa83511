// Prints the benchmark's results as Markdown that also reads well in a terminal.

export function time(ms) {
  return ms < 1000 ? `${ms.toFixed(ms < 100 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function size(bytes) {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(0)} kB` : `${(bytes / 1e6).toFixed(0)} MB`;
}

export const times = (ratio) => `${ratio.toFixed(ratio < 100 ? 1 : 0)}×`;

/** How many times as fast `result` is as `peer`, where both ran. */
export const speedup = (result, peer) =>
  result.failure || peer.failure ? "" : times(peer.ms / result.ms);

/** The two cells for the time and the peak memory of a result. */
export const costCells = (result) =>
  result.failure ? [`failed (${result.failure})`, ""] : [time(result.ms), size(result.peakBytes)];

export function printTable(title, header, rows) {
  const widths = header.map((_, column) =>
    Math.max(3, ...[header, ...rows].map((row) => String(row[column]).length)),
  );
  const line = (cells) =>
    `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log(`\n## ${title}\n\n${[header, rule, ...rows].map(line).join("\n")}`);
}

export function progress(text) {
  if (process.stderr.isTTY) console.error(`… ${text}`);
}
