// The board, on a canvas because it may have 65,536 cells.

import { html, prefersStillness } from "../../dom.js";
import { Brush } from "./brush.js";

const SIZES = { largest: 60, zoomed: 28, legible: 21, visible: 9 };
const AXIS = 18;
const LIFT = { fade: 220, perCell: 22, longest: 320 };

export class Minefield {
  #scene = null;
  #before = null;
  #since = 0;
  #zoom = null; // until somebody chooses
  #corner = { x: 0, y: 0 };
  #request = 0;

  constructor(stage, { axes, onLayout }) {
    this.margin = axes ? AXIS : 0;
    this.onLayout = onLayout;
    this.canvas = html("canvas", { class: "minefield", role: "img", "aria-label": "The board" });
    this.room = stage.appendChild(html("span", { class: "minefield-room" }, this.canvas));
    new ResizeObserver(() => this.#drawSoon()).observe(this.room);
    // The stylesheet gives the colour a transition, so this tells of a change of colour scheme.
    this.canvas.addEventListener("transitionend", () => this.#drawSoon());
  }

  /** A scene is `{rows, last, odds, safeCell, proof, isStep, label}`. */
  show(scene) {
    const { rows, isStep, label } = scene;
    if (String(rows) !== String(this.#scene?.rows)) {
      this.#before = isStep && !prefersStillness() ? this.#scene?.rows : null;
      this.#since = performance.now();
    }
    this.#scene = scene;
    const shape = (rows[0].length + 0.6) / (rows.length + 0.6);
    this.room.style.setProperty("--shape", Math.max(0.8, Math.min(shape, 2.4)));
    if (label) this.canvas.setAttribute("aria-label", label);
    this.#drawSoon();
  }

  toggleZoom() {
    this.#zoom = !this.#layOut().isZoomed;
    this.#drawSoon();
  }

  #drawSoon() {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#scene && this.#draw());
  }

  /** How large a cell is and which cells show. Zoomed in, the view follows the last move. */
  #layOut() {
    const { rows, last } = this.#scene;
    const across = this.room.clientWidth - this.margin;
    const down = this.room.clientHeight - this.margin;
    const fit = Math.min(across / rows[0].length, down / rows.length, SIZES.largest);
    const canZoom = this.margin > 0 && fit < SIZES.legible;
    const isZoomed = canZoom && (this.#zoom ?? fit < SIZES.visible);
    const size = isZoomed ? SIZES.zoomed : fit;
    const width = Math.min(rows[0].length, Math.floor(across / size + 0.01));
    const height = Math.min(rows.length, Math.floor(down / size + 0.01));
    this.#corner = {
      x: pan(this.#corner.x, last?.x, width, rows[0].length),
      y: pan(this.#corner.y, last?.y, height, rows.length),
    };
    return { canZoom, isZoomed, size, width, height };
  }

  #draw() {
    const { rows, last, odds, safeCell, proof } = this.#scene;
    const layout = this.#layOut();
    if (!(layout.size > 0)) return;
    this.onLayout?.(layout);
    const corner = this.#corner;
    const brush = new Brush(this.canvas, { ...layout, corner, margin: this.margin });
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
    for (const cell of proof ?? []) brush.outline(cell, "--ink", { dashed: true });
    if (safeCell) brush.circle(safeCell);
    if (last) brush.outline(last, "--last");
    if (this.margin) brush.axes(last);
    if (isLifting) this.#drawSoon();
  }
}

/** The first cell to show along one side. It changes only when `at` comes near the edge. */
function pan(first, at, shown, length) {
  const edge = Math.min(2, Math.floor(shown / 4));
  const isLost = at < first + edge || at >= first + shown - edge;
  return Math.max(0, Math.min(isLost ? at - Math.floor(shown / 2) : first, length - shown));
}
