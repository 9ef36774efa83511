// The upload commands of docs/benchmarks.md, run as they are written.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { outputFiles, writeFolder } from "../support/results.js";
import {
  bearer,
  canRun,
  getJson,
  runTrace,
  serveWithTokens,
  temporaryFolder,
  TRACES,
  WRITE_TOKEN,
} from "./client.js";

const manual = readFileSync(new URL("../../docs/benchmarks.md", import.meta.url), "utf8");
const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
const BRANCH = "fix/a&b;c";
const OUTPUT = outputFiles({
  benchmarks: [{ metrics: { timeToInitialDisplayMs: [300] }, methodTraces: [runTrace(1)] }],
});

/** Runs a command in a checkout with a benchmark's output, and then again with malformed results. */
async function tryRecipe(t, [command, ...args], { files = {}, folder = "" } = {}) {
  const server = await serveWithTokens(t);
  const checkout = writeFolder(temporaryFolder(), { ...OUTPUT, ...files });
  const env = {
    ...process.env,
    ...{ ARTFLAME_URL: server.url, ARTFLAME_TOKEN: WRITE_TOKEN },
    ...{ GITHUB_RUN_NUMBER: "812", GITHUB_REF_NAME: BRANCH, GITHUB_SHA: "abc123" },
  };
  const upload = () => promisify(execFile)(command, args, { cwd: join(checkout, folder), env });
  const { stdout } = await upload();
  const { series } = await getJson(server, "/api/v1/trends", bearer(WRITE_TOKEN));
  assert.deepEqual(
    series.map(({ branch, builds }) => [branch, builds.map(({ build, runs }) => [build, runs])]),
    [[BRANCH, [["812", [300]]]]],
  );
  const trace = await getJson(server, `${TRACES}/latest`, bearer(WRITE_TOKEN));
  assert.equal(trace.labels.benchmark, series[0].benchmark);

  writeFolder(checkout, { [Object.keys(OUTPUT)[0]]: '{"benchmarks": [' });
  await assert.rejects(upload(), ({ stdout, stderr }) => /malformed_results/.test(stdout + stderr));
  return stdout;
}

test("the GitHub Actions job uploads, or fails with the reason", async (t) => {
  const stdout = await tryRecipe(t, ["bash", "-ec", block("yaml").split("run: |\n")[1]]);
  assert.equal(JSON.parse(stdout).items[0].labels.commit, "abc123");
});

const skip = !canRun("sh", "-c", "command -v gradle") && "gradle is not installed";
test("the Gradle task uploads, or fails with the reason", { skip }, async (t) => {
  const gradle = ["gradle", "--quiet", "--offline", "--no-daemon", "--configuration-cache"];
  const stdout = await tryRecipe(
    t,
    [...gradle, "uploadBenchmarks", "-PbuildName=812", `-Pbranch=${BRANCH}`],
    { files: { "benchmark/build.gradle.kts": block("kotlin") }, folder: "benchmark" },
  );
  assert.equal(new URL(stdout.trim()).searchParams.get("label"), `branch=${BRANCH}`);
});
