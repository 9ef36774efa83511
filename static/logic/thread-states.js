// What the scheduler says of a thread. Each state has a colour, `--state-NAME`, in base.css.

/** @typedef {keyof typeof THREAD_STATES} ThreadState */

export const THREAD_STATES = {
  running: { label: "Running", meaning: "On a processor" },
  runnable: { label: "Runnable", meaning: "Ready to run, and waiting for a processor" },
  sleeping: { label: "Sleeping", meaning: "Waiting for a lock, a Binder reply or more work" },
  io: { label: "I/O", meaning: "In uninterruptible sleep, mostly for storage" },
};

export const STATE_NAMES = /** @type {ThreadState[]} */ (Object.keys(THREAD_STATES));
