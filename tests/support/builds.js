// Synthetic launches of one app, as different builds and runs of it would record them.
import { call, repeat, wait, writeTrace } from "./traces.js";

export const APP = "com.example.shop";
export const PARSE = `${APP}.Catalog.parse`;

const message = (...steps) => call("android.os.Handler.dispatchMessage", ...steps);
const idle = (us) =>
  call("android.os.MessageQueue.next", call("android.os.MessageQueue.nativePollOnce", wait(us)));
const frame = (...steps) =>
  message(
    call(
      "android.view.Choreographer.doFrame",
      call("android.view.ViewRootImpl.doTraversal", ...steps),
    ),
  );

/**
 * Run 0 has round numbers: Binder calls take 48 ms, `parse` 40 ms, the launch 113 ms and the first
 * frame 25 ms. Other runs vary them by up to 3%. `extra` is more steps for onCreate.
 */
export function launch({ run = 0, parseUs = 40000, lookups = 12, extra = [], ...options } = {}) {
  const vary = (us) => Math.round(us * (1 + 0.03 * Math.sin(run * (us % 97 || 5))));
  const lookup = call(
    `${APP}.Prices.lookUp`,
    call(
      "android.os.BinderProxy.transact",
      call("android.os.BinderProxy.transactNative", wait(vary(4000))),
    ),
  );
  const create = call(
    `${APP}.MainActivity.onCreate(Landroid/os/Bundle;)V`,
    vary(5000),
    call(`${APP}.Catalog.load`, call(PARSE, vary(parseUs))),
    repeat(lookups, lookup),
    call("android.view.LayoutInflater.inflate", vary(20000)),
    extra,
  );
  const loop = call(
    "android.os.Looper.loop",
    // A call that takes no time tells this from a sampled trace.
    call("android.os.Binder.clearCallingIdentity"),
    idle(10000),
    message(
      call(
        "android.app.ActivityThread.performLaunchActivity",
        call("android.app.Activity.performCreate(Landroid/os/Bundle;)V", create),
      ),
    ),
    idle(5000),
    frame(call(`${APP}.Banner.onDraw`, vary(25000))),
    idle(5000),
    frame(vary(6000)),
    idle(20000),
  );
  return writeTrace({ threads: [{ name: "main", steps: [loop] }], ...options });
}

/** `count` runs of one build. Builds with another `first` share no run. */
export const runsOf = (count, first, options) =>
  Array.from({ length: count }, (_, i) => launch({ run: first + i, ...options }));

/**
 * A whole launch, of 150 ms in run 0: the activity, a wait of `waitUs`, its resume and the first
 * frame. `laterFrames` more frames follow; with -1, the recording ends before the first one.
 */
export function wholeLaunch({ run = 0, waitUs = 20000, laterFrames = 0, ...options } = {}) {
  const vary = (us) => Math.round(us * (1 + 0.03 * Math.sin(run * (us % 97 || 5))));
  const draw = call(
    "android.view.Choreographer.doFrame",
    call(
      "android.view.ViewRootImpl.performTraversals",
      call("android.view.ViewRootImpl.performDraw", vary(25000)),
    ),
  );
  const create = call(`${APP}.MainActivity.onCreate`, vary(60000), call(PARSE, vary(40000)));
  const loop = call(
    "android.os.Looper.loop",
    call("android.os.Binder.clearCallingIdentity"),
    call(
      "android.app.ActivityThread.performLaunchActivity",
      call("android.app.Activity.performCreate", create),
    ),
    idle(vary(waitUs)),
    call("android.app.ActivityThread.handleResumeActivity", vary(5000)),
    repeat(laterFrames + 1, draw, idle(2000)),
  );
  return writeTrace({ threads: [{ name: "main", steps: [loop] }], ...options });
}

export const wholeLaunches = (count, first, options) =>
  Array.from({ length: count }, (_, i) => wholeLaunch({ run: first + i, ...options }));
