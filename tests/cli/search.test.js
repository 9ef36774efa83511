// A page of the format html searches without the program. This holds its rules to the program's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { nameMatcher } from "../../static/logic/name-search.js";
import { methodId, readableSignature, splitName } from "../../static/logic/names.js";
import { file, json, run } from "../support/cli.js";
import { sample, writeSimpleperf } from "../support/simpleperf.js";
import { ODD_NAMES, call, writeTrace } from "../support/traces.js";

const JAVA_METHODS = [
  "com.example.Store.load(I)V",
  "com.example.Store.load(Ljava/lang/String;[I)Z",
  "com.example.Store.loadAll()V",
  "com.example.Store.<init>()V",
  "com.example.Store$Cache.get()V",
  "com.example.Store$$ExternalSyntheticLambda0.run()V",
  "com.example.Feed.lambda$load$1()V",
  ...ODD_NAMES.map((name) => ({ className: "com.example.Odd", name })),
];
const SYMBOLS = [
  "memcpy",
  "void std::vector<int>::push_back(int) const",
  "art::(anonymous namespace)::Walker::Visit(char*)",
  "operator new[](unsigned long)",
  "[DEDUPED] com.example.Cart.add",
  "com.example.Cart.total [DEDUPED]",
  null,
];
const TRACES = {
  methods: writeTrace({ threads: [{ name: "main", steps: JAVA_METHODS.map((name) => call(name, 10)) }] }),
  samples: writeSimpleperf(SYMBOLS.map((name, i) => sample(100 * (i + 1), ["main", name], 100))),
};
const PATTERNS = [
  ...["load", " STORE.load ", "load$", "load$|get$", "(load$)", "^com\\.example\\.cart", "total$", "add$"],
  ...["Store$", "Store$Cache", "Store\\$Cache", "lambda$load", "\\d$", "\\\\Q", "[gl][eo]", "[[]l", "l.*d", "É"],
  ...[" ", "new\\ ", "void\\ ", "[DEDUPED]", "*star*", "new[]", "(I)V", "::", "vector::", "y[libc.so]"],
  ...["nothing", "(unclosed", "*", "load\\"],
];

/** Each way in which the pages show a method. */
function shownForms(method) {
  const { prefix, short, shortest } = splitName(method.name);
  const signature = readableSignature(method.signature);
  const forms = [method.name, methodId(method), prefix + short, shortest];
  // No Java name holds a bracket, and a native function's library is shown apart from its name.
  return short.includes("(") || !signature.startsWith("(") ? forms : [...forms, short + method.signature, short + signature];
}

function programFinds(trace, search) {
  const { status, stdout, stderr } = run(["top", trace, `--search=${search}`, "--limit", "0", "--json"]);
  if (status === 0) return JSON.parse(stdout).methods.map(methodId).sort();
  assert.match(stderr, /not a valid regular expression/);
  return "refused";
}

function pageFinds(methods, search) {
  try {
    return methods.filter(nameMatcher(search, methods)).map(methodId).sort();
  } catch (error) {
    assert.ok(error instanceof SyntaxError);
    return "refused";
  }
}

for (const [name, bytes] of Object.entries(TRACES)) {
  test(`a page and the program find the same among ${name}`, () => {
    const trace = file(`${name}.trace`, bytes);
    const { methods } = json("top", trace, "--limit", "0");
    const forms = methods.flatMap((method) => shownForms(method).map((search) => [search, methodId(method)]));
    const searches = [...new Set([...forms.map(([search]) => search), ...PATTERNS])];
    const found = new Map(searches.map((search) => [search, programFinds(trace, search)]));
    assert.deepEqual(new Map(searches.map((search) => [search, pageFinds(methods, search)])), found);
    for (const [search, id] of forms) assert.ok(found.get(search).includes(id), `${search} finds ${id}`);
  });
}

test("a page refuses what only PCRE2 knows, rather than find something else", () => {
  const trace = file("methods.trace", TRACES.methods);
  const { methods } = json("top", trace, "--limit", "0");
  for (const search of ["\\Q.load\\E", "\\Acom", "load\\z", "\\p{L}", "[[:digit:]]", "[]x]", "(?i)load", "o++"]) {
    assert.ok(Array.isArray(programFinds(trace, search)), search);
    assert.equal(pageFinds(methods, search), "refused", search);
  }
});
