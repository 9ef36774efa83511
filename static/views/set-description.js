// Keeps what the page says of a set true, as the selection changes and as traces come and go.

import { Loader } from "../api/loader.js";
import { mergeParams } from "../logic/trace-set.js";

/** @import { SetClient } from "../api/set-client.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {SetClient} client
 */
export function keepSetDescribed(session, client) {
  const loader = new Loader();
  /** @type {string | null} The selection that `session.trace` describes; null if it is outdated. */
  let described = JSON.stringify(mergeParams(session.state));
  /** @type {Session["state"] | null} The one in which the page last caught up with the set. */
  let caughtUpIn = null;

  // The views report a failure, since their own queries meet it too.
  function update() {
    const selection = mergeParams(session.state);
    if (JSON.stringify(selection) === described) return loader.cancel();
    loader.load(
      selection,
      (signal) => client.resolve(selection, signal),
      (trace) => {
        if (trace.set?.set_revision !== session.trace.set?.set_revision) Loader.outdateAll();
        described = JSON.stringify(selection);
        session.trace = trace;
        session.refresh();
      },
    );
  }

  // Only once for each step of the user, or a steady stream of uploads would keep the page loading.
  client.onRevision = (revision) => {
    if (revision === session.trace.set?.set_revision || caughtUpIn === session.state) return;
    caughtUpIn = session.state;
    described = null;
    update();
  };
  session.subscribe(update);
}
