// Asks before a bad build is deleted.

import { requestDeletion } from "../api/files.js";
import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { counted } from "../logic/format.js";
import { placeOf } from "../logic/trends.js";
import { openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { Build, Series } from "../api/trend-types.js" */

/**
 * @param {Series} series
 * @param {Build} build
 * @param {() => void} onDeleted
 */
export function askToDeleteBuild({ project, branch }, { build }, onDeleted) {
  const place = placeOf({ project, branch });
  const warning =
    `Build “${build}”${place && ` of ${place}`} will be removed from every series, of all ` +
    "benchmarks and devices, along with its result files and traces. Pinned files stay. " +
    "Steps are then looked for anew. This cannot be undone.";
  openForm({
    title: "Delete this build?",
    action: "Delete",
    destructive: true,
    content: [element("p", {}, warning)],
    async submit() {
      // An empty value means "without", where leaving it out would mean "any".
      const names = Object.entries({ build, project: project ?? "", branch: branch ?? "" });
      const reply = await requestDeletion(withParams(`${page.base}/api/v1/builds`, names));
      const kept = reply?.kept_file_count;
      toast(`Build ${build} deleted${kept ? `, apart from ${counted(kept, "file")}` : ""}`);
      // The form closes first, so that the focus goes back to a button that still exists.
      setTimeout(onDeleted);
    },
  });
}
