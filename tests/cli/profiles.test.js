// `artflame profile show`, `rules` and `merge`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { file, json, output, read, run, succeed } from "../support/cli.js";
import { APP_MAPPING, H, P, S, about, sampleApp, writeProfile } from "../support/profiles.js";
import { zip } from "../support/zip.js";

const app = sampleApp();
const APK = file("app.apk", app.apk);
const AAB = file("app.aab", app.aab);
const RULES = [
  "HSLa/a;->a(I)V",
  "PLa/a;->b([La/a;J)La/a;",
  "La/a;",
  "HSPLcom/example/Main;->onCreate()V",
  "HLcom/example/ui/Café;->brew([[I)Z",
  "Lcom/example/Main;",
];

const rules = (...args) =>
  output("profile", "rules", ...args)
    .split("\n")
    .slice(0, -1);
const contents = (...args) => JSON.parse(output("profile", "show", "--contents", ...args));
const made = (...args) => file("made.prof", writeProfile(...args));

function assertRefused(args, message, status = 1) {
  const result = run(["profile", ...args]);
  assert.deepEqual([result.status, result.stdout], [status, ""], result.stderr);
  assert.match(result.stderr, message);
}

test("each version and container gives the same rules, by checksum and not by key", () => {
  for (const version of ["009", "010", "012", "015", "016"])
    assert.deepEqual(rules(made(version, app.entries), "--apk", APK), RULES, version);
  assert.deepEqual(rules(APK), RULES);
  assert.deepEqual(rules(AAB), RULES);
  const splits = ["--apk", file("a.dex", app.first), "--apk", file("b.dex", app.second)];
  assert.deepEqual(rules(file("app.dm", zip({ "primary.prof": app.profile })), ...splits), RULES);
  assert.deepEqual(rules(file("p.gz", gzipSync(app.profile)), "--apk", AAB), RULES);
});

test("the first versions list only hot methods, and 001 counts classes by their definitions", () => {
  const entry = { ...about("base.apk:classes2.dex", app.second), methods: { 0: H, 1: H } };
  const expected = ["HLa/a;->a(I)V", "HLa/a;->b([La/a;J)La/a;", "La/a;"];
  assert.deepEqual(rules(made("001", [{ ...entry, classes: [0] }]), "--apk", APK), expected);
  assert.deepEqual(rules(made("005", [{ ...entry, classes: [2] }]), "--apk", APK), expected);
  assert.equal(json("profile", "show", "made.prof").dex[0].annotation, null);
});

test("names agree with dexdump", () => {
  const dump = succeed("dexdump", [APK]);
  const pattern = /\(in (\S+)\)\s+name\s+: '(.*)'\s+type\s+: '(.*)'/g;
  const dumped = [...dump.matchAll(pattern)].map(
    ([, owner, name, type]) => `H${owner}->${name}${type}`,
  );
  const entries = [app.first, app.second].map((dex, i) => ({
    ...about(`${i}`, dex),
    classes: [],
    methods: { ...Array(dex.readUInt32LE(0x58)).fill(H) },
  }));
  assert.equal(dumped.length, 6);
  assert.deepEqual(rules(made("010", entries), "--apk", APK).sort(), dumped.sort());
});

test("surrogates in names are joined, or replaced if they stand alone", () => {
  const dex = Buffer.from(app.first);
  dex.write("eda0bdedb880", dex.indexOf("onCreate"), "hex");
  dex.write("eda0bd", dex.indexOf("rarely"), "hex");
  const profile = made("010", [{ ...about("k", dex), methods: { 1: H, 2: H }, classes: [] }]);
  assert.deepEqual(rules(profile, "--apk", file("odd.dex", dex)), [
    "HLcom/example/Main;->😀te()V",
    "HLcom/example/Main;->\ufffdely()V",
  ]);
});

test("the later files of a DEX container have the checksums after its own", () => {
  const container = Buffer.concat([app.second, app.second.subarray(0, 0x78)]);
  container.writeUInt32LE(0x78, 0x24);
  container.writeUInt32LE(0x78, app.second.length + 0x20);
  const entry = { ...app.entries[0], checksum: about("k", container).checksum + 1 };
  assert.deepEqual(
    rules(made("010", [entry]), "--apk", file("041.apk", zip({ "classes.dex": container }))),
    RULES.slice(0, 3),
  );
});

test("a mapping restores names only when it is asked for", () => {
  const cart = "Lcom/example/shop/Cart;";
  const restored = [
    `HS${cart}->add(I)V`,
    `P${cart}->replace([${cart}J)${cart}`,
    cart,
    ...RULES.slice(3),
  ];
  assert.deepEqual(rules(APK, "--mapping", file("mapping.txt", APP_MAPPING)), restored);
  assert.deepEqual(rules(AAB, "--mapping", AAB), restored);
  assertRefused(["rules", AAB, "--mapping", APK], /app.apk: This zip holds no mapping/);
  assertRefused(
    ["rules", APK, "--mapping", file("odd.txt", "Odd\n")],
    /odd.txt: This is not an R8/,
  );
  assertRefused(["show", APK, "--mapping", AAB], /--mapping needs --contents/, 2);
  const text = file("class.txt", "La/a;\n");
  assertRefused(["show", text, "--contents", "--mapping", AAB], /needs --apk/, 2);
  const twice = file("twice.txt", "x.Y -> a.a:\n    void add(int) -> a\n    void drop(int) -> a\n");
  assert.deepEqual(rules(APK, "--mapping", twice).slice(0, 2), [
    "HSLx/Y;->add(I)V",
    "HSLx/Y;->drop(I)V",
  ]);
});

test("show counts each entry, with boot flags, annotations and inline caches", () => {
  const entry = { ...app.entries[1], key: "base.apk:com.one", methods: { 1: H | S | 16, 2: 1024 } };
  const { version, dex } = json(
    "profile",
    "show",
    made("016", [{ ...entry, notPreloaded: [1, 2] }]),
  );
  const { boot_flags, inline_cache_kinds, ...counts } = dex[0];
  assert.equal(version, "016");
  assert.deepEqual(counts, {
    ...{ key: "base.apk:com.one", annotation: "com.one", method_ids: 4, type_ids: entry.typeIds },
    checksum: `0x${entry.checksum.toString(16).padStart(8, "0")}`,
    ...{ methods: 2, hot: 1, startup: 1, post_startup: 0 },
    ...{ classes: 1, classes_not_preloaded: 2, inline_caches: 2 },
  });
  assert.deepEqual(
    Object.keys(boot_flags).filter((name) => boot_flags[name]),
    ["64bit", "bin0"],
  );
  assert.deepEqual([inline_cache_kinds.polymorphic, inline_cache_kinds.megamorphic], [1, 1]);
  assert.deepEqual(rules("made.prof", "--apk", APK), [
    "HSLcom/example/Main;->onCreate()V",
    RULES[5],
  ]);
  assert.match(
    output("profile", "show", AAB),
    /in an AAB, version 010 .* 2 DEX files and a mapping\n[^]* 4 +3 +2 +2 +2 +2 {2}in all/,
  );
});

test("an empty file and an app without a profile are empty profiles", () => {
  const { dex, warnings } = json("profile", "show", file("empty.prof", ""));
  assert.deepEqual([dex, warnings[0].code], [[], "empty_profile"]);
  const { status, stdout, stderr } = run(["profile", "rules", file("bare.apk", zip(app.code))]);
  assert.deepEqual([status, stdout], [0, ""]);
  assert.match(stderr, /holds no compilation profile/);
  const merge = run(["profile", "merge", APK, "empty.prof", "-o", "out.prof"]);
  assert.equal(merge.stderr, "warning: empty.prof: The profile is empty.\n");
});

test("a profile of another build is refused with both checksums", () => {
  const [entry] = app.entries;
  const own = entry.checksum.toString(16).padStart(8, "0");
  const other = made("010", [{ ...entry, checksum: 0xabcd }]);
  assertRefused(["rules", other, "--apk", APK], new RegExp(`another build.*0x0000abcd.*0x${own}`));
  assertRefused(
    ["rules", made("010", [{ ...entry, methodIds: 3 }]), "--apk", APK],
    /\(3 methods\).*\(2 methods\)/,
  );
  assertRefused(["rules", "made.prof"], /indexes, not names.*--apk/);
});

test("damage is refused with its offset", () => {
  const refuse = (bytes, message) => assertRefused(["show", file("bad.prof", bytes)], message);
  const changed = (bytes, offset, value) => {
    const copy = Buffer.from(bytes);
    copy.writeUInt32LE(value, offset);
    return copy;
  };
  const sections = writeProfile("015", app.entries);
  const bomb = deflateSync(Buffer.alloc(20e6));
  const withBomb = changed(Buffer.concat([app.profile.subarray(0, 17), bomb]), 13, bomb.length);
  refuse(app.profile.subarray(0, 30), /offset 17 of the file: the zlib stream is cut off/);
  refuse(changed(app.profile, app.profile.length - 4, 0), /offset 17 .* breaks off/);
  refuse(withBomb, /offset 17 .* holds more than the \d+ bytes that it declares/);
  refuse(changed(withBomb, 9, 20e6), /offset 9, .* 20,000,000 bytes .* 15,000,000/);
  refuse(changed(sections, 32, 9999), /offset 28 of the file: section 1 ends at offset/);
  refuse(changed(sections, 12, 2), /offset 12 .* first section/);
  refuse(
    writeProfile("015", [{ ...app.entries[0], classes: [900] }]),
    /offset 4 of the section inflated from offset \d+: type index 900/,
  );
  refuse(
    writeProfile("010", [{ ...app.entries[0], methods: { 7: H } }]),
    /offset 27 of its inflated body: method index 7 is not below 2/,
  );
  refuse(
    writeProfile("015", [{ ...app.entries[0], methods: { 0: 16 } }]),
    /flags 0x10 of a boot profile/,
  );
  refuse("pro\x00011\0", /version 011/);
  refuse("prm\x00002\0", /\.profm/);
  refuse("SLOW\0\0\0\0", /not a compilation profile/);
  refuse(zip({ "a.txt": "" }), /no \.dm, APK or AAB/);

  for (const [offset, message] of [
    [0x5c, /classes.dex is damaged at offset 88: a table ends outside/],
    [app.second.readUInt32LE(0x5c) + 4, /classes.dex is damaged at offset \d+: an index is past/],
  ]) {
    const dex = changed(app.second, offset, 1e9);
    const profile = writeProfile("010", [{ ...app.entries[0], ...about("classes.dex", dex) }]);
    assertRefused(
      [
        "rules",
        file("bad.apk", zip({ "classes.dex": dex, "assets/dexopt/baseline.prof": profile })),
      ],
      message,
    );
  }
});

test("text rules with an app give what they match, in an AAB by the original names", () => {
  const text = file(
    "rules.txt",
    "HLcom/example/*;->**(**)V\nSLcom/**->onC?eate()V\nPL**/Cart;->add(*)*\nLcom/example/M*;\n",
  );
  const inMain = [
    "HSLcom/example/Main;->onCreate()V",
    "HLcom/example/Main;->rarely()V",
    "Lcom/example/Main;",
  ];
  assert.deepEqual(rules(text, "--apk", APK), inMain);
  assert.deepEqual(rules(text, "--apk", AAB), [...inMain, "PLa/a;->a(I)V"]);
  const unmatched = run(["profile", "rules", file("cart.txt", "L**/Cart;\n"), "--apk", APK]);
  assert.deepEqual([unmatched.status, unmatched.stdout], [0, ""]);
  assert.match(unmatched.stderr, /No rule matches .* needs its mapping/);
});

const merged = (...profiles) => {
  const names = profiles.map((bytes, i) => file(`${i}.prof`, bytes));
  output("profile", "merge", ...names, "-o", "out.prof");
  return "out.prof";
};

test("a merge unites flags, classes and inline caches, and keeps the version", () => {
  const [other, entry] = app.entries;
  const a = {
    ...entry,
    methods: { 1: H, 2: S },
    classes: [1],
    caches: { 1: { 1: [0, 1, 2], 2: [0, 1, 2], 3: "megamorphic", 4: [1] } },
  };
  const b = {
    ...entry,
    methods: { 1: H | P, 3: H },
    classes: [2],
    caches: { 1: { 1: [2, 3], 2: [3, 4], 3: "missing_types", 4: "megamorphic" } },
  };
  const both = {
    ...entry,
    methods: { 1: H | P, 2: S, 3: H },
    classes: [1, 2],
    caches: { 1: { 1: [0, 1, 2, 3], 2: "megamorphic", 3: "missing_types", 4: "megamorphic" } },
  };
  for (const version of ["010", "012", "015", "016"]) {
    const result = merged(writeProfile(version, [a]), "", writeProfile(version, [other, b]));
    assert.deepEqual(contents(result), contents(made(version, [both, other])), version);
    assert.equal(read(result).toString("latin1", 4, 7), version);
  }
});

test("a merge numbers entries and extra descriptors anew", () => {
  const [other, entry] = app.entries;
  const receivers = (name) =>
    contents(name, "--apk", APK)
      .methods.flatMap((method) => method.inline_caches ?? [])
      .flatMap((cache) => cache.receivers.map((each) => each.name));
  const calling = { ...entry, caches: { 1: { 4: [2] } }, receiversIn: 1 };
  assert.deepEqual(
    receivers(merged(writeProfile("010", [other]), writeProfile("010", [calling, other]))),
    ["La/a;"],
  );

  const extra = (...numbers) => numbers.map((number) => entry.typeIds + number);
  const result = merged(
    writeProfile("015", [{ ...entry, classes: extra(0, 1), caches: {} }], ["Lx/A;", "[Lx/B;"]),
    writeProfile(
      "015",
      [{ ...entry, classes: extra(0, 1), caches: { 1: { 4: extra(0, 1) } } }],
      ["Lx/C;", "Lx/A;"],
    ),
  );
  assert.deepEqual(rules(result, "--apk", APK).slice(2), ["Lx/A;", "[Lx/B;", "Lx/C;"]);
  assert.deepEqual(receivers(result), ["Lx/A;", "Lx/C;"]);
});

test("a failed merge leaves its output untouched", () => {
  const [entry] = app.entries;
  const many = Array.from({ length: 255 }, (_, i) => ({ ...entry, key: `${i}` }));
  const old = writeProfile("009", [entry]);
  for (const [first, second, message] of [
    [
      app.profile,
      writeProfile("010", [{ ...entry, checksum: 0xabcd }]),
      /b.prof: .* different builds.* 0x0000abcd here and 0x/,
    ],
    [app.profile, writeProfile("010", [{ ...entry, methodIds: 9 }]), /9 method ids here and 2/],
    [app.profile, writeProfile("015", [entry]), /version 015 .* 010/],
    [app.profile, writeProfile("010", many), /more than 255 entries/],
    [app.profile, "La/B;\n", /Only binary profiles/],
    [old, old, /writes only 010/],
  ]) {
    assertRefused(
      ["merge", file("a.prof", first), file("b.prof", second), "-o", file("kept.prof", "kept")],
      message,
    );
    assert.equal(String(read("kept.prof")), "kept");
  }
  assertRefused(["merge", "a.prof"], /-o/, 2);
  assertRefused(["rules", APK, "-o", APK], /would destroy an input/, 2);
});
