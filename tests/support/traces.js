// Writes synthetic method traces in the regular layout, for tests that treat the program as a
// black box.
//
//   writeTrace({ threads: [{ name: 'main', steps: [call('app.Main.run', 100, call('a.B.c', 50))] }] })
//
// A step is a call, a number of microseconds on the CPU, or wait(microseconds) off it.

const ENTER = 0;
const EXIT = 1;
const HEADER_BYTES = 32;
export const PROCESS_ID = 4242;

// `method` is 'class.name', 'class.name(I)V' or { className, name, signature, file }.
export const call = (method, ...steps) => ({ method, steps: steps.flat() });
export const wait = (us) => ({ waitUs: us });
// Single records, for calls that either end of the recording cuts.
export const enter = (method) => ({ method, action: ENTER });
export const exit = (method) => ({ method, action: EXIT });
export const repeat = (count, ...steps) => Array.from({ length: count }, () => steps.flat()).flat();

function methodText(method) {
  if (typeof method !== "string") {
    return `${method.className}\t${method.name}\t${method.signature ?? "()V"}\t${method.file ?? "Source.java"}`;
  }
  const [, className, name, signature] = /^([^(]*)\.([^.(]*)(\(.*)?$/s.exec(method);
  return methodText({ className, name, signature });
}

// The records of an instrumented thread. `methodIds` gains the methods that it lacks.
function instrumentedRecords(steps, methodIds) {
  const records = [];
  let wallUs = 0;
  let cpuUs = 0;
  for (const pending = [...steps].reverse(); pending.length;) {
    const step = pending.pop();
    if (typeof step === "number") {
      wallUs += step;
      cpuUs += step;
    } else if ("waitUs" in step) {
      wallUs += step.waitUs;
    } else {
      const text = methodText(step.method);
      if (!methodIds.has(text)) methodIds.set(text, 4 * (methodIds.size + 1));
      records.push({ id: methodIds.get(text), action: step.action ?? ENTER, wallUs, cpuUs });
      if (!step.steps) continue;
      pending.push(exit(step.method));
      for (let i = step.steps.length; i--;) pending.push(step.steps[i]);
    }
  }
  return records;
}

// What ART's sampler would see of the same run: at each tick, exits and then enters.
function sampledRecords(records, intervalUs) {
  const sampled = [];
  const stack = [];
  let seen = [];
  for (let next = 0, wallUs = 0; next < records.length; wallUs += intervalUs) {
    for (; next < records.length && records[next].wallUs <= wallUs; next++) {
      if (records[next].action === ENTER) stack.push(records[next].id);
      else stack.pop();
    }
    if (!next) continue;
    const before = records[next - 1];
    const after = records[next] ?? before;
    const cpuUs = Math.min(after.cpuUs, before.cpuUs + wallUs - before.wallUs);
    let kept = 0;
    while (kept < seen.length && seen[kept] === stack[kept]) kept++;
    for (const id of seen.slice(kept).reverse()) sampled.push({ id, action: EXIT, wallUs, cpuUs });
    for (const id of stack.slice(kept)) sampled.push({ id, action: ENTER, wallUs, cpuUs });
    seen = [...stack];
  }
  return sampled;
}

const recordBytes = (clock) => (clock === "dual" ? 14 : 10);

function encodeRecords(threadId, records, clock) {
  const bytes = Buffer.alloc(records.length * recordBytes(clock));
  let at = 0;
  for (const { id, action, wallUs, cpuUs } of records) {
    at = bytes.writeUInt16LE(threadId, at);
    at = bytes.writeUInt32LE(id + action, at);
    if (clock !== "wall") at = bytes.writeUInt32LE(cpuUs, at);
    if (clock !== "cpu") at = bytes.writeUInt32LE(wallUs, at);
  }
  return bytes;
}

function encodeHeaders({ clock, properties, threads, methodIds }) {
  const lines = [
    ...["*version", "3"],
    ...Object.entries(properties).map(([key, value]) => `${key}=${value}`),
    "*threads",
    ...threads.map(({ id, name }) => `${id}\t${name}`),
    "*methods",
    ...[...methodIds].map(([text, id]) => `0x${id.toString(16)}\t${text}`),
    "*end\n",
  ];
  const binary = Buffer.alloc(HEADER_BYTES);
  binary.write("SLOW");
  binary.writeUInt16LE(3, 4);
  binary.writeUInt16LE(HEADER_BYTES, 6);
  binary.writeUInt16LE(recordBytes(clock), 16);
  return Buffer.concat([Buffer.from(lines.join("\n")), binary]);
}

function standardProperties(clock, elapsedUs, recordCount) {
  return {
    "data-file-overflow": false,
    clock: clock === "cpu" ? "thread-cpu" : clock,
    "elapsed-time-usec": elapsedUs,
    "num-method-calls": recordCount,
    vm: "art",
    pid: PROCESS_ID,
    synthetic: true,
  };
}

// threads: [{ name, steps, id }], with ids counting up from PROCESS_ID by default.
// clock: 'dual', 'wall' or 'cpu'. sampleEveryUs: makes it a sampled trace.
// properties: added to the summary, or replacing its own; also a way to make the bytes unique.
export function writeTrace({ threads, clock = "dual", sampleEveryUs = 0, properties = {} }) {
  const methodIds = new Map();
  const runs = threads.map(({ name, steps, id }, index) => {
    const all = instrumentedRecords(steps.flat(), methodIds);
    const records = sampleEveryUs ? sampledRecords(all, sampleEveryUs) : all;
    return { id: id ?? PROCESS_ID + index, name, records };
  });
  const elapsedUs = Math.max(0, ...runs.map(({ records }) => records.at(-1)?.wallUs ?? 0));
  const recordCount = runs.reduce((sum, { records }) => sum + records.length, 0);
  const summary = { ...standardProperties(clock, elapsedUs, recordCount), ...properties };
  return Buffer.concat([
    encodeHeaders({ clock, properties: summary, threads: runs, methodIds }),
    ...runs.map(({ id, records }) => encodeRecords(id, records, clock)),
  ]);
}

// A launch of 200 ms with round numbers. On main, Store.parse is the hottest method that is not
// idle (60 ms), then Object.wait (30 ms); on worker it is Sync.hash (80 ms).
export function smallTrace(options = {}) {
  const create = call(
    "com.example.app.MainActivity.onCreate(Landroid/os/Bundle;)V",
    5000,
    repeat(3, call("com.example.app.Store.load", 2000, call("com.example.app.Store.parse", 20000))),
    call("java.lang.Object.wait(JI)V", wait(30000)),
    call("androidx.appcompat.app.AppCompatActivity.setContentView(I)V", 10000),
    call("kotlin.text.StringsKt.trim", 4000),
  );
  const main = call(
    "android.app.ActivityThread.main([Ljava/lang/String;)V",
    2000,
    call("android.app.Activity.performCreate(Landroid/os/Bundle;)V", 3000, create),
    call("android.os.MessageQueue.nativePollOnce(JI)V", wait(80000)),
  );
  const worker = call(
    "java.lang.Thread.run",
    2000,
    call("okhttp3.RealCall.execute", 3000, wait(15000)),
    call("com.example.app.Sync.hash", 80000),
  );
  const threads = [
    { name: "main", steps: [main] },
    { name: "worker", steps: [wait(10000), worker] },
  ];
  return writeTrace({ threads, ...options });
}

// Names that would break out of HTML, SVG, JSON, CSV, Markdown, a folded line or a terminal.
export const ODD_NAMES = [
  "<img src=x onerror=alert(1)>",
  "</script><!--",
  "\"quoted\" & 'single' \\ ]]>",
  "semi;colon, comma",
  "`tick` | pipe *star* [link]",
  "bell\u0007 escape\u001b[31m delete\u007f csi\u009b2J",
  "名前 😀 é",
];
export const ODD_THREAD_NAME = '<b>odd</b>; "thread"';

// Each of ODD_NAMES is a method of com.example.Odd that takes 10 ms on main.
export function oddNamesTrace(options = {}) {
  const calls = ODD_NAMES.map((name) => call({ className: "com.example.Odd", name }, 10000));
  const threads = [
    { name: "main", steps: [call("com.example.Odd.run", 10, calls)] },
    { name: ODD_THREAD_NAME, steps: [call({ className: "=SUM(A1)", name: "formula" }, 500)] },
  ];
  return writeTrace({ threads, ...options });
}

// com.example.Deep.recurse calls itself to `depth`, with 1 µs of work before and after each call.
export function deepTrace(depth = 100000, options = {}) {
  const method = "com.example.Deep.recurse";
  const steps = [repeat(depth, enter(method), 1), repeat(depth, exit(method), 1)];
  return writeTrace({ threads: [{ name: "main", steps }], ...options });
}

export function noRecordsTrace(options = {}) {
  return writeTrace({ threads: [{ name: "main", steps: [] }], ...options });
}

// An instrumented trace of about `bytes`, on four threads. Each seed gives other bytes.
export function largeTrace(bytes, seed = 1) {
  const methodIds = new Map();
  const leaf = (n) => call(`com.example.large.Work${n % 50}.step${n % 7}`, 1 + ((n * seed) % 9));
  const task = (n) =>
    call(
      `com.example.large.Task${n}.run`,
      2,
      [0, 1, 2].map((k) => leaf(n + k)),
    );
  const tasks = Array.from({ length: 100 }, (_, n) => task(n));
  const round = instrumentedRecords([call("com.example.large.Loop.round", tasks)], methodIds);
  const roundUs = round.at(-1).wallUs + 1;
  const threads = ["main", "worker-1", "worker-2", "worker-3"].map((name, index) => ({
    id: PROCESS_ID + index,
    name,
  }));
  const template = Buffer.concat(threads.map(({ id }) => encodeRecords(id, round, "dual")));
  const rounds = Math.ceil(bytes / template.length);
  const summary = standardProperties(
    "dual",
    rounds * roundUs,
    rounds * threads.length * round.length,
  );
  const properties = { ...summary, seed };
  const headers = encodeHeaders({ clock: "dual", properties, threads, methodIds });
  const trace = Buffer.alloc(headers.length + rounds * template.length);
  headers.copy(trace);
  trace.fill(template, headers.length);
  const view = new DataView(trace.buffer, trace.byteOffset + headers.length);
  for (let at = 0; at < rounds * template.length; at += recordBytes("dual")) {
    const timeUs = view.getUint32(at + 6, true) + Math.floor(at / template.length) * roundUs;
    view.setUint32(at + 6, timeUs, true);
    view.setUint32(at + 10, timeUs, true);
  }
  return trace;
}
