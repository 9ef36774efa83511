// The Firefox Profiler's own importer of ART traces, beside our conversion for it.
import { isProfilerCliInstalled, withProfilerCli } from "../../support/profiler-cli.js";
import { program } from "../../support/server.js";
import { measure, processMemoryBytes, summarize } from "../measure.js";
import { costCells, printTable, progress, speedup } from "../report.js";

function importTrace({ path }) {
  const startMs = performance.now();
  return withProfilerCli(path, ({ pid }) => ({
    ms: performance.now() - startMs,
    peakBytes: processMemoryBytes(pid, "VmHWM"),
  })).catch((error) => ({
    failure: (error.stderr || error.message).trim().split("\n")[0].slice(0, 100),
  }));
}

export async function firefox(bench) {
  if (!isProfilerCliInstalled()) return;
  const rows = [];
  for (const trace of bench.traces()) {
    progress(`profiler-cli: ${trace.name}`);
    const theirs = [];
    const ours = [];
    for (let run = 0; run < bench.runs; run++) {
      if (!theirs.at(-1)?.failure) theirs.push(await importTrace(trace));
      ours.push(await measure([program, "convert", "--format", "gecko", "-o", "-", trace.path]));
    }
    const [peer, result] = [theirs, ours].map(summarize);
    rows.push([trace.name, "profiler-cli load", ...costCells(peer), ""]);
    rows.push(["", "convert to Gecko", ...costCells(result), speedup(result, peer)]);
  }
  printTable(
    "Beside the Firefox Profiler's importer",
    ["Trace", "Command", "Time", "Peak RSS", "Speed-up"],
    rows,
  );
}
