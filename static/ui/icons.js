// Line icons on a 16-pixel grid.

const PATHS = {
  check: "M3 8.5l3.2 3L13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  edit: "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4.2l2.3 2.3",
  external: "M9.5 2.5h4v4M13.5 2.5L7.5 8.5M12 9.5v4H2.5V4h4",
  help: "M8 14.5a6.5 6.5 0 100-13 6.5 6.5 0 000 13zM6.2 6.3a1.8 1.8 0 113 1.4C8.5 8.2 8 8.5 8 9.2M8 11.4v.1",
  link: "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.1 3.1 0 014.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 01-4.5-4.5L4.5 7",
  pin: "M5.5 2.5h5M6.5 2.5v4L4 9.5h8L9.5 6.5v-4M8 9.5V14",
  search: "M7 11.5a4.5 4.5 0 100-9 4.5 4.5 0 000 9zM10.5 10.5l3 3",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
