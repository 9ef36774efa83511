// The benchmark: reads its options, then runs the parts that they choose.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { program } from "../support/server.js";
import { namedTrace, traceMaker } from "./inputs.js";
import { measureInTurn } from "./measure.js";
import { awkward, commands, formats, growth } from "./parts/commands.js";
import { firefox } from "./parts/firefox.js";
import { load } from "./parts/load.js";
import { mapping } from "./parts/mapping.js";
import { merge } from "./parts/merge.js";
import { server } from "./parts/server.js";
import { stopping } from "./parts/stopping.js";
import { system } from "./parts/system.js";
import { trends } from "./parts/trends.js";
import { viewer } from "./parts/viewer.js";
import { size } from "./report.js";

const PARTS = {
  ...{ commands, firefox, formats, growth, awkward, system },
  ...{ mapping, merge, server, viewer, trends, load, stopping },
};
const PARTS_FOR_ANY_TRACE = ["commands", "firefox", "server", "viewer"];

const HELP = `Usage: make bench ARGS='[OPTIONS] [TRACE...]'

Measures synthetic traces, or the ones that you name, and prints Markdown tables.

  --parts LIST   Of ${Object.keys(PARTS).join(",")}.
                 Default: all, or ${PARTS_FOR_ANY_TRACE.join(",")} for named traces.
  --sizes LIST   Megabytes of the synthetic traces (8,128,1024). The parts formats, awkward
                 and load take the middle one, and system that and ten times as much.
  --copies LIST  Traces in the sets that the part merge makes (500,5000).
  --runs N       Runs for each median (3).
  --builds N     Length of the series in the part trends (1000).
  --seconds N    Length of the load (60).

Example: make bench ARGS='--parts commands,server --sizes 8,128'`;

function refuse(problem) {
  console.error(`${problem}\n\n${HELP}`);
  process.exit(2);
}

function readOptions() {
  const text = (value) => ({ type: "string", default: value });
  const options = {
    build: text("build"),
    parts: { type: "string" },
    sizes: text("8,128,1024"),
    copies: text("500,5000"),
    runs: text("3"),
    builds: text("1000"),
    seconds: text("60"),
    help: { type: "boolean" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const count = (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : refuse(`'${text}' is no count.`));

/** What every part is given. */
function createBench(values, files) {
  const maker = traceMaker(values.build);
  const runs = count(values.runs);
  const sizes = values.sizes.split(",").map(count);
  sizes.sort((a, b) => a - b);
  const peerResults = new Map();
  return {
    ...maker,
    runs,
    sizes,
    middleSize: sizes[sizes.length >> 1],
    copies: values.copies.split(",").map(count),
    builds: count(values.builds),
    seconds: count(values.seconds),
    peerResults,
    hasNamedTraces: files.length > 0,

    traces: () =>
      files.length
        ? files.map((path) => namedTrace(path))
        : sizes.map((megabytes) => maker.generate("app", megabytes)),

    /** The result of dmtracedump on a trace, measured now unless an earlier part did so. */
    async peer({ path }) {
      if (!peerResults.has(path))
        peerResults.set(path, (await measureInTurn([["dmtracedump", path]], runs))[0]);
      return peerResults.get(path);
    },
  };
}

const { values, positionals: files } = readOptions();
if (values.help) {
  console.log(HELP);
  process.exit(0);
}
const parts = values.parts?.split(",") ?? (files.length ? PARTS_FOR_ANY_TRACE : Object.keys(PARTS));
for (const part of parts) if (!Object.hasOwn(PARTS, part)) refuse(`There is no part '${part}'.`);
for (const file of files) if (!existsSync(file)) refuse(`There is no file '${file}'.`);

const bench = createBench(values, files);
console.log(`# ${execFileSync(program, ["version"], { encoding: "utf8" }).split("\n")[0]}

${cpus().length} × ${cpus()[0].model}, ${size(totalmem())} of memory, load ${loadavg()[0]} at the start.
Times are medians of ${bench.runs} runs by the wall clock. A MB is 1,000,000 bytes.`);
for (const part of parts) await PARTS[part](bench);
