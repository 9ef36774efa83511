// The stored files of one kind other than traces, in a section that is there only if there are any.

import { toParams } from "../logic/state.js";
import { byId, element } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { fileRow } from "./file-row.js";

export class FileSection {
  #list;

  /**
   * @param {string} name Of the list's route, and the id that the section gets.
   * @param {string} heading
   * @param {() => void} onChange A file has been edited or deleted.
   * @param {(file: any) => { title: string, details: string[] }} describe
   */
  constructor(name, heading, onChange, describe) {
    /** @type {HTMLInputElement} */
    const search = element("input", {
      type: "search",
      hidden: true,
      placeholder: "Search",
      "aria-label": `Search ${heading.toLowerCase()}`,
      oninput: () => this.#list.filter(toParams({ q: search.value.trim() })),
    });
    const section = element("section", { id: name, "aria-label": heading, hidden: true });
    /** @type {PagedList<any>} */
    this.#list = new PagedList({
      name,
      nothing: "Nothing matches.",
      row: (file) => fileRow(file, { ...describe(file), onEdited: onChange, onDeleted: onChange }),
      onShown(total, isPaged) {
        section.hidden = !total && !search.value;
        search.hidden &&= !isPaged;
      },
    });
    const head = element("div", { class: "section-head" }, element("h2", {}, heading), search);
    section.append(head, this.#list.element);
    byId("guides").before(section);
    this.reload();
  }

  reload() {
    this.#list.reload();
  }
}
