// One end of a time span, chosen as a day in the user's time zone, in which the list shows dates.

import { element, fill, iconButton } from "../ui/dom.js";

/** @param {string} text A date or an RFC 3339 time. Anything else gives an empty text. */
function dayOf(text) {
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return text;
  const time = new Date(/^\d{4}-/.test(text) ? text : NaN);
  time.setUTCMinutes(time.getUTCMinutes() - time.getTimezoneOffset());
  return time.toJSON()?.slice(0, 10) ?? "";
}

export class DayInput {
  #name;
  #onChange;
  #input = element("input", { type: "date", min: "1970-01-02", max: "9998-12-31" });
  #other = element("span", { class: "row" });
  #value = "";

  /**
   * @param {string} name
   * @param {string} timeOfDay The time within the chosen day that counts.
   * @param {(value: string) => void} onChange Gets a value for the API, or an empty text.
   */
  constructor(name, timeOfDay, onChange) {
    this.#name = name;
    this.#onChange = onChange;
    this.#input.addEventListener("change", () => {
      // A year is out of range while its digits are being typed.
      const { value, validity } = this.#input;
      this.#value = value && validity.valid ? new Date(`${value}T${timeOfDay}`).toISOString() : "";
      fill(this.#other);
      onChange(this.#value);
    });
    /** @type {HTMLElement} */
    this.element = element("label", { class: "field" }, name, this.#input, this.#other);
  }

  /** @param {string} value From the URL, which may also hold an age such as 90d. */
  show(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.#input.value = dayOf(value);
    const remove = iconButton("close", `Remove ${this.#name} ${value}`, () => this.#onChange(""));
    fill(this.#other, value && !this.#input.value && [value, remove]);
  }
}
