// The command line: beside dmtracedump, in other formats, and on traces that are hard to digest.
import { program } from "../../support/server.js";
import { measureInTurn } from "../measure.js";
import { costCells, printTable, progress, size, speedup, times } from "../report.js";

const top = ({ path }) => [program, "top", "--thread", "all", path];
const convert = ({ path }) => [program, "convert", "--format", "gecko", "-o", "-", path];

/** How the time grew since the row of the next smaller trace. */
function growthCell(result, trace, before) {
  if (!before || result.failure || before.result.failure) return "";
  return `${times(result.ms / before.result.ms)} for ${times(trace.bytes / before.trace.bytes)} the size`;
}

async function besidePeer(bench, title, traces) {
  const rows = [];
  const previous = {};
  for (const trace of traces) {
    progress(`${title}: ${trace.name}`);
    const all = [["dmtracedump", trace.path], top(trace), convert(trace)];
    const [peer, ...ours] = await measureInTurn(all, bench.runs);
    bench.peerResults.set(trace.path, peer);
    rows.push([trace.name, "dmtracedump", ...costCells(peer), "", ""]);
    for (const [index, name] of ["top --thread all", "convert to Gecko"].entries()) {
      const result = ours[index];
      const grown = growthCell(result, trace, previous[name]);
      rows.push(["", name, ...costCells(result), speedup(result, peer), grown]);
      previous[name] = { result, trace };
    }
  }
  printTable(title, ["Trace", "Command", "Time", "Peak RSS", "Speed-up", "Growth"], rows);
}

async function gzipped(bench, traces) {
  const rows = [];
  for (const trace of traces) {
    progress(`gzipped: ${trace.name}`);
    const packed = bench.gzip(trace);
    // Nothing that uses ISA-L on one thread can be quicker than its own command.
    const all = [top(trace), top(packed), ["igzip", "--test", packed.path]];
    const [plain, result, unpacking] = await measureInTurn(all, bench.runs);
    const ratio = ({ ms, failure }) => (failure || plain.failure ? "" : times(ms / plain.ms));
    rows.push([trace.name, size(packed.bytes), ...costCells(result), ratio(result)]);
    rows.push(["Only unpacking it", "", costCells(unpacking)[0], "", ratio(unpacking)]);
  }
  printTable(
    "`top --thread all` on a gzipped trace",
    ["Trace", "Gzipped", "Time", "Peak RSS", "Times as long as the plain one"],
    rows,
  );
}

export async function commands(bench) {
  await besidePeer(bench, "Commands", bench.traces());
  await gzipped(bench, bench.traces());
}

export function growth(bench) {
  const traces = bench.sizes.map((megabytes) => bench.generate("growing", megabytes));
  return besidePeer(bench, "Commands, when the call paths keep growing", traces);
}

export async function formats(bench) {
  const inFormat = (format) => bench.generate("app", bench.middleSize, { format });
  const traces = {
    regular: inFormat("regular"),
    streaming: inFormat("streaming"),
    "packets, Android 16": inFormat("android16"),
    "packets, Android 17": inFormat("android17"),
    "regular, gzipped": bench.gzip(inFormat("regular")),
  };
  progress("formats");
  const results = await measureInTurn(Object.values(traces).map(top), bench.runs);
  const peer = await bench.peer(traces.regular);
  printTable(
    "`top --thread all` on the same records in each format",
    ["Format", "Size", "Time", "Peak RSS", "Against dmtracedump on the regular file"],
    Object.entries(traces).map(([name, { bytes }], index) => [
      name,
      size(bytes),
      ...costCells(results[index]),
      speedup(results[index], peer),
    ]),
  );
}

const AWKWARD_SHAPES = {
  distinct: "every call path distinct",
  threads: "65,000 threads",
  colliding: "ids that share their low 16 bits",
  "stray-exits": "stray exits at depth 100,000",
};

export async function awkward(bench) {
  const rows = [];
  for (const [shape, name] of Object.entries(AWKWARD_SHAPES)) {
    progress(name);
    const sizes = [Math.ceil(bench.middleSize / 4), bench.middleSize];
    const traces = sizes.map((megabytes) => bench.generate(shape, megabytes));
    const [small, large] = await measureInTurn(traces.map(top), bench.runs);
    const grown = growthCell(large, traces[1], { result: small, trace: traces[0] });
    rows.push([name, traces[0].name, ...costCells(small), ""]);
    rows.push(["", traces[1].name, ...costCells(large), grown]);
  }
  printTable(
    "`top --thread all` on awkward traces",
    ["Shape", "Trace", "Time", "Peak RSS", "Growth"],
    rows,
  );
}
