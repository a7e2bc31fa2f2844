import { svg } from "../../dom.js";

/** Flags differ mostly in colour, so each comes with its letters or its name. */
export const LETTERS = {
  french: "FR",
  german: "DE",
  spanish: "ES",
  italian: "IT",
  american: "US",
  russian: "RU",
};

export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A drawing from art.svg, centred on a point. */
export function place(name, x, y, width, height = width, attributes = {}) {
  const box = { x: x - width / 2, y: y - height / 2, width, height };
  return svg("use", { href: `#${name}`, ...box, ...attributes });
}

/** A drawing from art.svg, to stand in a line of text. */
export function inline(name, className) {
  return svg(
    "svg",
    { class: className, "aria-hidden": true },
    svg("use", { href: `#${name}` }),
  );
}
