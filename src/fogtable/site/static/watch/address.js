// @ts-check
// A place in a game as the end of an address. `#37` is move 37. A step that is no move, such as a
// resignation, goes by its version: `#v39`.

/** @import { Note } from "./types.js" */

/** @param {Note} note */
export const hashOf = ({ isAction, move, version }) =>
  isAction || version === 1 ? `#${move}` : `#v${version}`;

/** @param {Note} note */
export const linkTo = (note) => location.href.split(/[?#]/)[0] + hashOf(note);

/** @returns {{ move?: number, version?: number } | null} */
export function placeInAddress() {
  const [, isVersion, number] = /^#(v?)(\d{1,9})$/.exec(location.hash) ?? [];
  return number ? { [isVersion ? "version" : "move"]: Number(number) } : null;
}

/** @type {number | undefined} */
let timer;

/**
 * Writes it soon, since browsers limit how often the address may change.
 * @param {Note | null} note null for the latest move, whichever that will be
 */
export function showInAddress(note) {
  clearTimeout(timer);
  const address = note ? hashOf(note) : location.pathname;
  timer = setTimeout(() => history.replaceState(null, "", address), 150);
}
