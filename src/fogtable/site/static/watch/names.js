// @ts-check
// What the page calls the players. It agrees with the sentences that the server writes.

import { html } from "../dom.js";

/** @import { Game } from "./types.js" */

/**
 * Isolated, so that a right-to-left name leaves the words round it in order.
 * @param {Game} game
 * @param {number} seat
 * @returns {HTMLElement}
 */
export function nameOf({ seats }, seat) {
  const name = seats.find((player) => player.seat === seat)?.name;
  const isShared = seats.filter((player) => player.name === name).length > 1;
  const tag = isShared && ` ${seat}`;
  return html("span", { class: "name" }, html("bdi", {}, name ?? "Free seat"), tag);
}

/**
 * @param {Game} game
 * @param {number} seat
 */
export const botMark = ({ seats }, seat) =>
  seats.some((player) => player.seat === seat && player.bot) &&
  html("small", { class: "bot" }, "bot");

/** @param {number} seat */
export const seatChip = (seat) =>
  html("span", { class: `seat seat-${seat}`, title: `Seat ${seat}` }, seat);

/**
 * A review speaks of seats and of moves. The page names the first and links the second.
 * @param {Game} game
 * @param {string} text
 */
export function withNames(game, text) {
  return text.split(/\b([Ss]eat \d+|[Mm]ove \d+)\b/).map((part, index) => {
    if (index % 2 === 0) return part;
    const [word, number] = part.toLowerCase().split(" ");
    return word === "seat" ? nameOf(game, Number(number)) : html("a", { href: `#${number}` }, part);
  });
}
