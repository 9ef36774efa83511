// The page at /: uploads, and the lists of stored files.

import { fileTitle } from "../api/files.js";
import { page } from "../api/page.js";
import { counted } from "../logic/format.js";
import { profileKind } from "../logic/profile-items.js";
import { applyTheme, byId } from "../ui/dom.js";
import { openLinkList } from "../ui/link-list.js";
import { FileSection } from "./file-section.js";
import { TraceList } from "./trace-list.js";
import { describeResults } from "./upload-result.js";
import { mountUploads } from "./uploads.js";

applyTheme(new URLSearchParams(location.search).get("theme"));
byId("sign-out").hidden = byId("token-option").hidden = !page.needsToken;
byId("upload").hidden = !page.canWrite;
byId("public-links").hidden = !(page.needsToken && page.canWrite);
byId("public-links").addEventListener("click", openLinkList);

const lists = [
  new TraceList(reloadLists),
  new FileSection("results", "Benchmark results", reloadLists, (results) => ({
    title: fileTitle(results),
    details: describeResults(results),
  })),
  new FileSection("profiles", "Compilation profiles", reloadLists, (profile) => ({
    title: fileTitle(profile),
    details: [...profileKind(profile), counted(profile.total.methods, "method")],
  })),
  new FileSection("mappings", "Mappings", reloadLists, (mapping) => ({
    title: fileTitle(mapping),
    details: [`applies to ${counted(mapping.trace_count, "trace")}`],
  })),
];

/** A change to one file can show in another list, as when a trace's labels give it a mapping. */
function reloadLists() {
  for (const list of lists) list.reload();
}

// Coming back from a trace may restore the page as it was, without the newest upload.
addEventListener("pageshow", (event) => event.persisted && reloadLists());
if (page.canWrite) mountUploads(reloadLists);
