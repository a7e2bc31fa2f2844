// @ts-check
// Who is ahead: at one move, and as a graph of the whole game.

import { html, svg } from "../../dom.js";
import { nameOf, seatChip } from "../../watch/names.js";
import data from "./data.js";

/** @import { Chart, Game, Review, Scale } from "../../watch/types.js" */

export const FULL_SET = 4;
const APART = 2.5;

/**
 * A player's own set if that is known, and else the best that could be theirs. A wild card counts.
 * @param {Game} game
 * @param {{ seat: number, equipment: string[], wild_cards: number }} player
 * @param {string} [identity]
 */
export function bestSet({ dossiers }, { seat, equipment, wild_cards: wild }, identity) {
  const ruledOut = dossiers[seat - 1].ruled_out;
  const nations = Object.keys(data.sets).filter((nation) => !ruledOut.includes(nation));
  /** @param {string} nation */
  const items = (nation) => data.sets[nation].filter((item) => equipment.includes(item)).length;
  const nation = identity ?? nations.toSorted((a, b) => items(b) - items(a))[0];
  const held = items(nation);
  return { nation: held || identity ? nation : null, size: Math.min(held + wild, FULL_SET) };
}

/**
 * @param {Review} review
 * @param {Game} game
 * @returns {Chart}
 */
export function chart({ moves }, game) {
  /** @type {(seat: number, scale: Scale) => Element} */
  function line(seat, { x, y }) {
    const lacking = [FULL_SET, ...moves.map((move) => move.lacking[seat - 1])];
    const last = lacking.includes(null) ? lacking.indexOf(null) : moves.length;
    // Level players run side by side, and not on top of one another.
    const lane = (seat - (game.seats.length + 1) / 2) * APART;
    /** @param {number} move */
    const height = (move) => y(1 - (lacking[move] ?? lacking[move - 1]) / FULL_SET) + lane;
    let path = `M${x(0)} ${height(0)}`;
    for (let move = 1; move <= last; move++) {
      if (height(move) !== height(move - 1)) path += `H${x(move)}V${height(move)}`;
    }
    const ending = game.outcome?.winner === seat ? "★" : lacking[last] === null ? "✕" : "";
    return svg(
      "g",
      { class: `runner seat-${seat}` },
      svg("path", { d: `${path}H${x(last)}` }),
      svg("text", { x: x(last), y: height(last) + 5 }, ending),
    );
  }

  return {
    title: "The race",
    caption: "Items of each spy’s own set · ✕ out · ★ won",
    ticks: ["0", "1", "2", "3", "Full"],
    marks: (scale) => game.seats.map(({ seat }) => line(seat, scale)),
    key: game.seats.map(({ seat }) => html("li", {}, seatChip(seat), nameOf(game, seat))),
  };
}
