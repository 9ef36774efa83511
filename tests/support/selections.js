// Selections to try each export with, and what our own table says of them.
import { file, json } from "./cli.js";
import { smallSimpleperf } from "./simpleperf.js";
import { coldLaunch } from "./system-traces.js";
import { oddNamesTrace, smallTrace } from "./traces.js";

const small = file("small.trace", smallTrace());
const system = file("launch.perfetto-trace", coldLaunch().perfetto());

/** Each is a file and its options. */
export const SELECTIONS = [
  [small, "--thread", "all"],
  [small, "--thread", "worker", "--clock", "cpu"],
  [small, "--thread", "main", "--clock", "waiting", "--hide-idle"],
  [small, "--thread", "all", "--clock", "cpu", "--from", "20.5ms", "--to", "110ms"],
  [file("perf.trace", smallSimpleperf()), "--thread", "all"],
  [system, "--thread", "all"],
  [system, "--thread", "main", "--clock", "cpu", "--from", "15ms"],
];
export const ODD_SELECTION = [file("odd.trace", oddNamesTrace()), "--thread", "all"];

/** Adds up [name, ns] pairs by name, and leaves out zeros. */
export function sumByName(pairs) {
  const sums = {};
  for (const [name, ns] of pairs)
    if (Math.round(ns)) sums[name] = (sums[name] ?? 0) + Math.round(ns);
  return sums;
}

export const ownSelfTimes = (selection) =>
  sumByName(
    json("top", ...selection, "--limit", "0").methods.map((row) => [row.name, row.self_ns]),
  );
