// @ts-check
// The line over the board: whose turn it is, what they may do, and who is ahead.

import { html } from "../../dom.js";
import { nameOf, seatChip } from "../../watch/names.js";
import { FULL_SET } from "./race.js";

/** @import { Game } from "../../watch/types.js" */

/** @type {Record<string, string>} */
const CHOICES = {
  move_option: "take the alley or stay on the ring",
  buy_equipment: "buy or pass",
  confiscate_materials: "take an item or pass",
  spy_eliminator: "guess a spy for free, or pass",
  choose_new_spy_identity: "keep their identity or swap it",
};

/** @param {Game} game */
export function turnOf(game) {
  const seat = game.to_move ?? game.outcome?.winner;
  if (!seat) return game.outcome ? "Nobody won" : "Waiting for players";
  const { players, game_state: state } = game.game_board;
  const opening = players[seat - 1].move_card_count
    ? "roll, play a card or accuse"
    : "roll or accuse";
  const words = game.outcome ? " won" : ` to move: ${CHOICES[state.name] ?? opening}`;
  return [seatChip(seat), html("span", {}, nameOf(game, seat), words)];
}

/**
 * @param {Game} game
 * @param {{ seat: number, size: number }[]} sets those of the players who are still in
 * @param {boolean} isKnown whether they are the players' own sets
 */
export function leadOf(game, sets, isKnown) {
  const most = Math.max(0, ...sets.map(({ size }) => size));
  if (game.outcome || !most) return null;
  const leaders = sets.filter(({ size }) => size === most);
  const score = `${most} of ${FULL_SET}`;
  if (leaders.length > 1)
    return [...leaders.map(({ seat }) => seatChip(seat)), `level at ${score}`];
  const words = `${isKnown ? " is" : " looks"} ahead, with ${score}`;
  return html("span", {}, nameOf(game, leaders[0].seat), words);
}
