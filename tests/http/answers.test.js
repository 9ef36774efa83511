// Findings and comparisons over HTTP.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APP, PARSE, launch, runsOf } from "../support/builds.js";
import { program } from "../support/server.js";
import { call, repeat } from "../support/traces.js";
import { assertFailure, get, getJson, idOf, serve, temporaryFolder, TRACES } from "./client.js";

const COMPARE = "/api/v1/compare";

function command(files, ...args) {
  const cwd = temporaryFolder();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
  return spawnSync(program, args, { cwd, encoding: "utf8" }).stdout;
}

test("an upload's reply has the top findings, and the route gives what the command does", async (t) => {
  const server = await serve(t);
  const { id, url, findings, finding_notes } = await server.upload(launch());
  assert.deepEqual(
    findings.map(({ rule, time_ns, blamed_method }) => [rule, time_ns, blamed_method]),
    [
      ["long_stretch", 113e6, `${APP}.MainActivity.onCreate`],
      ["binder", 48e6, `${APP}.Prices.lookUp`],
      ["slow_frame", 25e6, `${APP}.Banner.onDraw`],
    ],
  );
  assert.ok(findings[1].url.startsWith(`${url}?`));
  assert.equal(finding_notes[0].code, "inflated_times");

  const path = `${TRACES}/${id}/findings`;
  const local = (...args) => command({ a: launch() }, "findings", "a", ...args);
  assert.deepEqual(
    await getJson(server, `${path}?to=100ms`),
    JSON.parse(local("--json", "--to=100ms")),
  );
  assert.equal((await get(server, `${path}?format=markdown`)).text, local("--markdown"));
  assertFailure(await get(server, `${path}?format=pdf`), 400, "bad_parameter");
  assertFailure(await get(server, `${path}?category=app`), 400, "unknown_parameter", /'category'/);
});

test("runs are chosen by id or by label, and compared as the command does", async (t) => {
  const server = await serve(t);
  const sides = { base: runsOf(4, 1), head: runsOf(4, 11, { parseUs: 60000 }) };
  const files = {};
  for (const [build, runs] of Object.entries(sides)) {
    for (const [i, bytes] of runs.entries()) {
      files[build + i] = bytes;
      await server.upload(bytes, { fileName: build + i, labels: { build, device: "a" } });
    }
  }
  const ids = `base=${sides.base.map(idOf)}&${sides.head.map((run) => `head=${idOf(run)}`).join("&")}`;
  const byId = await getJson(server, `${COMPARE}?${ids}`);
  assert.deepEqual([byId.verdict, byId.causes[0].name], ["regressed", PARSE]);
  assert.equal(byId.head[1].id, idOf(sides.head[1]));
  for (const run of [...byId.base, ...byId.head]) delete run.id;
  assert.equal(byId.query, `base=${sides.base.map(idOf)}&head=${sides.head.map(idOf)}`);
  delete byId.query;
  const words = "compare --base base0 base1 base2 base3 --head head0 head1 head2 head3".split(" ");
  assert.deepEqual(byId, JSON.parse(command(files, ...words, "--json")));
  const markdown = await get(server, `${COMPARE}?${ids}&format=markdown`);
  assert.equal(markdown.text, command(files, ...words, "--markdown"));

  const labels = `${COMPARE}?base_label=build=base&base_label=device=a&head_label=build=head`;
  assert.equal((await getJson(server, labels)).total.change_ns, byId.total.change_ns);
  assert.equal((await getJson(server, `${labels}&min_time=1s`)).verdict, "no regression");
  const newest = await getJson(server, `${labels}&runs=1`);
  assert.deepEqual([newest.verdict, newest.base[0].name], ["inconclusive", "base3"]);
});

test("each run is read with its own mapping", async (t) => {
  const server = await serve(t);
  const upload = (name, calls) =>
    server.upload(launch({ extra: repeat(calls, call(`${name}.a`, 100)) }), {
      mapping: new Blob([`${APP}.Cart -> ${name}:\n    void add() -> a\n`]),
    });
  const [base, head] = [await upload("x.a", 20), await upload("x.b", 40)];
  const path = `${COMPARE}?base=${base.id}&head=${head.id}`;
  assert.equal((await getJson(server, path)).causes[0].name, `${APP}.Cart.add`);
  assert.equal((await getJson(server, `${path}&head_mapping=${base.mapping}`)).vanished_count, 1);
});

test("a comparison that cannot be made says why", async (t) => {
  const server = await serve(t);
  const { id } = await server.upload(launch());
  const sampled = await server.upload(launch({ sampleEveryUs: 1000 }), { title: "Odd one" });
  for (const [query, ...failure] of [
    ["", 400, "bad_parameter", /base=ID or base_label/],
    [`base=${id}&head=${id}&head_label=a`, 400, "bad_parameter", /either/],
    [`base=${id}&head=nonsense`, 400, "bad_parameter", /32 hexadecimal/],
    [`base=${id}&head=${"0".repeat(32)}`, 404, "trace_not_found"],
    [`base=${id}&head_label=a=b`, 404, "trace_not_found", /head_label/],
    [`base=${id}&head_label=a&runs=0`, 400, "bad_parameter", /runs/],
    [`base=${id}&head=${Array(2001).fill(id)}`, 400, "too_many_runs"],
    [`base=${id}&head=${id}&alpha=1`, 400, "bad_parameter", /alpha/],
    [`base=${id}&head=${id}&alfa=1`, 400, "unknown_parameter"],
    [`base=${id}&head=${sampled.id}`, 400, "different_modes", /^Odd one, of the head/],
  ])
    assertFailure(await get(server, `${COMPARE}?${query}`), ...failure);
});
