// @ts-check
// The button that goes to the move that lost, and then to each other mistake.

import { byId } from "../dom.js";

/** @import { Game, Grade, Loss, Note } from "./types.js" */

export class Mistakes {
  #button = byId("mistake");
  /** @type {Map<number, boolean>} by move, in the order of the tour: whether it was a fault */
  #stops = new Map();
  #visited = -1;

  /** @param {(move: number) => void} seek */
  constructor(seek) {
    this.#button.addEventListener("click", () => {
      this.#visited = (this.#visited + 1) % this.#stops.size;
      seek([...this.#stops.keys()][this.#visited]);
    });
  }

  /**
   * @param {Game} game
   * @param {Loss[]} losses
   * @param {[number, Grade][]} faults by move
   */
  list({ seats }, losses, faults) {
    // People come to see their own agent. The bots' slips count only where bots alone played.
    const visitors = seats.filter(({ bot }) => !bot);
    const watched = new Set((visitors.length ? visitors : seats).map(({ seat }) => seat));
    for (const { seat, move, isFault } of losses.toSorted((a, b) => b.move - a.move)) {
      if (watched.has(seat)) this.#stops.set(move, isFault);
    }
    for (const [move, { seat = 1 }] of faults) if (watched.has(seat)) this.#stops.set(move, true);
    this.#button.hidden = !this.#stops.size;
  }

  /** @param {Note} note */
  includes({ isAction, move }) {
    return isAction && this.#stops.has(move);
  }

  /** @param {Note} note the one on show */
  mark(note) {
    const moves = [...this.#stops.keys()];
    const isUnderWay = this.#visited >= 0;
    if (isUnderWay && this.includes(note)) {
      this.#visited = moves.indexOf(note.move);
      const what = this.#stops.get(note.move) ? "Mistake" : "Losing move,";
      this.#button.textContent = `${what} ${this.#visited + 1} of ${moves.length}`;
    } else {
      const next = moves[(this.#visited + 1) % moves.length];
      const what = this.#stops.get(next) ? "mistake" : "losing move";
      this.#button.textContent = `Jump to the ${what}`;
    }
  }
}
