// Runs `artflame compare` on generated traces.
import assert from "node:assert/strict";
import { file, run } from "./cli.js";

let fileCount = 0;
export const save = (traces) => traces.map((bytes) => file(`run-${fileCount++}.trace`, bytes));

export const compare = (base, head, ...args) =>
  run(["compare", "--base", ...base, "--head", ...head, ...args]);

/** The JSON reply, with the exit status as `status`. */
export function judge(base, head, ...args) {
  const { status, stdout, stderr } = compare(base, head, "--json", ...args);
  assert.ok(stdout, stderr);
  return { status, ...JSON.parse(stdout) };
}

export const causes = (reply, list = "causes") =>
  reply[list].map(({ name, measure }) => `${measure} ${name}`);
