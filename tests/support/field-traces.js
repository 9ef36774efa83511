// Synthetic traces with round numbers, as many phones would send them.
import { call, wait, writeTrace } from "./traces.js";

export const LOAD = "com.example.shop.Feed.load";
export const HANG = "com.example.shop.Disk.flush";

/**
 * On the main thread, LOAD takes `loadMs` with a lambda of 1 ms inside, and then HANG takes
 * `hangMs`. The numbers of the lambda and of the pool's thread follow `run`.
 */
export function fieldTrace(run, { loadMs = 10, hangMs = 0, ...options } = {}) {
  const lambda = call(`com.example.shop.Feed$$ExternalSyntheticLambda${run}.run`, 1000);
  const steps = [
    call("android.os.Binder.clearCallingIdentity"),
    call(LOAD, 1000 * loadMs - 1000, lambda),
    hangMs ? call(HANG, wait(1000 * hangMs)) : [],
  ];
  return writeTrace({
    threads: [
      { name: "main", steps: [call("android.os.Looper.loop", ...steps)] },
      { name: `pool-${run}-thread-1`, steps: [call("com.example.shop.Sync.run", 3000)] },
    ],
    properties: { run },
    ...options,
  });
}
