// @ts-check
// How the game went for each seat, in the review's words.

import { byId, html, setChildren } from "../dom.js";
import { hashOf } from "./address.js";
import { botMark, nameOf, seatChip, withNames } from "./names.js";

/** @import { Game, Note, Review, Secrets, Standing } from "./types.js" */

const PLACES = ["1st", "2nd", "3rd"];

/**
 * @param {Review} review
 * @param {Game} game
 * @param {Note} end the game's last step
 * @param {Secrets | null} secrets null in a game of one seat
 */
export function showAccounts({ summary }, game, end, secrets) {
  const standings = summary.seats?.filter(({ account }) => account?.length) ?? [];
  if (!standings.length) return;

  /** @param {Standing} standing */
  function entry({ seat, place, last_move: move, account = [] }) {
    const hasWon = game.outcome?.winner === seat;
    const forfeit = secrets?.moves.find((each) => each.type === "forfeit" && each.seat === seat);
    const exit = forfeit ? `#v${forfeit.version}` : move && `#${move}`;
    const link = hasWon || !secrets ? hashOf(end) : exit;
    const ending = hasWon ? "See the win" : "See the exit";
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
