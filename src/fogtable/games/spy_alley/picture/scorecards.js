// Each player's scorecard: their best set, the items held, cards, money, and who they are if known.

import { html } from "../../dom.js";
import { botMark, nameOf } from "../../watch/names.js";
import { LETTERS, capital, inline } from "./art.js";
import data from "./data.js";
import { FULL_SET } from "./race.js";

const NATIONS = Object.keys(data.sets);
const wareOf = (item) => item.split(" ")[1];

/** `known` is the player's entry from `unmask`, or undefined while the player is masked. */
export function scorecard(game, player, known, best) {
  const { seat, money, move_card_count: cards, wild_cards: wild } = player;
  const isOut = !player["active?"];
  const won = game.outcome?.winner === seat;
  const states = [isOut && "out", (game.to_move === seat || won) && "turn"].filter(Boolean);
  const hand = known?.cards.map((card) => html("b", { class: "move-card" }, card));
  return html(
    "section",
    { class: `card scorecard seat-${seat} ${states.join(" ")}`, "aria-label": `Seat ${seat}` },
    html(
      "header",
      {},
      html("span", { class: "seat" }, seat),
      nameOf(game, seat),
      botMark(game, seat),
      won && html("span", { class: "badge won" }, "Won"),
    ),
    html("p", { class: "best" }, isOut ? html("b", {}, "Out") : progress(best, known)),
    items(player, known?.identity),
    html("p", {}, identity(known?.identity, isOut), known?.former && choice(known)),
    !isOut &&
      html(
        "p",
        { class: "purse" },
        html("span", { class: "money" }, `$${money}`),
        count("wild", wild, "Wild cards"),
        count("draw_move_card", hand?.length ? hand : cards, "Move cards"),
      ),
  );
}

/** What the drawings on the scorecards stand for. */
export function legend() {
  const entry = (icon, words) => html("span", {}, inline(icon, "line"), words);
  return html(
    "p",
    { class: "spy-legend" },
    html("b", {}, "A set:"),
    data.sets[NATIONS[0]].map((item) => entry(wareOf(item), wareOf(item))),
    entry("wild", "wild card, for any one item"),
    entry("draw_move_card", "move cards"),
  );
}

function progress({ nation, size }, known) {
  const words = known ? "own set" : nation ? `best set, ${capital(nation)}` : "best set";
  return [html("b", {}, `${size} of ${FULL_SET}`), html("small", {}, words)];
}

function identity(nationality, isOut) {
  if (!nationality) return html("span", { class: "identity masked" }, "Masked");
  return html(
    "span",
    { class: "identity" },
    inline(nationality, "flag"),
    (isOut ? "Was " : "") + capital(nationality),
  );
}

function choice({ identity, dealt }) {
  const words = identity === dealt ? "kept" : `swapped from ${capital(dealt)}`;
  return html("small", { class: "chosen" }, words);
}

function count(icon, shown, label) {
  const name = html(
    "span",
    { title: label, role: "img", "aria-label": label },
    inline(icon, "line"),
  );
  return html("span", { class: "count" }, name, shown);
}

/** A column for each nationality. Four in one's own, wild cards included, are a full set. */
function items({ equipment }, own) {
  const column = (nation) =>
    html(
      "span",
      { class: nation === own ? "set own" : "set" },
      html("span", { title: capital(nation) }, inline(nation, "flag"), LETTERS[nation]),
      data.sets[nation].map((item) =>
        html(
          "i",
          { class: equipment.includes(item) && "held", title: item },
          inline(wareOf(item), "line"),
        ),
      ),
    );
  const label = `Holds ${equipment.join(", ") || "nothing"}`;
  return html("div", { class: "sets", role: "img", "aria-label": label }, NATIONS.map(column));
}
