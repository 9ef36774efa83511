// What all commands share: help, exit statuses, files and standard streams.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { directory, execute, file, json, output, read, run } from "../support/cli.js";
import { program } from "../support/server.js";
import { largeTrace, smallTrace } from "../support/traces.js";

const READERS = ["info", "top", "convert"];
const trace = file("small.trace", smallTrace());
const shell = (line) =>
  execute("bash", ["-o", "pipefail", "-c", line], {
    env: { PATH: `${dirname(program)}:${process.env.PATH}` },
  });

test("the version", () => {
  assert.match(output("version"), /^artflame \d+\.\d+\.\d+\n/);
});

test("help lists each command, and each has help of its own with an example", () => {
  for (const command of [...READERS, "serve", "example"]) {
    assert.match(output("--help"), new RegExp(`^  ${command} `, "m"));
    assert.match(output(command, "--help"), new RegExp(`Examples:\n  .*artflame ${command}`));
  }
});

test("the examples in the help work", () => {
  const example = run(["example"]).bytes;
  for (const command of [...READERS, "example"]) {
    const lines = output(command, "--help").split("Examples:\n")[1].trim().split("\n");
    for (const line of lines.filter((text) => !/\badb\b/.test(text))) {
      for (const [name] of line.matchAll(/[\w-]+\.trace(\.gz)?/g)) file(name, example);
      const { status, stderr } = shell(line);
      assert.equal(status, 0, `${line}: ${stderr}`);
    }
  }
});

test("wrong usage has status 2, names the mistake and prints no result", () => {
  const mistakes = [
    [[], /Usage/],
    [["frobnicate"], /frobnicate/],
    [["info"], /file/i],
    [["info", trace, trace], /one/],
    [["top", trace, "--colour"], /--colour/],
    [["top", trace, "--limit"], /--limit/],
    [["top", trace, "--limit", "many"], /many/],
    [["top", trace, "--from", "5"], /: --from must be a time/],
    [["top", trace, "--category", "app,mine"], /--category .* not 'mine'/],
    [["top", trace, "--method", "a.b", "--sort", "name"], /--sort .* --method/],
    [["convert", trace, "--format", "folded", "--inverted"], /--inverted .* svg/],
    [["convert", trace, "--search", "x"], /--search .* svg/],
    [["convert", trace, "--title", "x"], /--title .* gecko, only for firefox, speedscope, svg/],
    [["findings", trace, "--category", "app"], /no option --category/],
    [["top", trace, "--lim", "3"], /no option --lim\./],
    [["top", trace, "--password=secret"], /no option --password\./],
    [["top", trace, "--json=false"], /--json takes no value/],
    [["top", trace, "--hide-idle=maybe"], /--hide-idle must be true or false/],
    [["top", trace, "-x"], /no option -x/],
    [["convert", trace, "-o"], /-o needs a value/],
    [["top", trace, "--json", "--csv"], /--json/],
    [["convert", trace, "--format", "pdf"], /gecko/],
    [["example", "extra"], /extra/],
  ];
  for (const [args, pattern] of mistakes) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, args.join(" "));
    assert.match(stderr, pattern);
  }
});

test("unreadable input has status 1 and names the file and the cause", () => {
  mkdirSync(join(directory, "no-traces"));
  const inputs = [
    ["missing.trace", /No such file/],
    ["no-traces", /folder/],
    [file("empty.trace", ""), /empty/],
    [file("page.trace", "<!doctype html>"), /HTML/],
    [file("header.trace", smallTrace().subarray(0, 100)), /cut off/],
  ];
  for (const command of READERS)
    for (const [name, pattern] of inputs) {
      const { status, stdout, stderr } = run([command, name]);
      assert.deepEqual({ status, stdout }, { status: 1, stdout: "" }, `${command} ${name}`);
      assert.ok(stderr.includes(name), stderr);
      assert.match(stderr, pattern);
    }
});

test("a thread that is not there has status 1, and the message names one that is", () => {
  const { status, stderr } = run(["top", trace, "--thread", "render"]);
  assert.equal(status, 1);
  assert.match(stderr, /render.*main/s);
});

test("a cut file gives its result, and a warning on standard error", () => {
  const cut = file("cut.trace", smallTrace().subarray(0, -14));
  const { status, stdout, stderr } = run(["top", cut, "--json"]);
  assert.equal(status, 0);
  assert.ok(JSON.parse(stdout).methods.length > 5);
  assert.match(stderr, /cut off/);
  assert.equal(run(["top", trace]).stderr, "");
});

test("- is standard input, plain or gzipped, and options may stand on either side", () => {
  const large = largeTrace(3e6);
  const expected = output("top", file("large.trace", large), "--json");
  for (const input of [large, gzipSync(large)])
    assert.equal(run(["top", "--json", "-"], { input }).stdout, expected);
  assert.equal(shell("artflame top --json <(cat large.trace)").stdout, expected);
  assert.equal(output("top", "--json", "--", file("-odd name.trace", large)), expected);
});

test("-o writes a file, gzipped if its name says so", () => {
  const expected = output("convert", trace, "-o", "-");
  assert.equal(output("convert", trace, "-o", "out.json"), "");
  assert.equal(String(read("out.json")), expected);
  output("convert", trace, "-o", "out.json.gz");
  assert.equal(String(gunzipSync(read("out.json.gz"))), expected);
});

test("a failed conversion leaves an earlier output alone, and nothing else behind", () => {
  file("precious.json", "earlier");
  file("bad.trace", "no trace");
  const before = readdirSync(directory);
  const options = { env: { TMPDIR: directory } };
  for (const args of [["bad.trace"], [trace, "--thread", "nope"]])
    for (const name of ["precious.json", "new.json"])
      assert.equal(run(["convert", ...args, "-o", name], options).status, 1);
  assert.equal(String(read("precious.json")), "earlier");
  assert.deepEqual(readdirSync(directory), before);
});

test("the input is never overwritten", () => {
  const name = file("only-copy.trace", smallTrace());
  assert.notEqual(run(["convert", name, "-o", `./${name}`]).status, 0);
  assert.equal(shell(`artflame convert - -o ${name} < ${name}`).status, 2);
  assert.deepEqual(read(name), smallTrace());
  const mapping = file("mapping.txt", "a.B -> c.d:\n");
  assert.equal(run(["convert", trace, "--mapping", mapping, "-o", mapping]).status, 2);
  assert.equal(String(read(mapping)), "a.B -> c.d:\n");
});

test("a replaced output keeps its permissions", () => {
  const path = join(directory, file("private.json", "earlier"));
  chmodSync(path, 0o600);
  output("convert", trace, "-o", path);
  assert.equal(statSync(path).mode & 0o777, 0o600);
});

test("an interrupted conversion leaves nothing behind", async () => {
  const leftovers = () => readdirSync(directory).filter((name) => name.startsWith("stopped."));
  const child = spawn(program, ["convert", "-", "-o", "stopped.json"], { cwd: directory });
  // The pipe holds far less than this, so once it is written the command is reading.
  await new Promise((resolve) => child.stdin.write(Buffer.alloc(8 << 20), resolve));
  assert.equal(leftovers().length, 1);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.deepEqual(leftovers(), []);
});

test("the output's name chooses the format, unless --format does", () => {
  for (const [name, format] of [
    ["a.svg", "svg"],
    ["a.speedscope.json", "speedscope"],
    ["a.folded.txt.gz", "folded"],
    ["a.pb.gz", "pprof"],
    ["a.json", "gecko"],
    ["not-svg", "gecko"],
  ]) {
    output("convert", trace, "-o", name);
    const inferred = read(name);
    output("convert", trace, "--format", format, "-o", name);
    assert.deepEqual(inferred, read(name), name);
  }
  output("convert", trace, "--format", "folded", "-o", "a.svg");
  assert.match(String(read("a.svg")), /^main;/);
});

test("file names need not be UTF-8", () => {
  const { status, stdout, stderr } = shell(
    `name=$'caf\\xe9' && cp ${trace} $name.trace && ` +
      "artflame convert $name.trace --format speedscope -o $name.json && cat $name.json",
  );
  assert.equal(status, 0, stderr);
  assert.equal(JSON.parse(stdout).name, "caf?.trace");
});

test("an option that finds nothing in the trace is a warning", () => {
  const warnings = (...options) => {
    const { status, stderr } = run(["top", trace, ...options]);
    assert.equal(status, 0);
    return stderr;
  };
  assert.match(warnings("--transform", "drop:Store.parse"), /^warning: .*'Store\.parse'/);
  assert.match(warnings("--app", "com.example,com.exmaple"), /^warning: .*'com\.exmaple'.*\n$/);
  assert.match(warnings("--from", "200s"), /^warning: .* lasts 200\.0 ms/);
  const fitting = ["--transform", "drop:com.example.app.Store.parse", "--app", "com.example"];
  assert.equal(warnings(...fitting, "--from", "199ms"), "");
});

test("output that cannot be written is a failure", () => {
  for (const command of [...READERS.map((name) => `${name} ${trace}`), "example", "version"]) {
    const { status, stderr } = shell(`artflame ${command} > /dev/full`);
    assert.equal(status, 1, command);
    assert.match(stderr, /^artflame: Writing failed: No space/m);
  }
  assert.equal(run(["convert", trace, "-o", "nowhere/out.json"]).status, 1);
});

test("the example is labelled as synthetic, and shows mistakes on the main thread", () => {
  output("example", "-o", "example.trace.gz");
  assert.deepEqual(gunzipSync(read("example.trace.gz")), run(["example"]).bytes);
  assert.equal(json("info", "example.trace.gz").properties.synthetic, "true");
  const { methods } = json("top", "example.trace.gz", "--limit", "0");
  const totalMs = (ending) => methods.find(({ name }) => name.endsWith(ending)).total_ns / 1e6;
  for (const ending of [".transact", "Object.wait", ".commit", "Gson.fromJson", ".decodeStream"])
    assert.ok(totalMs(ending) > 16, ending);
});
