// Each player's scorecard: money, cards, the items held, and who they are if that is known.

import { html } from "../../dom.js";
import { LETTERS, capital, inline } from "./art.js";
import data from "./data.js";

const NATIONS = Object.keys(data.sets);
const wareOf = (item) => item.split(" ")[1];

/** `known` is `{identity, cards}`, or undefined while the player is masked. */
export function scorecard(game, player, known) {
  const { seat, money, move_card_count: cards, wild_cards: wild } = player;
  const name = game.seats.find((each) => each.seat === seat)?.name ?? "Free seat";
  const isOut = !player["active?"];
  const won = game.outcome?.winner === seat;
  const states = [isOut && "out", (game.to_move === seat || won) && "turn"].filter(Boolean);
  const hand = known?.cards.length ? known.cards.join(" ") : null;
  return html(
    "section",
    { class: `card scorecard seat-${seat} ${states.join(" ")}`, "aria-label": `Seat ${seat}` },
    html(
      "header",
      {},
      html("span", { class: "seat" }, seat),
      html("bdi", { title: name }, name),
      won && html("span", { class: "badge won" }, "Won"),
      isOut ? html("span", { class: "chip" }, "Out") : html("b", { class: "money" }, `$${money}`),
    ),
    items(player, known?.identity),
    html(
      "p",
      {},
      identity(known?.identity, isOut),
      !isOut && count("draw_move_card", cards, hand ? `Move cards (${hand})` : "Move cards"),
      !isOut && count("wild", wild, "Wild cards"),
    ),
  );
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

function count(icon, number, label) {
  const attributes = {
    class: "count",
    title: label,
    role: "img",
    "aria-label": `${label}: ${number}`,
  };
  return html("span", attributes, inline(icon, "line"), number);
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
