import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { directory, file, json, read, run } from "../support/cli.js";
import { smallSimpleperf } from "../support/simpleperf.js";
import { smallTrace } from "../support/traces.js";
import { zip } from "../support/zip.js";

test("a zip that holds one trace is read as that trace, from a file or a pipe", () => {
  for (const trace of [smallTrace(), smallSimpleperf()]) {
    const bytes = zip({ "out/": "", "out/log.txt": "text", "out/a.trace": trace });
    const expected = json("top", file("a.trace", trace));
    assert.deepEqual(json("top", file("a.zip", bytes)), expected);
    assert.deepEqual(JSON.parse(run(["top", "-", "--json"], { input: bytes }).stdout), expected);
  }
});

test("any other zip is refused with what it holds", () => {
  for (const [bytes, message] of [
    [zip({ "a.trace": smallTrace(), "b.trace": smallTrace() }), /'a\.trace' and 'b\.trace'/],
    [zip({ "log.txt": "text" }), /no method trace .* 1 entry/],
    [zip({ "log.txt": "text", "new.trace": "SLOW\x09\0" }), /version 9/],
    [zip({ "a.trace": smallTrace() }).subarray(0, 200), /damaged or cut off/],
  ]) {
    const { status, stderr } = run(["info", file("a.zip", bytes)]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("a folder is searched by the same rules as a zip", () => {
  mkdirSync(join(directory, "out/deep"), { recursive: true });
  symlinkSync("..", join(directory, "out/deep/loop"));
  const refusal = (...args) => run(args).stderr;
  file("out/log.txt", "text");
  assert.match(refusal("info", "out"), /folder holds no method trace .* 1 entry/);
  file("out/new.trace", "SLOW\x09\0");
  assert.match(refusal("info", "out/"), /: new\.trace: .*version 9/);
  const trace = file("out/deep/a.trace", smallTrace());
  assert.deepEqual(json("top", "out"), json("top", trace));
  assert.match(refusal("convert", "out", "-o", trace), /would destroy the trace/);
  assert.deepEqual(read(trace), smallTrace());
  symlinkSync("deep/a.trace", join(directory, "out/b.trace"));
  assert.match(refusal("info", "out"), /'b\.trace' and 'deep\/a\.trace'\. Name one/);
});

// The end record lists only one entry, as when its count has wrapped.
test("a zip's directory past a limit is refused before it is loaded", () => {
  const withEntries = (count, name) => {
    const whole = zip({ [name]: "" });
    const [start, end] = [whole.indexOf("PK\x01\x02"), whole.lastIndexOf("PK\x05\x06")];
    const entries = Buffer.alloc(count * (end - start), whole.subarray(start, end));
    return Buffer.concat([whole.subarray(0, start), entries, whole.subarray(end)]);
  };
  const refusal = (bytes) => run(["info", file("many.zip", bytes)]).stderr;
  assert.match(refusal(withEntries(200001, "a")), /more than 200,000 entries/);
  assert.match(refusal(withEntries(1100, "a".repeat(65000))), /of their names/);
  assert.doesNotMatch(refusal(withEntries(200000, "a")), /limit/);

  const zip64 = Buffer.alloc(4 + 56 + 20 + 22);
  for (const [at, magic] of Object.entries({ 0: "\x03\x04", 4: "\x06\x06", 60: "\x06\x07" }))
    zip64.write(`PK${magic}`, Number(at));
  zip64.writeUInt32LE(1e9, 4 + 32); // The number of entries.
  zip64.writeUInt32LE(4, 60 + 8); // Where the end record is.
  zip64.write("PK\x05\x06", 80);
  assert.match(refusal(zip64), /more than 200,000 entries/);
});
