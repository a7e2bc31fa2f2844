// The review of a finished game: a graph of the risk taken, and a tally of the verdicts.

import { byId, html, setAttributes, setChildren, svg } from "../dom.js";
import { percent, sign } from "./commentary.js";

const MARGIN = { left: 34, top: 18, bottom: 6 };

/** Gives a function that moves the graph's cursor. `seek(move)` is called for a click on it. */
export function createReport({ moves, summary }, describe, seek) {
  if (!moves.some((entry) => typeof entry.risk === "number")) return () => {};
  const graph = byId("graph");
  const cursor = svg("line", { class: "cursor", y1: MARGIN.top - 4, y2: "100%" });
  const slot = () => (graph.clientWidth - MARGIN.left) / moves.length;
  const xOf = (move) => MARGIN.left + Math.max(move - 0.5, 0) * slot();
  const yOf = (risk) => MARGIN.top + (1 - risk) * (graph.clientHeight - MARGIN.top - MARGIN.bottom);
  let shown = 0;

  function point(move) {
    shown = move;
    setAttributes(cursor, { x1: xOf(move), x2: xOf(move) });
  }

  function draw() {
    const width = Math.max(2, Math.min(slot() - 2, 12));
    const marks = [];
    let survival = 1;
    let total = `M${MARGIN.left} ${yOf(0)}`;
    let lastSign = -Infinity;
    moves.forEach(({ risk, verdict }, index) => {
      if (!risk) return;
      const { tone, label, sign } = describe(verdict);
      const x = xOf(index + 1);
      const y = Math.min(yOf(risk), yOf(0) - 2);
      survival *= 1 - risk;
      total += `H${x}V${yOf(1 - survival)}`;
      const title = svg("title", {}, `Move ${index + 1}: ${label}, ${percent(risk)}`);
      const box = { x: x - width / 2, y, width, height: yOf(0) - y, rx: 1.5 };
      marks.push(svg("rect", { class: `risk ${tone}`, ...box }, title));
      if (x - lastSign < 12) return;
      marks.push(svg("text", { class: `sign ${tone}`, x, y: y - 4 }, sign));
      lastSign = x;
    });
    const rules = [0, 0.5, 1].flatMap((risk) => [
      svg("line", { class: "rule", x1: MARGIN.left, x2: "100%", y1: yOf(risk), y2: yOf(risk) }),
      svg("text", { y: yOf(risk) + 3 }, percent(risk)),
    ]);
    const area = svg("path", { class: "total", d: `${total}H${graph.clientWidth}V${yOf(0)}z` });
    setChildren(graph, rules, area, cursor, marks);
    point(shown);
  }

  function scrub(event) {
    if (event.buttons !== 1) return;
    const x = event.clientX - graph.getBoundingClientRect().left - MARGIN.left;
    seek(Math.max(1, Math.min(Math.ceil(x / slot()), moves.length)));
  }

  const danger = 1 - moves.reduce((survival, { risk }) => survival * (1 - (risk ?? 0)), 1);
  const blunders = `${summary.blunders} ${summary.blunders === 1 ? "blunder" : "blunders"}`;
  byId("accuracy").textContent =
    `${blunders} in ${summary.graded} graded moves · all risks together (shaded): ${percent(danger)}`;
  graph.setAttribute("aria-label", `The risk of each move. Together: ${percent(danger)}.`);
  setChildren(byId("tally"), tally(moves, describe));
  byId("report").hidden = false;
  graph.addEventListener("pointerdown", scrub);
  graph.addEventListener("pointermove", scrub);
  new ResizeObserver(draw).observe(graph);
  return point;
}

function tally(moves, describe) {
  const counts = new Map();
  for (const { verdict } of moves) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts].map(([name, count]) =>
    html("li", {}, sign(describe(name)), describe(name).label, html("b", {}, count)),
  );
}
