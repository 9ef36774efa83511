// Starts the real program on a free loopback port, for tests and benchmarks.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const program = resolve(
  process.env.ARTFLAME ?? fileURLToPath(new URL("../../build/artflame", import.meta.url)),
);

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));

/** The caller's environment without its own artflame settings. */
export function cleanEnvironment() {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("ARTFLAME_")),
  );
}

/**
 * An upload's form. `fields` may hold `fileName`, `labels` (an object), and any other form field,
 * with an array for one that repeats.
 */
export function uploadForm(bytes, { fileName = "test.trace", labels = {}, ...fields } = {}) {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields))
    for (const value of [values].flat()) form.append(name, value);
  for (const [key, value] of Object.entries(labels)) form.append("label", `${key}=${value}`);
  form.append("trace", new Blob([bytes]), fileName);
  return form;
}

/**
 * Resolves once the server listens, and rejects with its output if it exits first.
 *
 * Without `dataDir` it gets a temporary one, which stop() removes. `token` is sent by upload().
 * `wrapper` is a command that ends by executing its arguments, such as prlimit.
 */
export async function startServer({ args = [], env = {}, dataDir, token, wrapper = [] } = {}) {
  const directory = dataDir ?? mkdtempSync(join(tmpdir(), "artflame-test-"));
  const [command, ...words] = [
    ...wrapper,
    ...[program, "serve", "--listen", "127.0.0.1:0", "--data", directory],
    ...args,
  ];
  const child = spawn(command, words, {
    env: { ...cleanEnvironment(), ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  running.add(child);

  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  const exited = new Promise((done) => {
    child.on("error", (error) => (log += error.message));
    child.on("close", (status, signal) => {
      running.delete(child);
      if (!dataDir) rmSync(directory, { recursive: true, force: true });
      done({ status, signal });
    });
  });

  const url = await new Promise((ready, fail) => {
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const match = /^listening on (\S+)\n/.exec((output += text));
      if (match) ready(match[1]);
    });
    exited.then(({ status }) => fail(new Error(`artflame serve exited with ${status}: ${log}`)));
  });

  return {
    url,
    dataDir: directory,
    pid: child.pid,
    exited,

    /** What the server has written to standard error so far. */
    log: () => log,

    /** Stores a trace and resolves to the reply's JSON; rejects unless the status is 2xx. */
    async upload(bytes, fields) {
      const response = await fetch(`${url}/api/v1/traces`, {
        method: "POST",
        body: uploadForm(bytes, fields),
        headers: token ? { authorization: `Bearer ${token}` } : {},
      });
      if (!response.ok) throw new Error(`upload: ${response.status} ${await response.text()}`);
      return response.json();
    },

    /** Rejects unless the server ends cleanly, so a crash or a sanitizer's report fails a test. */
    async stop() {
      child.kill("SIGTERM");
      const { status, signal } = await exited;
      if (status !== 0) throw new Error(`artflame serve ended with ${signal ?? status}: ${log}`);
    },

    async kill() {
      child.kill("SIGKILL");
      const { status, signal } = await exited;
      if (signal !== "SIGKILL")
        throw new Error(`artflame serve had ended with ${signal ?? status}: ${log}`);
    },
  };
}
