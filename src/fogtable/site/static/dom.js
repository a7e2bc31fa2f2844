// Building elements. A string always becomes text, so nothing that a user wrote can become markup.

export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

export const byId = (id) => document.getElementById(id);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Sets each attribute, or removes it if its value is null, undefined or false. */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isAbsent(value)) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => !isAbsent(child)));
}

function fill(element, attributes = {}, ...children) {
  setAttributes(element, attributes);
  setChildren(element, ...children);
  return element;
}

const isAbsent = (value) => value === null || value === undefined || value === false;
