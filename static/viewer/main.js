// The page at /t/ID. The view is what the user waits for, so the rest of the page is fetched after it.

import { loadModule } from "../api/request.js";
import { byId } from "../ui/dom.js";
import { whenSettled, whileOpening } from "../views/status.js";
import { loadViews, openView } from "../views/view-host.js";

/** A slow query holds the rest of the page back no longer than this. */
const HEAD_START_MS = 500;

const opened = await openView(byId("view"), { embedded: false });
if (opened) {
  await whenSettled(byId("view"), HEAD_START_MS);
  const loading = Promise.all([loadModule(import("./surroundings.js")), loadViews()]);
  const [surroundings] = (await whileOpening(byId("tracks"), loading)) ?? [];
  surroundings?.mountSurroundings(opened.session, opened.views);
}
