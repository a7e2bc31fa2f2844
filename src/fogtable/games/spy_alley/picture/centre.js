// The middle of the board: the two piles, and the die or card of the latest move.

import { prefersStillness, setChildren, svg } from "../../dom.js";
import { place } from "./art.js";

// Each face's pips, as places in a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const TUMBLE = [{ transform: "rotate(-100deg) scale(0.6)", opacity: 0.2 }, {}];

const isThrow = ({ type }) => type === "die_rolled" || type === "move_card_used";

export function createCentre(board) {
  const thrown = svg("g", { class: "thrown" });
  const piles = svg("g");
  board.append(piles, svg("g", { transform: "translate(440 356) rotate(-6)" }, thrown));

  return function show({ game, events, isStep }) {
    const { move_card_pile_size: cards, free_gift_pile_size: gifts } = game.game_board;
    setChildren(piles, pile("draw_move_card", 338, cards), pile("draw_free_gift", 542, gifts));
    const latest = [...game.recent_events, ...events].findLast(isThrow);
    setChildren(thrown, latest ? face(latest) : die(null));
    if (isStep && events.some(isThrow) && !prefersStillness()) {
      thrown.animate(TUMBLE, { duration: 320, easing: "ease-out" });
    }
  };
}

function face({ type, number_rolled: rolled, card }) {
  if (type === "die_rolled") return die(rolled);
  return [
    svg("title", {}, `Move card ${card}`),
    svg("rect", { x: -28, y: -38, width: 56, height: 76, rx: 8 }),
    svg("text", { y: 14 }, card),
  ];
}

function die(number) {
  const pip = (at) =>
    svg("circle", { cx: ((at % 3) - 1) * 17, cy: (Math.floor(at / 3) - 1) * 17, r: 6 });
  return [
    svg("title", {}, number ? `The die shows ${number}` : "The die"),
    svg("rect", { x: -33, y: -33, width: 66, height: 66, rx: 14 }),
    ...(number ? PIPS[number - 1].map(pip) : [svg("text", { y: 14 }, "?")]),
  ];
}

function pile(kind, x, size) {
  const card = (shift) =>
    svg("rect", { x: shift - 27, y: shift - 37, width: 54, height: 74, rx: 7 });
  return svg(
    "g",
    { class: `pile ${kind}`, transform: `translate(${x} 356)` },
    svg("title", {}, `${size} ${kind === "draw_move_card" ? "move cards" : "free gifts"} left`),
    card(4),
    card(0),
    place(kind, 0, -10, 30, 30, { class: "line" }),
    svg("text", { y: 26 }, size),
  );
}
