// Mozilla's command line for the Firefox Profiler, as a consumer of our exports and as a peer.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const script = fileURLToPath(new URL("../node_modules/.bin/profiler-cli", import.meta.url));
const SESSION = "artflame";
const LOAD_TIMEOUT_MS = 300_000;

export const isProfilerCliInstalled = () => existsSync(script);

/**
 * Loads a profile or a trace, and resolves to what `use` makes of the session. `use` is given
 * `ask(...words)`, which resolves to a command's JSON, and the `pid` of the daemon.
 */
export async function withProfilerCli(path, use) {
  const directory = mkdtempSync(join(tmpdir(), "profiler-cli-"));
  const sessionFile = join(directory, `${SESSION}.json`);
  const daemonPid = () => JSON.parse(readFileSync(sessionFile, "utf8")).pid;
  const env = {
    ...process.env,
    PROFILER_CLI_NO_SYMBOLICATE: "1", // Else it may call Mozilla's symbol server.
    PROFILER_CLI_SESSION_DIR: directory,
    PROFILER_CLI_LOAD_TIMEOUT_MS: String(LOAD_TIMEOUT_MS),
  };
  const run = (...words) =>
    promisify(execFile)(process.execPath, [script, ...words, "--session", SESSION], {
      env,
      maxBuffer: 1 << 28,
    });
  const ask = async (...words) => JSON.parse((await run(...words, "--json")).stdout);

  // On a busy machine `load` gives up on its daemon after half a second, though it does come up.
  async function waitForDaemon(loadError) {
    if (!/did not become ready/.test(loadError.stderr)) throw loadError;
    for (const endMs = Date.now() + 60_000; Date.now() < endMs; await sleep(100))
      if (existsSync(sessionFile) && (await ask("profile", "info").catch(() => null))) return;
    throw loadError;
  }

  try {
    await run("load", path).catch(waitForDaemon);
    return await use({ ask, pid: daemonPid() });
  } finally {
    try {
      process.kill(daemonPid(), "SIGKILL");
    } catch {
      // It never started, or has crashed.
    }
    rmSync(directory, { recursive: true, force: true });
  }
}
