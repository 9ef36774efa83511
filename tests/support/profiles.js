// A small app that smali assembles, and compilation profiles for it in every version.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { call, writeTrace } from "./traces.js";
import { crc32, zip } from "./zip.js";

export const [H, S, P] = [1, 2, 4];

/** `classes` maps descriptors to their methods, each with any access flags before its name. */
export function assemble(classes) {
  const folder = mkdtempSync(join(tmpdir(), "artflame-smali-"));
  try {
    Object.entries(classes).forEach(([name, methods], i) => {
      const bodies = methods.map((method) => {
        const code = method.startsWith("native ") ? "" : ".locals 1\nconst/4 v0, 0\nthrow v0\n";
        return `.method public ${method}\n${code}.end method\n`;
      });
      writeFileSync(
        join(folder, `${i}.smali`),
        `.class public ${name}\n.super Ljava/lang/Object;\n${bodies.join("")}`,
      );
    });
    execFileSync("smali", ["assemble", "--jobs", "1", "--output", join(folder, "out.dex"), folder]);
    return readFileSync(join(folder, "out.dex"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const APP_MAPPING = `com.example.shop.Cart -> a.a:
    void add(int) -> a
    com.example.shop.Cart replace(com.example.shop.Cart[],long) -> b
`;

/** The fields of an entry that say which DEX file it is about. */
export const about = (key, dex) => ({
  key,
  checksum: crc32(dex),
  typeIds: dex.readUInt32LE(0x40),
  methodIds: dex.readUInt32LE(0x58),
});

/**
 * Two DEX files. Their ids are sorted by name:
 *   first   methods 0 Main.hash (native), 1 Main.onCreate, 2 Main.rarely, 3 Café.brew; types 1 Main, 2 Café
 *   second  methods 0 a.a.a, 1 a.a.b; type 2 a.a
 * The keys are crossed, as builds do: the entry classes.dex is about the file classes2.dex.
 */
export function sampleApp() {
  const first = assemble({
    "Lcom/example/Main;": ["native hash()I", "onCreate()V", "rarely()V"],
    "Lcom/example/ui/Café;": ["brew([[I)Z"],
  });
  const second = assemble({ "La/a;": ["a(I)V", "b([La/a;J)La/a;"] });
  const entries = [
    { ...about("classes.dex", second), methods: { 0: H | S, 1: P }, classes: [2] },
    {
      ...about("classes2.dex", first),
      methods: { 1: H | S | P, 3: H },
      classes: [1],
      caches: { 1: { 4: [1, 2], 9: "megamorphic" } },
    },
  ];
  const profile = writeProfile("010", entries);
  const code = { "classes.dex": first, "classes2.dex": second };
  const apk = zip({ ...code, "assets/dexopt/baseline.prof": profile });
  const aab = zip({
    "base/dex/classes.dex": first,
    "feature/dex/classes.dex": second,
    "BUNDLE-METADATA/com.android.tools.build.profiles/baseline.prof": profile,
    "BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map": APP_MAPPING,
  });
  return { first, second, entries, profile, code, apk, aab };
}

/**
 * A run of that app. Its profile covers onCreate (10 ms) and a.a.a (20 ms) but not rarely (30 ms),
 * which runs after the first frame; hash (40 ms) is native.
 */
export function appTrace(options = {}) {
  const create = call(
    "com.example.Main.onCreate",
    10000,
    call("a.a.a(I)V", 20000),
    call("com.example.Main.hash()I", 40000),
  );
  const frame = call(
    "android.view.Choreographer.doFrame",
    call("android.view.ViewRootImpl.performTraversals", 15000),
  );
  const main = call(
    "android.app.ActivityThread.main",
    call("android.app.ActivityThread.performLaunchActivity", create),
    frame,
    1000,
    call("com.example.Main.rarely", 30000),
  );
  return writeTrace({ threads: [{ name: "main", steps: [main] }], ...options });
}

const u8 = (value) => Buffer.of(value);
const u16 = (value) => Buffer.from(Uint16Array.of(value).buffer);
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const bytes = (...parts) => Buffer.concat(parts.flat(9).map((part) => Buffer.from(part)));
const sized = (text) => [u16(Buffer.byteLength(text)), text];
const deltas = (list) => list.map((value, i) => u16(value - (list[i - 1] ?? 0)));

function bitmap({ methods, methodIds }, flags) {
  const planes = Array.from({ length: 15 }, (_, i) => 2 << i).filter((flag) => flags & flag);
  const map = Buffer.alloc(Math.ceil((planes.length * methodIds) / 8));
  planes.forEach((flag, plane) => {
    for (const [method, has] of Object.entries(methods)) {
      const bit = plane * methodIds + Number(method);
      if (has & flag) map[bit >> 3] |= 1 << (bit & 7);
    }
  });
  return map;
}

function hotMethods({ methods, caches = {}, receiversIn }, number, version) {
  const receivers = (types) => {
    if (typeof types === "string") return u8(types === "megamorphic" ? 7 : 6);
    if (version >= "015") return [u8(types.length), deltas(types)];
    return [
      u8(1),
      (version === "012" ? u16 : u8)(receiversIn ?? number),
      u8(types.length),
      types.map(u16),
    ];
  };
  const hot = Object.keys(methods)
    .map(Number)
    .filter((method) => methods[method] & H);
  const indexes = version === "005" ? hot.map(u16) : deltas(hot);
  return bytes(
    hot.map((method, i) => {
      const sites = Object.entries(caches[method] ?? {});
      return [
        indexes[i],
        u16(sites.length),
        sites.map(([pc, types]) => [u16(pc), receivers(types)]),
      ];
    }),
  );
}

function sectioned(version, entries, extra) {
  const classRecords = (name) =>
    entries.map((entry, i) =>
      entry[name] ? [u16(i), u16(entry[name].length), deltas(entry[name])] : [],
    );
  const methodRecords = entries.map((entry, i) => {
    const flags = Object.values(entry.methods).reduce((a, b) => a | b, 0);
    const record = bytes(u16(flags), bitmap(entry, flags), hotMethods(entry, i, version));
    return [u16(i), u32(record.length), record];
  });
  const sections = [
    [
      0,
      u16(entries.length),
      entries.map((e) => [u32(e.checksum), u32(e.typeIds), u32(e.methodIds), sized(e.key)]),
    ],
    [1, u16(extra.length), extra.map(sized)],
    [4, "reserved"],
    [2, classRecords("classes")],
    [5, classRecords("notPreloaded")],
    [3, methodRecords],
  ].map(([type, ...parts]) => {
    const content = bytes(parts);
    const isPacked = type > 0 && content.length > 0;
    return {
      type,
      stored: isPacked ? deflateSync(content) : content,
      size: isPacked ? content.length : 0,
    };
  });
  let end = 12 + 16 * sections.length;
  const table = sections.map(({ type, stored, size }) =>
    [type, (end += stored.length) - stored.length, stored.length, size].map(u32),
  );
  return [u32(sections.length), table, sections.map(({ stored }) => stored)];
}

/**
 * An entry has what about() gives, `methods` (flags by index), `classes`, and perhaps `caches`
 * (receivers by method and dex pc), `receiversIn` (another entry) and `notPreloaded`.
 */
export function writeProfile(version, entries, extra = []) {
  const magic = `pro\0${version}\0`;
  if (version >= "015") return bytes(magic, sectioned(version, entries, extra));
  if (version === "001") {
    const records = entries.map(({ key, checksum, methods, classes }) => {
      const indexes = Object.keys(methods);
      return [
        [key, indexes, classes].map(({ length }) => u16(length)),
        u32(checksum),
        key,
        [...indexes, ...classes].map(u16),
      ];
    });
    return bytes(magic, u16(entries.length), records);
  }
  const parts = entries.map((entry, i) => {
    const { key, checksum, classes, methodIds } = entry;
    const hot = hotMethods(entry, i, version);
    const sizes = [u16(key.length), u16(classes.length), u32(hot.length), u32(checksum)];
    if (version === "005")
      return [
        [sizes, key],
        [hot, classes.map(u16)],
      ];
    return [
      [sizes, u32(methodIds), key],
      [hot, deltas(classes), bitmap(entry, version === "012" ? 0xffff : 7)],
    ];
  });
  const body = bytes(
    version < "010" ? parts : [0, 1].map((half) => parts.map((part) => part[half])),
  );
  const count = (version === "012" ? u16 : u8)(entries.length);
  if (version === "005") return bytes(magic, count, body);
  const packed = deflateSync(body);
  return bytes(magic, count, u32(body.length), u32(packed.length), packed);
}
