// Minesweeper for spectators.

import { html, setChildren } from "../../dom.js";
import { legendOf } from "./legend.js";
import { Minefield } from "./minefield.js";

export const pace = 450;

export const verdicts = {
  opening: { label: "Opening", sign: "•", tone: "plain" },
  safe: { label: "Safe", sign: "✓", tone: "good" },
  forced_guess: { label: "Forced guess", sign: "!?", tone: "warn" },
  reckless_guess: { label: "Reckless guess", sign: "?!", tone: "bad" },
  needless_guess: { label: "Needless guess", sign: "?", tone: "bad" },
  known_mine: { label: "Known mine", sign: "??", tone: "bad" },
  proven_flag: { label: "Proven flag", sign: "⚑", tone: "good" },
  unproven_flag: { label: "Unproven flag", sign: "⚐", tone: "plain" },
  wrong_flag: { label: "Wrong flag", sign: "×", tone: "bad" },
  unflag: { label: "Flag removed", sign: "–", tone: "plain" },
};

export const verdictOf = ({ verdict, reckless }) => (reckless ? "reckless_guess" : verdict);

export function losses({ moves, summary }) {
  return summary.lost_by ? [{ seat: 1, move: moves.length, isFault: !summary.bad_luck }] : [];
}

export function createSketch(stage) {
  const field = new Minefield(stage, { axes: false });
  return ({ rows, last }) => field.show({ rows, last, isStep: true });
}

export function createPicture(stage, details, switches) {
  const flags = html("span", { id: "flags-left" });
  const cleared = html("span", { id: "cleared" });
  const progress = html("progress", { "aria-hidden": true });
  const faced = html(
    "button",
    { type: "button", id: "faced", role: "switch", "aria-label": "Before the move" },
    html("span", { title: "The board that the player faced (B)" }, "Before"),
    html("span", { title: "What the move did (B)" }, "After"),
  );
  const zoom = html("button", { type: "button", class: "switch", role: "switch" }, "Zoom");
  const hint = html("span", {}, "Drag the board to see the rest");
  const legend = details.appendChild(html("p", { class: "legend" }));
  stage.append(html("p", { class: "gauges" }, flags, cleared, progress, faced));
  switches.append(zoom);

  const field = new Minefield(stage, {
    axes: true,
    onLayout({ canZoom, isZoomed }) {
      zoom.hidden = !canZoom;
      hint.hidden = !isZoomed;
      zoom.setAttribute("aria-checked", isZoomed);
    },
  });
  let scene = null;
  let showsBefore = false;
  zoom.addEventListener("click", () => field.toggleZoom());
  faced.addEventListener("click", () => {
    showsBefore = !showsBefore;
    draw();
  });

  function draw() {
    const { events, before, grade, oddsAt, isStep } = scene;
    const { game, version } = showsBefore ? before : scene;
    const rows = game.board.map((row) => row.join(""));
    const open = rows.join("").replace(/\D/g, "").length;
    const safe = game.width * game.height - game.mines;
    setChildren(flags, gauge(game.flags_left, game.mines, "", "flags left"));
    setChildren(cleared, gauge(open, safe, " cells", "cleared"));
    progress.value = open / safe;
    faced.hidden = !scene.isMistake;
    faced.setAttribute("aria-checked", showsBefore);

    // A resignation has no cell of its own.
    const move = [...events, ...(before?.events ?? [])].find((event) => "x" in event);
    const marks = {
      odds: oddsAt(version)?.probabilities,
      ...(showsBefore
        ? { played: move, safeCell: grade?.safe_cell, proof: grade?.proof }
        : { last: move }),
    };
    setChildren(
      legend,
      legendOf(marks, (cells) => field.lookAt(cells)),
      hint,
    );
    const label = `A board of ${game.width} by ${game.height}, with ${cleared.textContent}`;
    field.show({ rows, ...marks, isStep, label });
  }

  return function show(next) {
    // At a mistake, the board that the player faced. Whoever saw it happen keeps the result.
    const key = (each) => each && [each.version, each.isMistake, each.isWitnessed].join();
    if (key(next) !== key(scene)) showsBefore = next.isMistake && !next.isWitnessed;
    scene = next;
    draw();
  };
}

function gauge(number, whole, noun, words) {
  return [html("b", {}, number), html("span", {}, ` of ${whole}${noun}`), ` ${words}`];
}
