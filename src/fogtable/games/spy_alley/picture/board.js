// The printed board: a ring of 24 squares round a city, and the alley that cuts through it.

import { svg } from "../../dom.js";
import { capital, place } from "./art.js";
import data from "./data.js"; // made by the server, from `PICTURE.data`

const SQUARE = 100;
const [COLUMNS, ROWS] = [8, 6];

const run = (length, at) => Array.from({ length }, (_, index) => at(index));
const RING = [
  ...run(ROWS - 1, (step) => [0, ROWS - 1 - step]),
  ...run(COLUMNS - 1, (step) => [step, 0]),
  ...run(ROWS - 1, (step) => [COLUMNS - 1, step]),
  ...run(COLUMNS - 1, (step) => [COLUMNS - 1 - step, ROWS - 1]),
].map((square) => square.map((index) => (index + 0.5) * SQUARE));
const ALLEY = [
  [646, 240],
  [578, 172],
  [483, 160],
  [387, 160],
  [291, 160],
  [196, 176],
  [160, 266],
  [176, 361],
  [240, 436],
];

/** The middle of each space. */
export const CENTRES = [...RING, ...ALLEY];

const LABELS = {
  draw_move_card: "Move card",
  take_another_turn: "Go again",
  sold_top_secret_information: "Sell secrets",
  spy_alley_entrance: "Alley gate",
  border_crossing: "Border",
  move_back: "Go back",
  spy_eliminator: "Eliminator",
  confiscate_materials: "Confiscate",
};

export function createBoard() {
  return svg(
    "svg",
    { class: "spy-board", viewBox: "-10 -10 820 620", role: "img", "aria-label": "The board" },
    svg("rect", { class: "edge", x: -10, y: -10, width: 820, height: 620, rx: 18 }),
    place("city", 400, 300, 600, 400),
    lane(),
    svg("text", { class: "name", x: 440, y: 272 }, "Spy Alley"),
    data.spaces.map(space),
  );
}

/** A smooth road from the entrance, under the alley's spaces, back to the ring. */
function lane() {
  const entrance = data.spaces.findIndex(({ next }) => next.length > 1);
  const points = [CENTRES[entrance], ...ALLEY, CENTRES[data.spaces.at(-1).next[0]]];
  const d = `M${points.join("L")}`;
  return svg("g", { class: "lane" }, svg("path", { d }), svg("path", { d }), svg("path", { d }));
}

function space({ kind, name, nationality, ware, money }, number) {
  const inAlley = number >= RING.length;
  const label = capital(nationality ?? LABELS[kind] ?? name);
  const icon = ware ?? (kind === "buy_password" ? "password" : kind);
  const lift = inAlley || nationality ? -9 : -6;
  const price = money !== 0 && `${money > 0 ? "+" : "−"}$${Math.abs(money)}`;
  const foot = kind === "buy_password" ? "password" : (inAlley && price) || label;
  return svg(
    "g",
    {
      class: `space ${kind}${inAlley ? " alley" : ""}`,
      transform: `translate(${CENTRES[number]})`,
    },
    svg("title", {}, `${number}: ${name}`),
    inAlley
      ? svg("circle", { class: "ground", r: 42 })
      : svg("rect", { class: "ground", x: -48, y: -48, width: 96, height: 96, rx: 9 }),
    svg(
      "g",
      { class: "emblem" },
      nationality
        ? [
            place(icon, -16, lift, 28, 28, { class: "line" }),
            place(nationality, 17, lift, 30, 20),
            svg("rect", { class: "hem", x: 2, y: lift - 10, width: 30, height: 20 }),
          ]
        : place(icon, 0, lift, inAlley ? 34 : 42, undefined, { class: "line" }),
    ),
    svg("text", { class: "label", y: inAlley ? 21 : 35 }, foot),
    kind === "buy_password" && svg("text", { class: "label", y: 22 }, label),
    !inAlley && price && svg("text", { class: "price", x: 42, y: -33 }, price),
    svg("text", { class: "number", x: inAlley ? 0 : -41, y: inAlley ? -29 : -34 }, number),
  );
}
