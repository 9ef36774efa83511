// The page at /t/ID.

import { byId } from "../ui/dom.js";
import { openView } from "../views/view-host.js";
import { mountPanels } from "./panels.js";

const opened = await openView(byId("view"), { embedded: false });
if (opened) mountPanels(opened.session, opened.views);
