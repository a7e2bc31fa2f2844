// The picture of a game that has none: the facts of its view, and the words that the agents read.

import { html, setChildren } from "../dom.js";
import { latestOnly } from "./latest.js";
import { nameOf, seatChip } from "./names.js";

export function createPicture(stage, details, switches, source) {
  const turn = html("p", { class: "turn-line" });
  const facts = html("div", { class: "facts" });
  const page = html("pre");
  const summary = html("summary", {}, "As an agent would read it");
  const words = html("details", { class: "rules" }, summary, page);
  stage.append(turn, facts);
  details.append(words);

  return latestOnly(async ({ version }) => {
    const { game, text, fields } = await source.words(version);
    // A text of several lines is likely a drawing of the board.
    if (!page.textContent) words.open = text.trim().includes("\n");
    page.textContent = text;
    setChildren(turn, standing(game));
    setChildren(facts, shown(Object.fromEntries(fields.map((field) => [field, game[field]]))));
  });
}

function standing(game) {
  const seat = game.to_move ?? game.outcome?.winner;
  if (!seat) return game.outcome ? "The game is over" : "Waiting for players";
  return [seatChip(seat), html("span", {}, nameOf(game, seat), game.outcome ? " won" : " to move")];
}

function shown(value) {
  if (value === null || (typeof value === "object" && !Object.keys(value).length)) {
    return html("span", { class: "nothing" }, "None to see");
  }
  if (Array.isArray(value)) return html("div", { class: "several" }, value.map(shown));
  if (typeof value !== "object") {
    return html("span", { class: "fact" }, value === true ? "Yes" : value === false ? "No" : value);
  }
  // An action's `type` only repeats the name of the field that holds it.
  const fields = Object.entries(value).filter(([key], _, all) => key !== "type" || all.length < 2);
  const row = ([key, each]) =>
    html("div", {}, html("dt", {}, key.replaceAll("_", " ")), html("dd", {}, shown(each)));
  return html("dl", {}, fields.map(row));
}
