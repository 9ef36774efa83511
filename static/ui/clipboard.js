// Copies text, also where the Clipboard API is missing: over plain HTTP and in frames.

import { openDialog } from "./dialog.js";
import { element } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @param {string} text
 * @param {string} what Such as "Link".
 */
export async function copyText(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const field = element("textarea", { rows: 6, readonly: true, "aria-label": what }, text);
    const dialog = openDialog(`${what} to copy`, field);
    field.select();
    // If execCommand is refused too, the dialog stays open so that the user can copy by hand.
    if (!document.execCommand("copy")) return;
    dialog.close();
  }
  toast(`${what} copied`);
}
