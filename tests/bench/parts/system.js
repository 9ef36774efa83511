// System traces: the time beside dmtracedump's on a method trace of the same size, and its growth.
import { closeSync, existsSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";
import { program } from "../../support/server.js";
import { coldLaunch, packets } from "../../support/system-traces.js";
import { namedTrace } from "../inputs.js";
import { measureInTurn } from "../measure.js";
import { costCells, printTable, progress, size, times } from "../report.js";

const PERIOD_NS = 1e9;
const TIME_BYTES = 7; // Of a varint, from 73 minutes after boot until six days after.

/** One second of a busy device, on which the app has a small share of the events. */
function busySecond() {
  const trace = coldLaunch();
  for (let pid = 1000; pid < 1040; pid++) {
    trace.process(pid, `com.example.bystander${pid}`);
    const states = {};
    for (let us = pid; us < 990_000; us += 4000) {
      trace.section(pid, `dispatchToListeners - layer ${us % 13}`, us + 100, us + 900);
      Object.assign(states, { [us]: "runnable", [us + 50]: "running", [us + 1000]: "sleeping" });
    }
    trace.states(pid, states);
  }
  return trace;
}

/** The offsets of the kernel's times in packets: each event's, and the first of each compact list. */
function timeOffsets(bytes) {
  const offsets = [];
  let at = 0;
  function varint() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 0x7f) * scale;
      if (bytes[at++] < 0x80) return value;
    }
  }
  function walk(path, end) {
    while (at < end) {
      const tag = varint();
      const field = `${path}/${tag >> 3}`;
      if (field === "/1/1/2/1") offsets.push(at);
      const length = varint();
      if ((tag & 7) === 0) continue;
      if (length && ["/1/1/4/1", "/1/1/4/7"].includes(field)) offsets.push(at);
      if (["/1", "/1/1", "/1/1/2", "/1/1/4"].includes(field)) walk(field, at + length);
      else at += length;
    }
  }
  walk("", bytes.length);
  return offsets;
}

function addPeriod(bytes, offsets) {
  for (const offset of offsets) {
    for (let i = 0, carry = PERIOD_NS; i < TIME_BYTES; i++) {
      const sum = (bytes[offset + i] & 0x7f) + carry;
      bytes[offset + i] = (bytes[offset + i] & 0x80) | sum % 128;
      carry = Math.floor(sum / 128);
    }
  }
}

/** That second, and then its kernel events again and again, each time a second later. */
function generate(directory, megabytes) {
  const path = join(directory, `system-${megabytes}.perfetto-trace`);
  if (!existsSync(path)) {
    progress(`writing ${path}`);
    const [trace, options] = [busySecond(), { isCompact: true, bundleEvents: 500 }];
    const again = packets(trace.bundles(options));
    const offsets = timeOffsets(again);
    const fd = openSync(`${path}.part`, "w");
    for (let bytes = writeSync(fd, trace.perfetto(options)); bytes < megabytes * 1e6; ) {
      addPeriod(again, offsets);
      bytes += writeSync(fd, again);
    }
    closeSync(fd);
    renameSync(`${path}.part`, path);
  }
  return namedTrace(path, "synthetic");
}

/** Named traces must be system traces. */
export async function system(bench) {
  const traces = bench.hasNamedTraces
    ? bench.traces()
    : [bench.middleSize, 10 * bench.middleSize].map((size) => generate(bench.directory, size));
  const peer = bench.generate("app", Math.max(Math.round(traces[0].bytes / 1e6), 1));
  progress("system traces");
  const tops = traces.map(({ path }) => [program, "top", "--thread", "all", path]);
  const [base, ...results] = await measureInTurn([["dmtracedump", peer.path], ...tops], bench.runs);
  const compared = (result, i) =>
    i
      ? `${times(result.ms / results[0].ms)} for ${times(traces[i].bytes / traces[0].bytes)} the size`
      : `${(result.ms / base.ms).toFixed(2)} of dmtracedump's time`;
  printTable(
    "`top --thread all` on a Perfetto trace",
    ["Trace", "Size", "Time", "Peak RSS", "Compared"],
    [
      ["dmtracedump on a method trace", size(peer.bytes), ...costCells(base), ""],
      ...results.map((result, i) => [
        ...[traces[i].name, size(traces[i].bytes), ...costCells(result)],
        result.failure || base.failure ? "" : compared(result, i),
      ]),
    ],
  );
}
