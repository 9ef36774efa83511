import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APP, launch } from "../support/builds.js";
import { directory, file, json, output, read, run } from "../support/cli.js";
import { fieldTrace, HANG, LOAD } from "../support/field-traces.js";
import { MAPPING, shrunkTrace } from "../support/shrunk.js";
import { sample, writeSimpleperf } from "../support/simpleperf.js";
import { call, wait } from "../support/traces.js";
import { zip } from "../support/zip.js";

const MS = 1e6;
const phones = [1, 2, 3].map((n) => fieldTrace(n, { loadMs: 10 * n, hangMs: n === 2 ? 5000 : 0 }));
mkdirSync(join(directory, "phones"));
const paths = phones.map((bytes, i) => file(`phones/${i + 1}.trace`, bytes));
file("phones/notes.txt", "This is not a trace, and nobody needs to hear that.");

test("several files, a folder and a zip give the same sums", () => {
  file("phones.zip", zip(Object.fromEntries(phones.map((bytes, i) => [`${i + 1}.trace`, bytes]))));
  const table = json("top", ...paths, "--sort", "p50");
  assert.deepEqual([table.trace_count, table.total_ns, table.methods[0].name], [3, 5060 * MS, HANG]);
  const load = table.methods.find(({ name }) => name === LOAD);
  assert.deepEqual([load.total_ns, load.traces, load.p50_ns, load.p90_ns, load.slowest_trace], [60 * MS, 3, 20 * MS, 28 * MS, paths[2]]);
  assert.deepEqual(json("top", ...[...paths].reverse(), "--sort", "p50"), table);
  assert.deepEqual(json("top", "phones", "--sort", "p50"), table);
  const zipped = output("top", "phones.zip", "--sort", "p50", "--json");
  assert.deepEqual(JSON.parse(zipped.replaceAll("phones.zip/", "phones/")), table);
  assert.equal(run(["top", "phones"]).stderr, "");
});

test("the table, the CSV and one method show the spread", () => {
  const text = output("top", "phones");
  assert.match(text, /^3 traces · main · 5\.06 s of wall time/);
  assert.match(text, /Traces +P50 +P90[^]* 33\.3% +5\.00 s +5\.00 s +app +com\.example\.shop\.Disk\.flush/);
  const [header, first] = output("top", "phones", "--csv").split("\n");
  assert.equal(header, "name,signature,category,calls,self_ns,total_ns,traces,p50_ns,p90_ns,slowest_ns,slowest_trace");
  assert.match(first, /,1,5000000000,5000000000,5000000000,"phones\/2\.trace"$/);
  assert.match(output("top", "phones", "--method", LOAD), /Slowest: 30\.0 ms in phones\/3\.trace/);
  assert.equal(json("top", paths[0], "--sort", "p90").trace_count, 1);
});

test("what cannot be added is left out with its reason, unless that is everything", () => {
  const sampled = file("sampled.trace", launch({ sampleEveryUs: 1000 }));
  const damaged = file("damaged.trace", phones[0].subarray(0, 40));
  const { status, stdout, stderr } = run(["top", "phones", sampled, damaged, "gone.trace"]);
  assert.equal(status, 0);
  assert.match(stdout, /^3 traces, 3 left out · main · 5\.06 s/);
  assert.match(stderr, /sampled\.trace: Left out\. .*sampled.*instrumented/);
  for (const name of ["damaged", "gone"]) assert.match(stderr, new RegExp(`${name}\\.trace: Left out`));
  const none = run(["top", "phones", "--thread", "nothing"]);
  assert.deepEqual([none.status, none.stdout], [1, ""]);
  assert.match(none.stderr, /No trace of the set can be merged.*'nothing'/);
});

test("a mapping applies to all traces", () => {
  const shrunk = [1, 2].map((n) => file(`shrunk-${n}.trace`, shrunkTrace({ properties: { run: n } })));
  const mapping = ["--mapping", file("mapping.txt", MAPPING)];
  const rows = (...traces) => json("top", ...traces, ...mapping).methods.map((row) => [row.name, row.category, row.total_ns / traces.length]);
  assert.deepEqual(rows(...shrunk), rows(shrunk[0]));
});

test("findings say how many traces have each, and which is the slowest", () => {
  const launches = [5, 10, 15].map((lookups) => file(`launch-${lookups}.trace`, launch({ lookups })));
  const text = output("findings", ...launches);
  assert.match(text, /40\.0 ms +Binder.*in 3 of 3 traces\n +P90 56\.0 ms, 120\.0 ms in all\. Slowest: 60\.0 ms in launch-15\.trace/);
  assert.match(output("findings", ...launches, "gone.trace", "--markdown"), /^> 1 left out, such as `gone\.trace`/m);
});

test("one hung phone's finding comes after the common ones", () => {
  const hang = call(`${APP}.Cart.save`, call("java.lang.Thread.sleep", wait(60e6)));
  const launches = [0, 1, 2, 3].map((n) => file(`phone-${n}.trace`, launch({ run: n, extra: n ? [] : [hang] })));
  const { findings } = json("findings", ...launches);
  const place = findings.findIndex(({ traces, p50_ns }) => traces === 1 && p50_ns === 60e9);
  assert.ok(place > findings.findIndex(({ rule }) => rule === "binder"));
  assert.equal(findings[place].slowest_trace, launches[0]);
  assert.equal(json("findings", ...launches, "--sort", "p50").findings[0].traces, 1);
});

test("convert writes the formats of a tree, and overwrites no input", () => {
  assert.match(output("convert", "phones", "--format", "folded"), /^main;android\.os\.Looper\.loop;com\.example\.shop\.Feed\.load 57000000$/m);
  output("convert", ...paths, "-o", "phones.svg");
  assert.match(String(read("phones.svg")), /Merged traces/);
  const refused = run(["convert", "phones", "-o", "phones.gecko.json"]);
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /time order.*pprof, grafana, folded, svg/);
  assert.match(run(["convert", ...paths, "--format", "folded", "-o", paths[2]]).stderr, /would destroy/);
  assert.deepEqual(read(paths[2]), phones[2]);
});

test("a picture can be written into the folder that it is made of", () => {
  mkdirSync(join(directory, "inside"));
  phones.forEach((bytes, i) => file(`inside/${i}.trace`, bytes));
  assert.equal(run(["convert", "inside", "-o", "inside/all.svg"]).stderr, "");
  assert.doesNotMatch(String(read("inside/all.svg")), /left out/);
});

test("a range that lies after every trace is warned of", () => {
  assert.match(run(["top", "phones", "--from", "1h"]).stderr, /starts after the end of every trace/);
  assert.equal(run(["top", "phones", "--from", "1s"]).stderr, "");
});

test("an --app is warned of if no trace has it", () => {
  const other = file("other.simpleperf", writeSimpleperf([sample(100, ["org.other.Main.run"], 100)]));
  const { stderr } = run(["top", "phones", other, "--app", `org.other,com.exmaple,${LOAD.split(".", 2).join(".")}`]);
  assert.deepEqual(stderr.match(/--app .*/g), ["--app names 'com.exmaple', but no trace has a method in that package."]);
});

test("waiting time is the sum of each trace's, also where samples give more CPU than wall time", () => {
  const [RUN, BUSY, STEADY] = ["run", "busy", "steady"].map((name) => `com.example.app.Main.${name}`);
  const record = (name, busyCpuUs) =>
    file(name, writeSimpleperf([
      sample(100, [RUN, STEADY], 90),
      sample(200, [RUN, STEADY], 90),
      sample(300, [RUN, BUSY], busyCpuUs),
      sample(400, [RUN, BUSY, BUSY], busyCpuUs),
    ]));
  const traces = [record("fast.simpleperf", 190), record("slow.simpleperf", 60)];
  const top = (files, ...options) => json("top", ...files, "--clock", "waiting", ...options);
  const rows = (list) => list.map(({ name, self_ns, total_ns }) => [name, self_ns, total_ns]);
  const sum = (lists) =>
    Object.fromEntries(lists[0].map(({ name }) => {
      const own = lists.map((list) => list.find((row) => row.name === name));
      return [name, ["self_ns", "total_ns"].map((key) => own.reduce((ns, row) => ns + row[key], 0))];
    }));

  const [merged, each] = [top(traces), traces.map((trace) => top([trace]))];
  assert.deepEqual(sum([merged.methods]), sum(each.map(({ methods }) => methods)));
  assert.equal(merged.total_ns, each[0].total_ns + each[1].total_ns);
  assert.deepEqual(rows(top(traces, "--sort", "self", "--limit", "1").methods), [[BUSY, 80000, 80000]]);
  for (const method of [RUN, BUSY]) {
    const [all, ...own] = [traces, [traces[0]], [traces[1]]].map((files) => top(files, "--method", method));
    for (const part of ["method", "callers", "callees"])
      assert.deepEqual(sum([[all[part]].flat()]), sum(own.map((reply) => [reply[part]].flat())), part);
  }
});
