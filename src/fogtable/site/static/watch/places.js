// @ts-check
// Which frame a link leads to. Some frames are no move, and the page may hold none of them yet.

import { noteOn } from "./reel.js";

/** @import { Reel } from "./reel.js" */
/** @import { Note, Place, Source } from "./types.js" */

/**
 * Null if the game has not come that far. For a step that a saved replay lacks, it is the one
 * before, which has the same board.
 * @param {Place} place
 * @param {Reel} reel
 * @param {Source} source
 * @returns {Promise<number | null>}
 */
export async function versionAt(place, { game, last, notes }, source) {
  /**
   * The first version from `low` that passes, or else `high`.
   * @param {number} low
   * @param {number} high
   * @param {(note: Note) => boolean} passes
   */
  async function bisect(low, high, passes) {
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (passes(notes.get(middle) ?? noteOn(await source.frame(middle)))) high = middle;
      else low = middle + 1;
    }
    return high;
  }

  // Only the steps that are no move are in doubt, so most links cost no request.
  if ("move" in place) {
    const movesSince = game.last_action_id - place.move;
    if (movesSince < 0) return null;
    return bisect(place.move + 1, last - movesSince, ({ move }) => move >= place.move);
  }
  const wanted = Math.max(place.tableVersion, 1);
  if (wanted > game.version) return null;
  const [low, high] = [Math.max(last - (game.version - wanted), 1), Math.min(wanted, last)];
  return (await bisect(low + 1, high + 1, ({ tableVersion }) => tableVersion > wanted)) - 1;
}
