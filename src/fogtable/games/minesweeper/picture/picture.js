// Minesweeper for spectators.

import { html, setChildren } from "../../dom.js";
import { legendOf } from "./legend.js";
import { Minefield } from "./minefield.js";

export const pace = 450;

export const verdicts = {
  opening: { label: "Opening", sign: "•", tone: "plain" },
  safe: { label: "Safe", sign: "✓", tone: "good" },
  forced_guess: { label: "Forced guess", sign: "!?", tone: "warn" },
  bad_luck: { label: "Bad luck", sign: "✸", tone: "warn" },
  risky_guess: { label: "Risky guess", sign: "?!", tone: "bad" },
  reckless_guess: { label: "Reckless guess", sign: "?!", tone: "bad" },
  needless_guess: { label: "Needless guess", sign: "?", tone: "bad" },
  known_mine: { label: "Known mine", sign: "??", tone: "bad" },
  proven_flag: { label: "Proven flag", sign: "⚑", tone: "good" },
  unproven_flag: { label: "Unproven flag", sign: "⚐", tone: "plain" },
  wrong_flag: { label: "Wrong flag", sign: "×", tone: "bad" },
  unflag: { label: "Flag removed", sign: "–", tone: "plain" },
};

/** Only a move that hit a mine has `bad_luck`, true or false. */
export function verdictOf({ verdict, reckless, bad_luck: isBadLuck }) {
  if (isBadLuck) return "bad_luck";
  if (reckless) return "reckless_guess";
  return verdict === "forced_guess" && isBadLuck === false ? "risky_guess" : verdict;
}

export function losses({ moves, summary }) {
  const move = moves.findIndex((grade) => "bad_luck" in grade) + 1;
  return move ? [{ seat: 1, move, isFault: !summary.bad_luck }] : [];
}

/** Whether a mine was bad luck, and why. */
export function aside({ grade }) {
  if (grade?.bad_luck === undefined || grade.verdict === "ungraded") return null;
  if (grade.toss) return "It was bad luck all the same: this toss had to be made sooner or later.";
  if (grade.bad_luck) return "It was bad luck: a guess was needed, and this was a sound one.";
  if (grade.explanation) return "It was a blunder, and not bad luck.";
  return "A guess was needed, but it was not bad luck, since there was a safer one.";
}

export function createSketch(stage) {
  const field = new Minefield(stage, { axes: false });
  return ({ rows, last }) => field.show({ rows, last, isStep: true });
}

export function createPicture(stage, details, switches) {
  const flags = html("span", { id: "flags-left" });
  const cleared = html("span", { id: "cleared" });
  const progress = html("progress", { "aria-hidden": true });
  const sides = [
    html("button", { type: "button", title: "The board that the player faced (B)" }, "Before"),
    html("button", { type: "button", title: "What the move did (B)" }, "After"),
  ];
  const faced = html("span", { id: "faced", role: "group", "aria-label": "The board" }, sides);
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
  faced.addEventListener("click", ({ target }) => {
    // The key presses the pair as a whole.
    showsBefore = target === faced ? !showsBefore : target === sides[0];
    draw();
  });

  function draw() {
    const { events, undone, before, grade, oddsAt, isStep } = scene;
    const { game, version } = showsBefore ? before : scene;
    const rows = game.board.map((row) => row.join(""));
    const open = rows.join("").replace(/\D/g, "").length;
    const safe = game.width * game.height - game.mines;
    setChildren(flags, gauge(game.flags_left, game.mines, "", "flags left"));
    setChildren(cleared, gauge(open, safe, " cells", "cleared"));
    progress.value = open / safe;
    faced.hidden = !scene.isMistake;
    sides[0].setAttribute("aria-pressed", showsBefore);
    sides[1].setAttribute("aria-pressed", !showsBefore);

    // A resignation has no cell of its own.
    const move = [...events, ...(before?.events ?? [])].find((event) => "x" in event);
    const marks = {
      odds: oddsAt(version)?.probabilities,
      ...(showsBefore
        ? {
            played: move,
            safeCell: grade?.safe_cell,
            proof: grade?.proof,
            mineProof: grade?.mine_proof,
          }
        : { last: move, spared: undone?.flatMap(explosions) }),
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

const explosions = (event) => event.changed_cells.filter(({ value }) => value === "X");

function gauge(number, whole, noun, words) {
  return [html("b", {}, number), html("span", {}, ` of ${whole}${noun}`), ` ${words}`];
}
