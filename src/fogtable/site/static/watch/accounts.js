// @ts-check
// How the game went for each seat, in the review's words.

import { byId, html, setChildren } from "../dom.js";
import { hashOf } from "./address.js";
import { botMark, nameOf, seatChip, withNames } from "./names.js";

/** @import { Game, Note, Review, Standing } from "./types.js" */

const PLACES = ["1st", "2nd", "3rd"];

/**
 * @param {Review} review
 * @param {Game} game
 * @param {Note[]} forfeits
 */
export function showAccounts({ summary }, game, forfeits) {
  const standings = summary.seats?.filter(({ account }) => account?.length) ?? [];
  if (!standings.length) return;

  /** @param {Standing} standing */
  function entry({ seat, place, last_move: move, account = [] }) {
    const forfeit = forfeits.find((note) => note.seat === seat);
    const link = forfeit ? hashOf(forfeit) : move && `#${move}`;
    const ending = game.outcome?.winner === seat ? "See the win" : "See the exit";
    return html(
      "li",
      { "data-seat": seat },
      html(
        "header",
        {},
        html("span", { class: "chip" }, PLACES[place - 1] ?? `${place}th`),
        seatChip(seat),
        nameOf(game, seat),
        botMark(game, seat),
        link ? html("a", { href: link }, ending) : null,
      ),
      html(
        "ul",
        {},
        account.map((sentence) => html("li", {}, withNames(game, sentence))),
      ),
    );
  }

  const card = byId("accounts");
  setChildren(byId("standings"), standings.toSorted((a, b) => a.place - b.place).map(entry));
  card.hidden = false;
  // The board is out of sight from down here.
  for (const link of card.querySelectorAll("a")) {
    link.addEventListener("click", () => byId("stage").scrollIntoView({ block: "nearest" }));
  }
}
