// @ts-check
// A graph of a finished game, with a cursor at the move on show.

import { byId, setAttributes, setChildren, svg } from "../dom.js";

/** @import { Chart, Scale } from "./types.js" */

const MARGIN = { left: 36, right: 6, top: 18, bottom: 10 };

/**
 * @param {Chart} chart
 * @param {number} moves how many the game had
 * @param {(move: number) => void} seek called for a press or a drag on the graph
 * @returns {(move: number) => void} moves the cursor
 */
export function createGraph({ title, caption, ticks, marks, key }, moves, seek) {
  const graph = byId("graph");
  const cursor = svg("line", { class: "cursor", y1: MARGIN.top - 4, y2: "100%" });
  let shown = 0;

  /** @returns {Scale} */
  function scale() {
    const slot = (graph.clientWidth - MARGIN.left - MARGIN.right) / moves;
    const height = graph.clientHeight - MARGIN.top - MARGIN.bottom;
    return {
      slot,
      x: (move) => MARGIN.left + Math.max(move - 0.5, 0) * slot,
      y: (share) => MARGIN.top + (1 - share) * height,
    };
  }

  /** @param {number} move */
  function point(move) {
    shown = move;
    const x = scale().x(move);
    setAttributes(cursor, { x1: x, x2: x });
  }

  function draw() {
    const rules = ticks.flatMap((label, index) => {
      const y = scale().y(index / (ticks.length - 1));
      return [
        svg("line", { class: "rule", x1: MARGIN.left, x2: "100%", y1: y, y2: y }),
        svg("text", { y: y + 3 }, label),
      ];
    });
    setChildren(graph, rules, cursor, marks(scale()));
    point(shown);
  }

  /** @param {PointerEvent} event */
  function scrub(event) {
    if (event.buttons !== 1) return;
    const x = event.clientX - graph.getBoundingClientRect().left - MARGIN.left;
    seek(Math.max(1, Math.min(Math.ceil(x / scale().slot), moves)));
  }

  byId("subject").textContent = title;
  byId("accuracy").textContent = caption;
  graph.setAttribute("aria-label", `${title}: ${caption}`);
  setChildren(byId("tally"), key);
  byId("report").hidden = false;
  graph.addEventListener("pointerdown", scrub);
  graph.addEventListener("pointermove", scrub);
  new ResizeObserver(draw).observe(graph);
  return point;
}
