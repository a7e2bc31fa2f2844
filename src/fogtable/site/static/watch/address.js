// @ts-check
// A place in a game as the end of an address. `#37` is move 37. A step that is no move, such as a
// resignation, goes by its version on the server: `#v39`.

/** @import { Note, Place } from "./types.js" */

/** @param {Note} note */
export const hashOf = ({ isAction, move, tableVersion }) =>
  isAction || tableVersion === 1 ? `#${move}` : `#v${tableVersion}`;

/** @param {Note} note */
export const linkTo = (note) => location.href.split(/[?#]/)[0] + hashOf(note);

/** @returns {Place | null} */
export function placeInAddress(address = location.href) {
  const [, isVersion, number] = /^#(v?)(\d{1,9})$/.exec(new URL(address).hash) ?? [];
  if (!number) return null;
  return isVersion ? { tableVersion: Number(number) } : { move: Number(number) };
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
