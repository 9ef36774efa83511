// What `convert` writes, judged by the programs that read it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { directory, file, json, output, read, run, succeed } from "../support/cli.js";
import { withProfilerCli } from "../support/profiler-cli.js";
import { coldLaunch } from "../support/system-traces.js";
import {
  ODD_NAMES,
  call,
  deepTrace,
  noRecordsTrace,
  oddNamesTrace,
  smallTrace,
  wait,
  writeTrace,
} from "../support/traces.js";

const trace = file("small.trace", smallTrace());
const odd = file("odd.trace", oddNamesTrace());

for (const mode of ["instrumented", "sampled"])
  test(`the Firefox Profiler finds the threads and hottest functions: ${mode}`, async () => {
    const isSampled = mode === "sampled";
    file("input.trace", smallTrace({ sampleEveryUs: isSampled ? 1000 : 0 }));
    const interval = isSampled ? ["--interval", "1ms"] : [];
    output("convert", "input.trace", "--mode", mode, ...interval, "-o", "profile.json");
    const intervalMs = JSON.parse(read("profile.json")).meta.interval;

    await withProfilerCli(join(directory, "profile.json"), async ({ ask }) => {
      const { threads } = (await ask("profile", "info", "--all")).processes[0];
      const handles = Object.fromEntries(threads.map((each) => [each.name, each.threadHandle]));
      assert.deepEqual(Object.keys(handles).sort(), ["main", "worker"]);

      const hottest = async (thread) => {
        const words = ["thread", "functions", "--thread", handles[thread], "--include-idle"];
        const { functions } = await ask(...words, "--limit", "2");
        return functions.map(({ name, selfSamples }) => [
          name,
          Math.round(selfSamples * intervalMs),
        ]);
      };
      assert.deepEqual(await hottest("main"), [
        ["android.os.MessageQueue.nativePollOnce", 80],
        ["com.example.app.Store.parse", 60],
      ]);
      assert.deepEqual((await hottest("worker"))[0], ["com.example.app.Sync.hash", 80]);
    });
  });

for (const format of ["gecko", "firefox"])
  test(`the Firefox Profiler finds a system trace's threads and sections: ${format}`, async () => {
    const input = file("launch.perfetto-trace", coldLaunch().perfetto());
    output("convert", input, "--format", format, "-o", "profile.json");
    // The processed format weighs its samples in milliseconds.
    const sampleMs = format === "gecko" ? JSON.parse(read("profile.json")).meta.interval : 1;

    await withProfilerCli(join(directory, "profile.json"), async ({ ask }) => {
      const { threads } = (await ask("profile", "info", "--all")).processes[0];
      const handles = Object.fromEntries(threads.map((each) => [each.name, each.threadHandle]));
      assert.deepEqual(Object.keys(handles).sort(), ["RenderThread", "main", "worker"]);
      const selfMs = async (thread, name) => {
        const words = ["thread", "functions", "--thread", handles[thread], "--include-idle"];
        const { functions } = await ask(...words);
        return Math.round(functions.find((each) => each.name === name).selfSamples * sampleMs);
      };
      assert.equal(await selfMs("main", "inflate"), 20);
      assert.equal(await selfMs("main", "binder transaction"), 5);
      assert.equal(await selfMs("RenderThread", "DrawFrames"), 22);
    });
  });

test("an idle hour widens the interval to stay within 2,000,000 samples", () => {
  const steps = [call("com.example.Main.sleep", wait(3600e6))];
  const hour = file("hour.trace", writeTrace({ threads: [{ name: "main", steps }] }));
  const { meta, threads } = JSON.parse(output("convert", hour));
  const count = threads[0].samples.data.length;
  assert.ok(count <= 2e6, `${count} samples`);
  assert.ok(Math.abs(count * meta.interval - 3600e3) <= meta.interval);

  const { status, stderr } = run(["convert", hour, "--interval", "1ns"]);
  assert.equal(status, 1);
  assert.match(stderr, /interval/);
});

test("folded lines add up to the self times of top, whatever the names", () => {
  for (const name of [trace, odd]) {
    const lines = output("convert", name, "--format", "folded").trimEnd().split("\n");
    const sum = lines.reduce((ns, line) => ns + Number(/ (\d+)$/.exec(line)[1]), 0);
    assert.equal(sum, json("top", name, "--thread", "all").total_ns);
  }
  assert.match(
    output("convert", odd, "--format", "folded"),
    /Odd\.run;com\.example\.Odd\.semi_colon, comma 10000000$/m,
  );
});

const xpath = (svg, expression) => succeed("xmllint", ["--xpath", expression, "-"], { input: svg });

test("in an SVG, names and the title stay text", () => {
  const svg = output("convert", odd, "--format", "svg", "--title", "<script>&");
  assert.equal(
    xpath(svg, "count(//*[local-name()='img' or local-name()='b'] | //comment())").trim(),
    "0",
  );
  const text = xpath(svg, "string(/)");
  for (const name of [...ODD_NAMES, "<script>&"])
    assert.ok(text.includes(name.replace(/\p{Cc}/gu, "\uFFFD")), name);
  assert.doesNotMatch(svg.replace(/xmlns(:\w+)?="[^"]*"/g, ""), /https?:/);
});

test("an SVG is well-formed without records, with one clock, and 100,000 frames deep", () => {
  for (const bytes of [noRecordsTrace(), smallTrace({ clock: "cpu" }), deepTrace()]) {
    const svg = output("convert", file("input.trace", bytes), "--format", "svg");
    assert.equal(xpath(svg, "local-name(/*)").trim(), "svg");
    assert.ok(svg.length < 1e6);
  }
});

test("an export that repeats a deep stack past the limit is refused before it writes", () => {
  const deep = file("deep.trace", deepTrace(3000));
  for (const format of ["pprof", "folded"]) {
    const convert = (limit) => run(["convert", deep, "--format", format, "--max-export", limit]);
    const { bytes } = convert("0");
    const size = (format === "pprof" ? gunzipSync(bytes) : bytes).length;
    assert.deepEqual(convert(String(size)).bytes, bytes);
    const refused = convert(String(Math.floor(size * 0.95)));
    assert.match(refused.stderr, /larger than the limit/);
    assert.equal(refused.bytes.length, 0);
  }
});
