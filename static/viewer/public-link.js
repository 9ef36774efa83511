// A link to this view for someone who has no token.

import { page } from "../api/page.js";
import { stateParams } from "../logic/state.js";
import { linkTarget, pagePath } from "../logic/trace-set.js";
import { copyText } from "../ui/clipboard.js";
import { field, openForm } from "../ui/dialog.js";
import { element } from "../ui/dom.js";
import { lifetimeField, signatureParams } from "../ui/signed-link.js";

/** @import { Session } from "../views/session.js" */

const AUDIENCE =
  "Anyone who has the link will see, without signing in, this trace’s methods, times, title and labels, in every thread. They cannot download it or see another trace.";
const SET_AUDIENCE =
  "Anyone who has the link will see, without signing in, these traces’ summed methods and times, in every thread, and their labels and ids. They cannot download or open one.";
const LATER_UPLOADS = "It will include matching traces that anyone uploads later.";

/** @param {Session} session */
export function offerPublicLink({ trace, state }) {
  const target = linkTarget(trace);
  const audience = [trace.set ? SET_AUDIENCE : AUDIENCE, "labels" in target && ` ${LATER_UPLOADS}`];
  const lifetime = lifetimeField("7d");
  const note = element("input", { placeholder: "Shown in the list of public links" });
  openForm({
    title: "Copy a public link",
    action: "Copy link",
    content: [element("p", {}, audience), lifetime.element, field("Who it is for", note)],
    async submit() {
      const signature = await signatureParams({
        ...target,
        expires_in: lifetime.chosen(),
        note: note.value.trim() || undefined,
      });
      const params = [...stateParams(state), ...signature];
      await copyText(page.publicUrl + pagePath("embed", trace, params), "Public link");
    },
  });
}
