// The review of a finished game: a graph of the risk taken, and a tally of the verdicts.

import { html, svg } from "../dom.js";
import { percent, sign } from "./commentary.js";

/** Null for a review that knows nothing of risks. `loss` is the move that lost, if one did. */
export function riskChart({ moves, summary }, describe, loss) {
  if (!moves.some((entry) => typeof entry.risk === "number")) return null;

  function marks({ x: xOf, y: yOf, slot }) {
    const width = Math.max(2, Math.min(slot - 2, 12));
    const marks = [];
    let survival = 1;
    let total = `M${xOf(0)} ${yOf(0)}`;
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
    const end = xOf(moves.length + 0.5);
    return [svg("path", { class: "total", d: `${total}H${end}V${yOf(0)}z` }), ...marks];
  }

  const survival = moves.reduce((survival, { risk }) => survival * (1 - (risk ?? 0)), 1);
  // Enough guesses would round up to a certainty.
  const danger = moves.some(({ risk }) => risk === 1) ? 1 : 1 - Math.max(survival, Number.EPSILON);
  const blunders = `${summary.blunders} ${summary.blunders === 1 ? "blunder" : "blunders"}`;
  const cause = loss && describe(moves[loss - 1].verdict).label.toLowerCase();
  const lost = loss ? `Lost at move ${loss}: ${cause} · ` : "";
  // A luck-free game goes on after its loss, where the summary stops.
  const until = loss < moves.length ? " until then" : "";
  const together = `all risks together (shaded): ${percent(danger)}`;
  return {
    title: "Risk taken",
    caption: `${lost}${blunders} in ${summary.graded} graded moves${until} · ${together}`,
    ticks: [0, 0.5, 1].map(percent),
    marks,
    key: tally(moves, describe),
  };
}

function tally(moves, describe) {
  const counts = new Map();
  for (const { verdict } of moves) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts].map(([name, count]) =>
    html("li", {}, sign(describe(name)), describe(name).label, html("b", {}, count)),
  );
}
