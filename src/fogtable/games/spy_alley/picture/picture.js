// Spy Alley for spectators.

import { html, setChildren } from "../../dom.js";
import { createBoard } from "./board.js";
import { createCentre } from "./centre.js";
import { Pawns } from "./pawns.js";
import { bestSet } from "./race.js";
import { legend, scorecard } from "./scorecards.js";
import { unmask } from "./secrets.js";
import { leadOf, turnOf } from "./status.js";

export { chart } from "./race.js";
export { aside, losses } from "./secrets.js";

export const pace = 850;

export const verdicts = {
  unmasking: { label: "Spy unmasked", sign: "!", tone: "good" },
  wrong_guess: { label: "Wrong free guess", sign: "?!", tone: "plain" },
  false_charge: { label: "False accusation", sign: "?", tone: "warn" },
  impossible_accusation: { label: "Impossible accusation", sign: "??", tone: "bad" },
  missed_win: { label: "Missed win", sign: "??", tone: "bad" },
  winning_move: { label: "Winning move", sign: "!!", tone: "good" },
};

/** How an accusation turned out is worth pointing out at once, long before the review. */
export function highlight(events) {
  const accusation = events.find(({ type }) => type === "accusation_made");
  if (!accusation) return null;
  if (accusation.correct) return "unmasking";
  return accusation.free ? "wrong_guess" : "false_charge";
}

export function createSketch(stage) {
  const pawns = new Pawns(stage.appendChild(createBoard()));
  return ({ pawns: standing, turn }) => pawns.show(standing, turn, { isStep: true });
}

export function createPicture(stage, details) {
  const turn = html("p", { class: "turn-line", id: "turn" });
  const lead = html("p", { id: "lead" });
  stage.append(html("div", { class: "spy-status" }, turn, lead));
  const board = stage.appendChild(createBoard());
  const showCentre = createCentre(board);
  const pawns = new Pawns(board);
  const cards = details.appendChild(html("div", { class: "scorecards" }));
  details.append(legend());

  return function show(scene) {
    const { game, events, isStep, secrets } = scene;
    const { players, game_state: state } = game.game_board;
    const standing = players
      .filter((player) => player["active?"] && game.seats.some(({ seat }) => seat === player.seat))
      .map(({ seat, location }) => ({ seat, space: location.id }));
    const wasSentBack = events.some(({ type }) => type === "move_back");
    const landing = events.find(({ type }) => type === "player_movement")?.space_id;
    pawns.show(standing, game.to_move, { isStep, via: wasSentBack ? landing : undefined });
    showCentre(scene);

    const choices = state.name === "move_option" ? state.options : [];
    board.querySelectorAll(".space").forEach((space, number) => {
      space.classList.toggle("landed", number === landing);
      space.classList.toggle("choice", choices.includes(number));
    });
    const places = standing.map(({ seat, space }) => `seat ${seat} on ${space}`);
    board.setAttribute("aria-label", `The board, with ${places.join(", ")}`);

    const known = secrets && unmask(secrets, game.last_action_id);
    const sets = players.map((player) => ({
      seat: player.seat,
      ...bestSet(game, player, known?.get(player.seat).identity),
    }));
    const running = sets.filter(({ seat }) => standing.some((pawn) => pawn.seat === seat));
    setChildren(turn, turnOf(game));
    setChildren(lead, leadOf(game, running, Boolean(known)));
    cards.dataset.players = players.length;
    setChildren(
      cards,
      players.map((player, index) => scorecard(game, player, known?.get(player.seat), sets[index])),
    );
  };
}
