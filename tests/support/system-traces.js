// Writes synthetic system traces, as Perfetto's packets or as atrace's text. Times are
// microseconds, and things may be added in any order, except that a section comes before those
// inside it. A trace's own times count from its first marker, switch or sample.
//
//   new SystemTrace().section(MAIN, "load", 100, 400).states(MAIN, { 0: "running" }).perfetto()
import { message, packed } from "./protobuf.js";

export const APP = "com.example.app";
export const MAIN = 500; // The app's process, and so its main thread.
export const RENDER = 510;
export const WORKER = 520;
export const SYSTEM = 100; // system_server.
export const BOOT_NS = 7e12;

const BINDER_THREAD = 110;
const STATE_BITS = { runnable: 0, sleeping: 1, io: 2, dead: 0x10 };
const STATE_LETTERS = { runnable: "R", sleeping: "S", io: "D", dead: "X" };
// The order of events that share a time.
const [ENDS, MIDDLE, BEGINS] = [0, 1, 2];

export const ns = (us) => BOOT_NS + Math.round(1000 * us);
export const packets = (list) => message({ 1: list });

const gaps = (events) => packed(events.map(({ us }, i) => ns(us) - (i ? ns(events[i - 1].us) : 0)));

export class SystemTrace {
  processes = new Map();
  threads = new Map();
  events = []; // The kernel's. Each has its Perfetto field and its text.
  extra = []; // Packets, which the text form lacks.
  lastId = 0;

  /** Starts with the app, its RenderThread and a worker, and system_server. */
  constructor() {
    this.process(SYSTEM, "system_server").thread(BINDER_THREAD, SYSTEM, "binder:100_1");
    this.process(MAIN, APP).thread(RENDER, MAIN, "RenderThread").thread(WORKER, MAIN, "worker");
  }

  process(pid, name) {
    this.processes.set(pid, name);
    return this.thread(pid, pid, name.slice(-15));
  }

  thread(tid, pid, name) {
    this.threads.set(tid, { pid, name });
    return this;
  }

  /** Any packet, as protobuf.js takes it. */
  packet(fields) {
    this.extra.push(fields);
    return this;
  }

  /** Any kernel event. Each thread has a CPU of its own. */
  event(tid, us, field, text, more = {}) {
    const order = more.phase === ENDS ? -this.events.length : this.events.length;
    const cpu = [...this.threads.keys()].indexOf(more.cpuOf ?? tid) + 1;
    this.events.push({ tid, us, field, text, cpu, order, phase: MIDDLE, ...more });
    return this;
  }

  marker(tid, us, text, phase = MIDDLE) {
    return this.event(tid, us, { 3: { 2: `${text}\n` } }, `tracing_mark_write: ${text}`, { phase });
  }

  /** Without `toUs` it is unfinished. */
  section(tid, name, fromUs, toUs) {
    const { pid } = this.threads.get(tid);
    this.marker(tid, fromUs, `B|${pid}|${name}`, BEGINS);
    return toUs === undefined ? this : this.marker(tid, toUs, `E|${pid}`, ENDS);
  }

  async(name, fromUs, toUs, pid = MAIN) {
    const tail = `${pid}|${name}|${++this.lastId}`;
    this.marker(pid, fromUs, `S|${tail}`);
    return toUs === undefined ? this : this.marker(pid, toUs, `F|${tail}`);
  }

  /** `changes` maps times to "running", "runnable", "sleeping", "io" or "dead". */
  states(tid, changes) {
    const { name } = this.threads.get(tid);
    const change = (us, [from, state, to, toName]) =>
      this.event(
        from,
        us,
        { 4: { 1: "previous", 2: from, 4: STATE_BITS[state], 5: toName, 6: to } },
        `sched_switch: prev_comm=previous prev_pid=${from} prev_prio=120 ` +
          `prev_state=${STATE_LETTERS[state]} ==> next_comm=${toName} next_pid=${to} next_prio=120`,
        { cpuOf: tid },
      );
    const sorted = Object.entries(changes).sort(([a], [b]) => a - b);
    change(Number(sorted[0][0]), [0, "runnable", 0, "swapper"]); // Compact switches need a start.
    sorted.forEach(([time, state], i) => {
      const [us, before] = [Number(time), sorted[i - 1]?.[1]];
      if (state === "running") return change(us, [0, "runnable", tid, name]);
      if (before === "running") return change(us, [tid, state, 0, "swapper"]);
      const waking = `sched_waking: comm=${name} pid=${tid} prio=120 target_cpu=000`;
      this.event(0, us, { 20: { 1: name, 2: tid } }, waking, { cpuOf: tid });
      if (before !== "io") return;
      const reason = `sched_blocked_reason: pid=${tid} iowait=1 caller=read`;
      this.event(0, us, { 18: { 1: tid, 3: 1 } }, reason, { cpuOf: tid });
    });
    return this;
  }

  /** A call that the thread `server` answers. It must last more than two microseconds. */
  binder(tid, fromUs, toUs, server = BINDER_THREAD) {
    const transact = (from, to, sentUs, isReply) => {
      const [id, { pid }] = [++this.lastId, this.threads.get(to)];
      const text = `transaction=${id} dest_proc=${pid} reply=${isReply} flags=0x10 code=0x1`;
      const send = { 50: { 1: id, 3: pid, 5: isReply, 7: 0x10 } };
      this.event(from, sentUs, send, `binder_transaction: ${text}`, { phase: BEGINS });
      const received = `binder_transaction_received: transaction=${id}`;
      this.event(to, sentUs + 1, { 51: { 1: id } }, received, { phase: ENDS });
    };
    transact(tid, server, fromUs, 0);
    transact(server, tid, toUs - 1, 1);
    return this;
  }

  /** The system's side of a launch, which starts at `fromUs`. */
  launch(fromUs, toUs, app = APP) {
    this.section(SYSTEM, "MetricsLogger:launchObserverNotifyIntentStarted", fromUs, fromUs + 1);
    return this.async(`launching: ${app}`, fromUs + 2, toUs, SYSTEM);
  }

  /** `ui` and `draw` are [from, to]. With a deadline it is in the frame timeline too. */
  frame(ui, draw, deadlineUs) {
    const id = ++this.lastId;
    this.section(MAIN, `Choreographer#doFrame ${id}`, ...ui);
    this.section(RENDER, `DrawFrames ${id}`, ...draw);
    if (deadlineUs === undefined) return this;
    for (const [field, endUs] of Object.entries({ 3: deadlineUs, 4: draw[1] })) {
      const cookie = ++this.lastId;
      this.packet({ 8: ns(ui[0]), 76: { [field]: { 1: cookie, 2: id, 4: MAIN } } });
      this.packet({ 8: ns(endUs), 76: { 5: { 1: cookie } } });
    }
    return this;
  }

  /** Calls as Microbenchmark appends them: [name, from, to], outer ones first, none in a tie. */
  methods(tid, calls) {
    const { pid, name } = this.threads.get(tid);
    const track = ++this.lastId;
    this.packet({ 60: { 1: track, 2: `${name} (Method Trace)`, 4: { 1: pid, 2: tid }, 9: 1 } });
    for (const [method, fromUs, toUs] of calls) {
      this.packet({ 8: ns(fromUs), 11: { 9: 1, 11: track, 23: method } });
      this.packet({ 8: ns(toUs), 11: { 9: 2, 11: track } });
    }
    return this;
  }

  /**
   * One sample of 100 µs. The stack is outermost first: a name with a dot is Java, any other is in
   * libc.so, and null has no symbol there.
   */
  sample(tid, us, stack) {
    const ids = stack.map((_, i) => i + 1);
    const interned = {
      5: stack.map((name, i) => ({ 1: i + 1, 2: name ?? "" })),
      6: stack.map((name, i) => ({ 1: i + 1, 2: i + 1, 3: name?.includes(".") ? 1 : 2, 4: i })),
      7: { 1: 1, 2: ids },
      17: ["app", "base.apk", "libc.so"].map((part, i) => ({ 1: i + 1, 2: part })),
      19: [1, 2].map((id) => ({ 1: id, 7: [1, id + 1] })),
    };
    const sample = { 2: this.threads.get(tid).pid, 3: tid, 4: 1 };
    const defaults = { 12: { 1: { 2: 10_000 } } };
    return this.packet({ 8: ns(us), 10: 2, 13: 1, 12: interned, 59: defaults, 66: sample });
  }

  sortedEvents() {
    return [...this.events].sort((a, b) => a.us - b.us || a.phase - b.phase || a.order - b.order);
  }

  /** Each CPU's events in bundles, one CPU after another, so that the file is not in time order. */
  bundles({ isCompact = false, bundleEvents = 50 } = {}) {
    const events = this.sortedEvents();
    const cpus = [...new Set(events.map(({ cpu }) => cpu))].reverse();
    return cpus.flatMap((cpu) => {
      const own = events.filter((event) => event.cpu === cpu);
      return Array.from({ length: Math.ceil(own.length / bundleEvents) }, (_, i) => {
        const part = own.slice(i * bundleEvents, (i + 1) * bundleEvents);
        const [switches, wakings] = [4, 20].map((n) => part.filter((e) => isCompact && e.field[n]));
        const compact = {
          1: gaps(switches),
          2: packed(switches.map(({ field }) => field[4][4])),
          3: packed(switches.map(({ field }) => field[4][6])),
          5: switches.map(({ field }) => field[4][5]),
          6: packed(switches.map((_, at) => at)),
          7: gaps(wakings),
          8: packed(wakings.map(({ field }) => field[20][2])),
        };
        const plain = part
          .filter((event) => !switches.includes(event) && !wakings.includes(event))
          .map(({ us, tid, field }) => ({ 1: ns(us), 2: tid, ...field }));
        return { 1: { 1: cpu, 2: plain, 4: isCompact ? compact : undefined } };
      });
    });
  }

  /** The options are those of bundles(). As on a device, the process tree comes last. */
  perfetto(options) {
    const tree = {
      1: [...this.processes].map(([pid, name]) => ({ 1: pid, 3: name })),
      2: [...this.threads].map(([tid, { pid, name }]) => ({ 1: tid, 2: name, 3: pid })),
    };
    const system = { 45: { 1: { 3: "5.10.0" } } };
    return packets([system, ...this.bundles(options), ...this.extra, { 2: tree }]);
  }

  atrace() {
    const lines = this.sortedEvents().map(({ tid, us, cpu, text }) => {
      const { pid = "-----", name = "<idle>" } = this.threads.get(tid) ?? {};
      const time = String(ns(us) / 1000).replace(/\d{6}$/, ".$&");
      const head = `${name.padStart(16)}-${tid} (${String(pid).padStart(5)})`;
      return `${head} [${String(cpu).padStart(3, "0")}] d..2 ${time}: ${text}`;
    });
    const listing = [...this.processes].map(([pid, name]) => `root ${pid} 1 0 0 0 0 S ${name}`);
    const heading = "USER PID PPID VSZ RSS WCHAN PC S NAME";
    return Buffer.from(["# tracer: nop", ...lines, heading, ...listing, ""].join("\n"));
  }
}

/**
 * A cold launch that starts at 0 and is shown at 100 ms and in full at 130 ms, then a late frame.
 * `inflateUs` moves all that follows the inflation.
 */
export function coldLaunch({ inflateUs = 20_000 } = {}) {
  const at = (us) => us + inflateUs - 20_000;
  const span = (fromUs, toUs) => [at(fromUs), at(toUs)];
  const contention =
    "monitor contention with owner worker (520) at void com.example.app.Store.save()" +
    "(Store.kt:12) waiters=0 blocking from int com.example.app.Store.size()(Store.kt:30)";
  return new SystemTrace()
    .launch(0, at(101_000))
    .section(MAIN, "bindApplication", 10_000, 40_000)
    .section(MAIN, "OpenDexFilesFromOat(/data/app/base.apk)", 11_000, 21_000)
    .section(MAIN, "VerifyClass com.example.app.Store", 22_000, 24_000)
    .binder(MAIN, 25_000, 30_000)
    .section(MAIN, "activityStart", 40_000, at(75_000))
    .section(MAIN, "inflate", 45_000, at(65_000))
    .section(MAIN, "activityResume", ...span(75_000, 80_000))
    .frame(span(80_000, 92_000), span(90_000, 100_000), at(110_000))
    .section(MAIN, `reportFullyDrawn() for ${APP}/.Main`, ...span(115_000, 116_000))
    .frame(span(120_000, 125_000), span(124_000, 130_000), at(136_000))
    .frame(span(140_000, 170_000), span(169_000, 175_000), at(156_000))
    .section(MAIN, contention, ...span(142_000, 162_000))
    .section(WORKER, "save", ...span(135_000, 162_000))
    .async("load feed", ...span(100_000, 115_000))
    .states(MAIN, {
      ...{ 8000: "runnable", 10_000: "running", 12_000: "io", 19_000: "runnable" },
      ...{ 20_000: "running", 25_100: "sleeping", 29_000: "runnable", 29_500: "running" },
      ...{ [at(92_000)]: "sleeping", [at(114_000)]: "runnable", [at(114_500)]: "running" },
      ...{ [at(142_100)]: "sleeping", [at(161_000)]: "runnable", [at(161_500)]: "running" },
      [at(171_000)]: "sleeping",
    })
    .states(RENDER, { [at(90_000)]: "running", [at(175_000)]: "sleeping" });
}
