// Minesweeper for spectators.

import { html, setChildren } from "../../dom.js";
import { Minefield } from "./minefield.js";

export const pace = 450;

export const verdicts = {
  opening: { label: "Opening", sign: "•", tone: "plain" },
  safe: { label: "Safe", sign: "✓", tone: "good" },
  forced_guess: { label: "Forced guess", sign: "!?", tone: "warn" },
  needless_guess: { label: "Needless guess", sign: "?", tone: "bad" },
  known_mine: { label: "Known mine", sign: "??", tone: "bad" },
  proven_flag: { label: "Proven flag", sign: "⚑", tone: "good" },
  unproven_flag: { label: "Unproven flag", sign: "⚐", tone: "plain" },
  wrong_flag: { label: "Wrong flag", sign: "×", tone: "bad" },
  unflag: { label: "Flag removed", sign: "–", tone: "plain" },
};

export function createSketch(stage) {
  const field = new Minefield(stage, { axes: false });
  return ({ rows, last }) => field.show({ rows, last, isStep: true });
}

export function createPicture(stage, details) {
  const flags = html("span", { id: "flags-left" });
  const cleared = html("span", { id: "cleared" });
  const progress = html("progress", { "aria-hidden": true });
  const zoom = html("button", { type: "button", class: "switch", role: "switch" }, "Zoom");
  const legend = html("span", { class: "legend" });
  details.append(html("p", { class: "gauges" }, flags, cleared, progress, zoom, legend));

  const field = new Minefield(stage, {
    axes: true,
    onLayout({ canZoom, isZoomed }) {
      zoom.hidden = !canZoom;
      zoom.setAttribute("aria-checked", isZoomed);
    },
  });
  zoom.addEventListener("click", () => field.toggleZoom());

  return function show({ game, events, grade, odds, isStep }) {
    const rows = game.board.map((row) => row.join(""));
    const open = rows.join("").replace(/\D/g, "").length;
    const safe = game.width * game.height - game.mines;
    setChildren(flags, html("b", {}, game.flags_left), ` of ${game.mines} flags left`);
    setChildren(cleared, html("b", {}, open), ` of ${safe} cells cleared`);
    progress.value = open / safe;
    legend.textContent = legendFor(grade, odds);
    field.show({
      rows,
      last: events.find((event) => "x" in event),
      odds: odds?.probabilities,
      safeCell: grade?.safe_cell,
      proof: grade?.proof,
      isStep,
      label: `A board of ${game.width} by ${game.height}, with ${cleared.textContent}`,
    });
  };
}

function legendFor(grade, odds) {
  return [
    odds?.probabilities && "Odds: the chance of a mine, in percent.",
    grade?.safe_cell && "The circled cell was certainly safe.",
    grade?.proof?.length && "The dashed numbers proved it.",
  ]
    .filter(Boolean)
    .join(" ");
}
