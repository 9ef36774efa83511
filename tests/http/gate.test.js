// The comparison as a gate in CI: its statuses, and the manual's scripts as they are written.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runsOf } from "../support/builds.js";
import { program } from "../support/server.js";
import { get, idOf, serve, temporaryFolder } from "./client.js";

const base = runsOf(5, 1);
const same = runsOf(5, 11);
const slower = runsOf(5, 21, { parseUs: 60000 });
const broken = [...same, Buffer.from("not a trace")];
const WRITE_TOKEN = "w".repeat(32);
const manual = readFileSync(new URL("../../docs/comparing.md", import.meta.url), "utf8");

/** Runs a script of the manual, with and without `set -eu`. Gives its status and its comment. */
function runScript(name, head, variables = {}) {
  const [, script] = new RegExp(`\`\`\`sh\n(# ${name}:[^]*?)\`\`\``).exec(manual);
  const cwd = temporaryFolder();
  symlinkSync(program, join(cwd, "artflame"));
  for (const [side, runs] of Object.entries({ base, head })) {
    mkdirSync(join(cwd, side));
    runs.forEach((bytes, i) => writeFileSync(join(cwd, side, `run ${i},a.trace`), bytes));
  }
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, ...variables };
  delete env.GITHUB_STEP_SUMMARY;
  const [plain, strict] = ["-c", "-euc"].map((flags) => {
    const { status } = spawnSync("sh", [flags, script], { cwd, env });
    return { status, comment: readFileSync(join(cwd, "comment.md"), "utf8") };
  });
  assert.deepEqual(strict, plain);
  return plain;
}

function assertOutcome({ status, comment }, expectedStatus, pattern) {
  assert.match(comment, pattern);
  assert.equal(status, expectedStatus);
}

test("with gate=true, the status tells the verdict and the body stays the same", async (t) => {
  const server = await serve(t);
  for (const bytes of [...base, ...same, ...slower]) await server.upload(bytes);
  for (const [head, extra, status] of [
    [same, "", 200],
    [slower, "", 409],
    [slower, "&allow_inconclusive=true", 409],
    [slower, "&format=markdown", 409],
    [[same[0]], "", 422],
    [[same[0]], "&allow_inconclusive=true", 200],
  ]) {
    const path = `/api/v1/compare?base=${base.map(idOf)}&head=${head.map(idOf)}${extra}`;
    const [plain, gated] = [await get(server, path), await get(server, `${path}&gate=true`)];
    assert.deepEqual([plain.status, gated.status, gated.text], [200, status, plain.text]);
  }
});

test("a label's runs are counted, and those of the head are left out of the base", async (t) => {
  const server = await serve(t);
  for (const bytes of [...same, ...base]) await server.upload(bytes, { labels: { app: "shop" } });
  for (const bytes of slower) await server.upload(bytes, { labels: { app: "shop", build: "2" } });
  const { text } = await get(server, "/api/v1/compare?base_label=app=shop&head_label=build=2");
  const reply = JSON.parse(text);
  assert.deepEqual([reply.verdict, reply.base_available], ["regressed", 15]);
  assert.match(reply.scope, /the newest 10 of 15 runs of the base \(less 5 duplicates\)/);
});

test("the manual's local script gates the build, and always leaves a comment", () => {
  assertOutcome(runScript("gate.sh", same), 0, /^## No regression/);
  assertOutcome(runScript("gate.sh", slower), 3, /^## Regressed/);
  assertOutcome(runScript("gate.sh", broken), 4, /^## Inconclusive[^]*run 5,a.trace` was left out/);
  assertOutcome(runScript("gate.sh", [broken.at(-1)]), 1, /^## The comparison failed\n\n.*run 0,a.trace/);
});

test("the manual's server script does too, with a token or without", async (t) => {
  const open = await serve(t);
  assertOutcome(runScript("server-gate.sh", same, { SERVER: open.url }), 0, /^## No regression/);
  const server = await serve(t, { env: { ARTFLAME_WRITE_TOKEN: WRITE_TOKEN } });
  const gate = (head, TOKEN = WRITE_TOKEN) =>
    runScript("server-gate.sh", head, { SERVER: server.url, TOKEN });
  assertOutcome(gate(same), 0, /^## No regression[^]*\[Flame graph\]\(http.*\/compare\?base=/);
  assertOutcome(gate(slower), 22, /^## Regressed[^]*Flame graph/);
  assertOutcome(gate([same[0]]), 22, /^## Inconclusive/);
  assertOutcome(gate(broken), 1, /^## The comparison failed\n\n.*run 5,a.trace was not uploaded/);
  assertOutcome(gate(same, "x".repeat(32)), 1, /^## The comparison failed[^]*401/);
  assertOutcome(gate(runsOf(1, 31, { clock: "cpu" })), 1, /gave no verdict[^]*different_clocks/);
});
