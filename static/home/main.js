// The page at /: uploads, and the list of stored traces.

import { page } from "../api/page.js";
import { applyTheme, byId } from "../ui/dom.js";
import { showProfiles } from "./profile-list.js";
import { TraceList } from "./trace-list.js";
import { mountUploads } from "./uploads.js";

applyTheme(new URLSearchParams(location.search).get("theme"));
byId("sign-out").hidden = byId("token-option").hidden = !page.needsToken;
byId("upload").hidden = !page.canWrite;

const list = new TraceList();
showProfiles();
addEventListener("pageshow", (event) => event.persisted && showProfiles());
if (page.canWrite)
  mountUploads(() => {
    list.reload();
    showProfiles();
  });
