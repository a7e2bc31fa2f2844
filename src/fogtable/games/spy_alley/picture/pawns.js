// The pawns, which hop from space to space.

import { prefersStillness, svg } from "../../dom.js";
import { place } from "./art.js";
import { CENTRES } from "./board.js";
import data from "./data.js";

const LONGEST_MOVE = 6;
const HOP = { milliseconds: 110, height: 20 };

export class Pawns {
  #pawns = new Map();

  constructor(board) {
    this.layer = board.appendChild(svg("g"));
  }

  /** `standing` is `[{seat, space}]`. `via` is where the mover landed before it was sent back. */
  show(standing, turn, { isStep, via }) {
    for (const [seat, { element }] of this.#pawns) {
      element.classList.toggle("out", !standing.some((pawn) => pawn.seat === seat));
    }
    for (const { seat, space } of standing) {
      const crowd = standing.filter((pawn) => pawn.space === space).map((pawn) => pawn.seat);
      const spot = spotIn(space, crowd.indexOf(seat), crowd.length);
      const pawn = this.#pawns.get(seat) ?? this.#add(seat);
      pawn.element.classList.toggle("turn", seat === turn);
      pawn.element.dataset.space = space;
      if (String(spot) === String(pawn.spot)) continue;
      pawn.element.style.transform = translation(spot);
      pawn.motion?.cancel();
      if (pawn.spot && !prefersStillness()) {
        const hops = isStep && space !== pawn.space ? route(pawn.space, via ?? space) : [];
        const stops = (via === undefined ? hops.slice(0, -1) : hops).map((stop) => CENTRES[stop]);
        pawn.motion = travel(pawn.element, [pawn.spot, ...stops, spot], hops.length > 0);
      }
      Object.assign(pawn, { space, spot });
    }
  }

  #add(seat) {
    const figure = svg(
      "g",
      { class: "figure" },
      svg("ellipse", { class: "halo", cy: 24, rx: 29, ry: 11 }),
      place("spy", 0, -4, 48, 64),
      svg("text", { y: 21 }, seat),
    );
    const pawn = {
      element: this.layer.appendChild(svg("g", { class: `pawn seat-${seat}` }, figure)),
    };
    this.#pawns.set(seat, pawn);
    return pawn;
  }
}

/** Pawns that share a space stand side by side, in two rows if there are many. */
function spotIn(space, index, crowd) {
  const perRow = crowd > 3 ? Math.ceil(crowd / 2) : crowd;
  const across = (index % perRow) - (perRow - 1) / 2;
  const down = crowd > 3 ? Math.floor(index / perRow) * 36 - 14 : -6;
  return [CENTRES[space][0] + across * (perRow > 2 ? 30 : 42), CENTRES[space][1] + down];
}

/** The spaces that one move passes, its last included, or none if no move leads there. */
function route(from, to) {
  let paths = [[from]];
  for (let steps = 0; steps < LONGEST_MOVE; steps++) {
    paths = paths.flatMap((path) => data.spaces[path.at(-1)].next.map((next) => [...path, next]));
    const found = paths.find((path) => path.at(-1) === to);
    if (found) return found.slice(1);
  }
  return [];
}

function travel(element, points, isHopping) {
  const frames = points.flatMap(([x, y], index) => {
    const next = points[index + 1];
    if (!next || !isHopping) return [[x, y]];
    return [
      [x, y],
      [(x + next[0]) / 2, (y + next[1]) / 2 - HOP.height],
    ];
  });
  return element.animate(
    frames.map((point) => ({ transform: translation(point) })),
    { duration: Math.max(200, HOP.milliseconds * (points.length - 1)), easing: "ease-in-out" },
  );
}

const translation = ([x, y]) => `translate(${x}px, ${y}px)`;
