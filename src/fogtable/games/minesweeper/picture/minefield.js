// The board, on a canvas because it may have 65,536 cells.

import { html, prefersStillness } from "../../dom.js";
import { Brush } from "./brush.js";
import { Viewport } from "./viewport.js";

const AXIS = 18;
const LIFT = { fade: 220, perCell: 22, longest: 320 };

export class Minefield {
  #scene = null;
  #before = null;
  #since = 0;
  #request = 0;

  constructor(stage, { axes, onLayout }) {
    this.margin = axes ? AXIS : 0;
    this.onLayout = onLayout;
    this.canvas = html("canvas", { class: "minefield", role: "img", "aria-label": "The board" });
    this.viewport = new Viewport(this.canvas, this.margin, () => this.#drawSoon());
    this.room = stage.appendChild(this.viewport.room);
    // The stylesheet gives the colour a transition, so this tells of a change of colour scheme.
    this.canvas.addEventListener("transitionend", () => this.#drawSoon());
  }

  /** A scene is `{rows, last, played, odds, safeCell, proof, mineProof, spared, isStep, label}`. */
  show(scene) {
    const { rows, isStep } = scene;
    const interests = interestsOf(scene);
    if (JSON.stringify(interests) !== JSON.stringify(interestsOf(this.#scene ?? {}))) {
      this.viewport.lookAt(interests);
    }
    if (String(rows) !== String(this.#scene?.rows)) {
      this.#before = isStep && !prefersStillness() ? this.#scene?.rows : null;
      this.#since = performance.now();
    }
    this.#scene = scene;
    const shape = (rows[0].length + 0.6) / (rows.length + 0.6);
    this.room.style.setProperty("--shape", Math.max(0.8, Math.min(shape, 2.4)));
    this.#drawSoon();
  }

  toggleZoom() {
    this.viewport.zoom = !this.#layOut().isZoomed;
    this.#drawSoon();
  }

  lookAt(cells) {
    this.viewport.lookAt([cells]);
    this.#drawSoon();
  }

  #drawSoon() {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#scene && this.#draw());
  }

  #layOut() {
    const { rows, odds, played } = this.#scene;
    return this.viewport.layOut(rows[0].length, rows.length, Boolean(odds || played));
  }

  #draw() {
    const { rows, last, played, odds, safeCell, proof, mineProof, spared, label } = this.#scene;
    const layout = this.#layOut();
    if (!(layout.size > 0)) return;
    this.onLayout?.(layout);
    const { corner } = layout;
    if (label) this.canvas.setAttribute("aria-label", `${label}. ${partOnShow(layout)}`);
    const brush = new Brush(this.canvas, { ...layout, margin: this.margin });
    const elapsed = performance.now() - this.#since;
    const isLifting = this.#before && elapsed < LIFT.fade + LIFT.longest && layout.size > 5;
    for (let y = corner.y; y < corner.y + layout.height; y++) {
      for (let x = corner.x; x < corner.x + layout.width; x++) {
        const symbol = rows[y][x];
        brush.cell(x, y, symbol, odds?.[y * rows[0].length + x]);
        if (isLifting && symbol !== "#" && this.#before[y]?.[x] === "#") {
          // The fog lifts outwards from the move.
          const distance = last ? Math.hypot(x - last.x, y - last.y) : 0;
          const delay = Math.min(distance * LIFT.perCell, LIFT.longest);
          brush.fog(x, y, 1 - (elapsed - delay) / LIFT.fade);
        }
      }
    }
    for (const cell of mineProof ?? []) brush.clue(cell, rows[cell.y][cell.x]);
    for (const cell of proof ?? []) brush.outline(cell, "--ink", { dashed: true });
    if (safeCell) brush.circle(safeCell);
    if (last) brush.outline(last, "--last");
    if (played?.type === "chorded") {
      for (const cell of coveredAround(played, rows))
        brush.outline(cell, "--blast", { dashed: true });
    }
    if (played) brush.ring(played);
    for (const cell of spared ?? []) brush.ring(cell);
    if (this.margin) brush.axes(played ?? last);
    if (isLifting) this.#drawSoon();
  }
}

/** What to keep in view: the move with its proofs, or if too far apart, the first proof. */
function interestsOf({ last, played, safeCell, proof, mineProof }) {
  const evidence = [safeCell, ...(proof ?? [])].filter(Boolean);
  const move = [played ?? last].filter(Boolean).map(({ x, y }) => ({ x, y }));
  const fault = [...move, ...(mineProof ?? [])];
  return [[...fault, ...evidence], mineProof ? fault : evidence];
}

function partOnShow({ corner: { x, y }, width, height }) {
  return `Columns ${x} to ${x + width - 1} and rows ${y} to ${y + height - 1} are on show.`;
}

function coveredAround({ x, y }, rows) {
  const around = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => ({ x: x + dx, y: y + dy })));
  return around.filter((cell) => rows[cell.y]?.[cell.x] === "#");
}
