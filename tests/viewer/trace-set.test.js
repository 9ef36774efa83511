import assert from "node:assert/strict";
import { test } from "node:test";
import { parseState } from "../../static/logic/state.js";
import { memberParams } from "../../static/logic/trace-set.js";

function linkTo(method, query = "") {
  const state = { ...parseState(query), transforms: [`focus:${method}`] };
  return Object.fromEntries(memberParams(state, { method }));
}

test("the link to a set's trace keeps a native method whose name has pointers", () => {
  const method = "art::Lookup(char const*, art::Thread**)";
  assert.deepEqual(linkTo(method), { transform: `focus:${method}`, method });
});

test("it searches for a name whose numbers were merged, and opens all threads for a pool", () => {
  for (const [merged, own] of [
    ["a.Feed$$ExternalSyntheticLambda*.run", "a.Feed$$ExternalSyntheticLambda3.run"],
    ["a.Feed.lambda$load$*", "a.Feed.lambda$load$0"],
    ["Open /data/app/*/base.apk", "Open /data/app/~~x==/a-y==/base.apk"],
    ["<unknown method ID *>", "<unknown method ID 0x10>"],
  ]) {
    const { search, ...rest } = linkTo(merged, "thread=pool-*");
    assert.match(own, new RegExp(search));
    assert.deepEqual(rest, { thread: "all" });
  }
});
