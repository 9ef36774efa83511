import assert from "node:assert/strict";
import { test } from "node:test";
import { file, json, run } from "../support/cli.js";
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
