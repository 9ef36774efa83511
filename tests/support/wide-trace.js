// A synthetic trace with as many methods, paths and threads as a real app's launch.
import { call, wait, writeTrace } from "./traces.js";

export const TASK_COUNT = 5000;
export const NATIVE_NAMES = [
  "art::Constructor_newInstance0(_JNIEnv*, _jobject*, _jobjectArray*)",
  "[kernel.kallsyms]",
];

const BINDER = "android.os.BinderProxy.transact";

/** `steps` below `depth` calls, of Level0.enter and so on. */
function nested(depth, ...steps) {
  for (let level = depth; level--;) steps = [call(`com.example.wide.Level${level}.enter`, 1, ...steps)];
  return steps;
}

// Task0.run is the heaviest of Loop.run's callees, and each later one takes 1 µs less. Twelve call
// Shared.log. The last calls Needle.find, for 1 µs. Binder calls lie 60 levels deep and at the end.
export function wideTrace(options = {}) {
  const tasks = Array.from({ length: TASK_COUNT }, (_, n) =>
    call(
      `com.example.wide.Task${n}.run`,
      TASK_COUNT + 100 - n,
      n < 12 ? call("com.example.wide.Shared.log", 20 - n) : [],
      n === TASK_COUNT - 1 ? call("com.example.wide.Needle.find(ILjava/lang/String;)Z", 1) : [],
    ),
  );
  const main = call(
    "android.app.ActivityThread.main",
    call("com.example.wide.Loop.run", tasks),
    nested(60, call(BINDER, wait(2_000_000))),
    call("android.view.A.a", call("android.view.B.b", call("android.view.C.c", 3_000_000))),
    NATIVE_NAMES.map((name) => call({ className: "native", name }, 10)),
    call("com.example.wide.Late.ask", call(BINDER, wait(1_000_000))),
  );
  const workers = Array.from({ length: 30 }, (_, n) => ({
    name: `worker-${n}`,
    steps: [call("java.lang.Thread.run", 1_000_000 - n)],
  }));
  return writeTrace({ threads: [{ name: "main", steps: [main] }, ...workers], ...options });
}
