// Restoring names from a mapping as large as a big app's.
import { closeSync, openSync, statSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { program } from "../../support/server.js";
import { call, writeTrace } from "../../support/traces.js";
import { measureInTurn } from "../measure.js";
import { costCells, printTable, progress, size } from "../report.js";

const MAPPING_BYTES = 200e6;
const METHODS_PER_CLASS = 12;
const CLASSES_PER_TRACED_CLASS = 5;

const shortName = (number) => `p${number % 97}.c${number.toString(36)}`;

/** As R8 writes a class: most lines are frames that were inlined into its methods. */
function classText(number) {
  const lines = [`com.example.feature${number % 97}.Screen${number} -> ${shortName(number)}:`];
  lines.push(`# {"id":"sourceFile","fileName":"Screen${number}.kt"}`);
  for (let method = 0; method < METHODS_PER_CLASS; method++) {
    lines.push(`    java.lang.String field${method} -> f${method}`);
    for (let range = 1; range < 7; range += 2)
      lines.push(
        `    ${range}:${range + 1}:java.lang.Object kotlin.collections.CollectionsKt.first(java.util.List):21 -> m${method}`,
        `    ${range}:${range + 1}:void render${method}(java.lang.String,int):${range + 40} -> m${method}`,
      );
  }
  return `${lines.join("\n")}\n`;
}

/** The trace runs three methods of every few classes. Returns how many methods that is. */
function writeInputs(mappingPath, tracePath) {
  const fd = openSync(mappingPath, "w");
  const steps = [];
  for (let number = 0, bytes = 0; bytes < MAPPING_BYTES; number++) {
    bytes += writeSync(fd, classText(number));
    if (number % CLASSES_PER_TRACED_CLASS) continue;
    for (const method of [0, 1, 2])
      steps.push(call(`${shortName(number)}.m${method}(Ljava/lang/String;I)V`, 10));
  }
  closeSync(fd);
  writeFileSync(tracePath, writeTrace({ threads: [{ name: "main", steps }] }));
  return steps.length;
}

export async function mapping(bench) {
  progress("mapping");
  const [mappingPath, tracePath] = ["mapping.txt", "shrunk.trace"].map((name) =>
    join(bench.directory, name),
  );
  const methodCount = writeInputs(mappingPath, tracePath);
  const { size: bytes } = statSync(mappingPath);
  const commands = {
    "top --mapping": [program, "top", tracePath, "--mapping", mappingPath],
    "wc -l, which only reads it": ["wc", "-l", mappingPath],
  };
  const results = await measureInTurn(Object.values(commands), bench.runs);
  printTable(
    `A mapping of ${size(bytes)}, for a trace of ${methodCount} methods`,
    ["Command", "Time", "Peak RSS", "Rate"],
    Object.keys(commands).map((name, i) => [
      name,
      ...costCells(results[i]),
      `${Math.round(bytes / 1e3 / results[i].ms)} MB/s`,
    ]),
  );
}
