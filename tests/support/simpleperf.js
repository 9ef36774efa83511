// Writes synthetic simpleperf recordings. Times are microseconds.
//
//   writeSimpleperf([sample(100, ["main", "app.Main.run"], 100), switchOff(150)])
//
// A stack is outermost first. A name with a dot is Java, any other is in libc.so, and null is a
// kernel frame without a symbol.
import { message } from "./protobuf.js";

export const MAIN_THREAD = 500;
const BOOT_NS = 7e12;
const FILES = ["/data/app/base.vdex", "/apex/lib64/libc.so", "[kernel.kallsyms]"];

export const sample = (us, stack, countUs, thread = MAIN_THREAD, type = 0) => ({
  sample: { us, stack, countUs, thread, type },
});
export const offCpuSample = (us, stack) => sample(us, stack, 0.001, MAIN_THREAD, 1);
export const switchOn = (us) => ({ 6: { 1: 1, 2: BOOT_NS + 1000 * us, 3: MAIN_THREAD } });
export const switchOff = (us) => ({ 6: { 1: 0, 2: BOOT_NS + 1000 * us, 3: MAIN_THREAD } });
export const losses = (lost) => ({ 2: { 1: 100, 2: lost } });

export function writeSimpleperf(
  records,
  { events = ["cpu-clock", "sched:sched_switch"], isMetaLast, javaFile = FILES[0] } = {},
) {
  const symbols = [[], []];
  function frame(name) {
    if (name === null) return { 2: 2, 3: -1 };
    const file = name.includes(".") ? 0 : 1;
    if (!symbols[file].includes(name)) symbols[file].push(name);
    return { 2: file, 3: symbols[file].indexOf(name) };
  }
  const encodeSample = ({ us, stack, countUs, thread, type }) => ({
    1: {
      1: BOOT_NS + 1000 * us,
      2: thread,
      3: stack.map(frame).reverse(),
      4: 1000 * countUs,
      5: type,
    },
  });
  const meta = { 5: { 1: events, 2: "com.example.app" } };
  const all = [
    ...(isMetaLast ? [] : [meta]),
    ...records.map((record) => (record.sample ? encodeSample(record.sample) : record)),
    ...[javaFile, ...FILES.slice(1)].map((path, id) => ({ 3: { 1: id, 2: path, 3: symbols[id] ?? [] } })),
    { 4: { 1: MAIN_THREAD + 1, 2: MAIN_THREAD, 3: "RenderThread" } },
    { 4: { 1: MAIN_THREAD, 2: MAIN_THREAD, 3: "com.example.app" } },
    ...(isMetaLast ? [meta] : []),
  ];
  const framed = all.map(message).flatMap((bytes) => {
    const length = Buffer.alloc(4);
    length.writeUInt32LE(bytes.length);
    return [length, bytes];
  });
  return Buffer.concat([Buffer.from("SIMPLEPERF\x01\0"), ...framed, Buffer.alloc(4)]);
}

/** Runs 200 µs in `load`, waits 1000 µs in the kernel, then runs 100 µs in `draw`. */
export function smallSimpleperf(options) {
  const load = ["main", "com.example.app.Main.run", "com.example.app.Main.load"];
  const draw = ["main", "com.example.app.Main.run", "android.view.View.draw"];
  const records = [
    ...[switchOn(0), sample(100, load, 100), sample(200, load, 100)],
    ...[offCpuSample(200, [...load, "read", null, null]), switchOff(210), switchOn(1200)],
    ...[sample(1300, draw, 100), sample(1300, ["__start_thread"], 50, MAIN_THREAD + 1)],
  ];
  return writeSimpleperf(records, options);
}
