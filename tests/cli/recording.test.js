// The manual's recipe for recording a trace, as far as it runs without a device.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { file, succeed } from "../support/cli.js";

test("the recipe waits until a streamed trace has its summary", () => {
  const manual = readFileSync(new URL("../../docs/recording.md", import.meta.url), "utf8");
  const [, wait] = /^adb shell '(for [^']*)'$/m.exec(manual);
  file("device.trace", Buffer.concat([Buffer.from("SLOW"), Buffer.alloc(28)]));
  file("summary", "*version\n3\n*threads\n*methods\n*end\n");
  // The device finishes the file while the loop sleeps.
  const sleep = "sleep() { echo slept; cat summary >> device.trace; }";
  const script = `${sleep}; ${wait.replace("/data/local/tmp/app.trace", "device.trace")}`;
  assert.equal(succeed("sh", ["-c", script]), "slept\n");
});
