// Runs the real program as a shell would, in a temporary folder that goes when the tests end.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cleanEnvironment, program } from "./server.js";

export const directory = mkdtempSync(join(tmpdir(), "artflame-cli-"));
process.on("exit", () => rmSync(directory, { recursive: true, force: true }));

/** Writes a file into the folder, and returns its name. */
export function file(name, bytes) {
  writeFileSync(join(directory, name), bytes);
  return name;
}

export const read = (name) => readFileSync(join(directory, name));

/** Any command. The result has `status`, `stdout` and `stderr` as text, and the output's `bytes`. */
export function execute(command, args, { env = {}, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: directory,
    env: { ...cleanEnvironment(), ...env },
    maxBuffer: 1 << 30,
    timeout: 600_000,
    ...options,
  });
  // A command may rightly stop reading its input.
  if (error && error.code !== "EPIPE") throw error;
  return { status, stdout: String(stdout), stderr: String(stderr), bytes: stdout };
}

/** The output of a command that must succeed. */
export function succeed(command, args, options) {
  const { status, stdout, stderr } = execute(command, args, options);
  assert.equal(status, 0, `${command} ${args.join(" ")}: ${stderr}`);
  return stdout;
}

export const run = (args, options) => execute(program, args, options);
export const output = (...args) => succeed(program, args);
export const json = (...args) => JSON.parse(output(...args, "--json"));
