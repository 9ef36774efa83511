// Writes synthetic Jetpack Benchmark output: a benchmarkData.json, and the folder around it.
import fs from 'node:fs';
import path from 'node:path';

/**
 * @typedef {object} Benchmark
 * @property {string} [className]
 * @property {string} [name] It may start with warning prefixes.
 * @property {Record<string, number[]>} [metrics] A number for each run.
 * @property {Record<string, number[][]>} [sampledMetrics] The samples of each iteration.
 * @property {Buffer[]} [traces] A system trace for each iteration.
 * @property {Buffer[]} [methodTraces]
 */
/**
 * @typedef {object} Run
 * @property {Benchmark[]} benchmarks
 * @property {string} [model]
 * @property {string} [device]
 * @property {number} [sdk]
 * @property {string} [fingerprint]
 * @property {object} [context] Further fields of the context, such as `cpuLocked`.
 * @property {string} [date] As it stands in the names of traces.
 * @property {boolean} [listsTraces] Whether there are `profilerOutputs`, as since late 2024.
 */

const DEFAULTS = { className: 'com.example.StartupBenchmark', name: 'cold' };

/** @param {number[]} values */
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {Benchmark} benchmark
 * @param {Run} run
 */
function outputsOf(benchmark, { date = '2026-03-02-09-41-07' }) {
  const { className, name, traces = [], methodTraces = [] } = { ...DEFAULTS, ...benchmark };
  const stem = `${className.split('.').pop()}_${name}`.replace(/[^\w.-]+/g, '_');
  const iteration = (/** @type {number} */ i) => `${stem}_iter${String(i).padStart(3, '0')}`;
  return [
    ...traces.map((bytes, i) => ({
      type: 'PerfettoTrace',
      label: `Trace Iteration ${i}`,
      filename: `${iteration(i)}_${date}.perfetto-trace`,
      bytes,
    })),
    ...methodTraces.map((bytes, i) => ({
      type: 'MethodTrace',
      label: `MethodTrace iteration ${i}`,
      filename: `${iteration(i)}-methodTracing-${date}.trace`,
      bytes,
    })),
  ];
}

/**
 * @param {Benchmark} benchmark
 * @param {Run} run
 */
function describeBenchmark(benchmark, run) {
  const { className, name, metrics = {}, sampledMetrics = {} } = { ...DEFAULTS, ...benchmark };
  const summary = (/** @type {number[]} */ runs) => ({
    minimum: Math.min(...runs),
    maximum: Math.max(...runs),
    median: median(runs),
    runs,
  });
  const outputs = outputsOf(benchmark, run).map(({ type, label, filename }) => ({ type, label, filename }));
  return {
    name,
    params: {},
    className,
    totalRunTimeNs: 27e9,
    metrics: Object.fromEntries(Object.entries(metrics).map(([key, runs]) => [key, summary(runs)])),
    sampledMetrics: Object.fromEntries(
      Object.entries(sampledMetrics).map(([key, runs]) => [key, { P50: median(runs.flat()), runs }]),
    ),
    warmupIterations: 0,
    repeatIterations: Math.max(0, ...Object.values({ ...metrics, ...sampledMetrics }).map((runs) => runs.length)),
    thermalThrottleSleepSeconds: 0,
    ...(run.listsTraces === false ? {} : { profilerOutputs: outputs }),
  };
}

/**
 * The text of a benchmarkData.json.
 * @param {Run} run
 */
export function resultsJson(run) {
  const { model = 'Pixel 8', device = 'shiba', sdk = 34 } = run;
  const { fingerprint = `synthetic/${device}/${device}:14/1:user/release-keys` } = run;
  const context = {
    build: { brand: 'synthetic', device, fingerprint, model, version: { codename: 'REL', sdk } },
    cpuCoreCount: 8,
    cpuLocked: false,
    cpuMaxFreqHz: 2.9e9,
    memTotalBytes: 8e9,
    sustainedPerformanceModeEnabled: false,
    ...run.context,
  };
  const benchmarks = run.benchmarks.map((benchmark) => describeBenchmark(benchmark, run));
  return JSON.stringify({ context, benchmarks }, null, 4);
}

/**
 * The files that Gradle leaves for one module on one device, by their paths.
 * @param {Run} run
 * @returns {Record<string, Buffer>}
 */
export function outputFiles(run, module = 'benchmark') {
  const folder = `${module}/build/outputs/connected_android_test_additional_output/release/connected/${run.model ?? 'Pixel 8'} - 14`;
  const outputs = run.benchmarks.flatMap((benchmark) => outputsOf(benchmark, run));
  return Object.fromEntries([
    [`${folder}/com.example.${module}-benchmarkData.json`, Buffer.from(resultsJson(run))],
    [`${folder}/additionaltestoutput.benchmark.message_com.example.txt`, Buffer.from('Synthetic results\n')],
    ...outputs.map(({ filename, bytes }) => [`${folder}/${filename}`, bytes]),
  ]);
}

/**
 * Writes files below a folder, and returns the folder.
 * @param {string} folder
 * @param {Record<string, Buffer | string>} files
 */
export function writeFolder(folder, files) {
  for (const [name, bytes] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), bytes);
  }
  return folder;
}

/**
 * Runs that scatter about a value, the same for the same seed.
 * @param {number} value
 * @param {{ count?: number, noise?: number, seed?: number }} [options] `noise` is a share of the value.
 */
export function noisyRuns(value, { count = 10, noise = 0.02, seed = 1 } = {}) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const normal = () => {
    let sum = -6;
    for (let i = 0; i < 12; i++) sum += uniform();
    return sum;
  };
  return Array.from({ length: count }, () => Number((value * (1 + noise * normal())).toPrecision(7)));
}
