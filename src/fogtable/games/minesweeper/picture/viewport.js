// @ts-check
// Which cells of a board are on show, and how large. A zoomed board pans by plain scrolling.

import { html } from "../../dom.js";

/** @typedef {{ x: number, y: number }} Cell */
/**
 * @typedef {object} Layout
 * @property {number} size of a cell
 * @property {number} width in cells
 * @property {number} height
 * @property {Cell} corner the first cell on show
 * @property {boolean} canZoom
 * @property {boolean} isZoomed
 */

const SIZES = { largest: 60, zoomed: 26, legible: 21, detailed: 16, visible: 9 };

export class Viewport {
  /** @type {boolean | null} null until somebody chooses */
  zoom = null;
  /** @type {Cell[][]} */
  #interests = [];
  #hasMoved = false;

  /**
   * @param {HTMLElement} canvas
   * @param {number} margin the room for the axes. A board without them never zooms
   * @param {() => void} redraw
   */
  constructor(canvas, margin, redraw) {
    this.margin = margin;
    this.extent = html("span", { class: "minefield-extent" }, canvas);
    this.room = html("span", { class: "minefield-room" }, this.extent);
    new ResizeObserver(() => {
      this.#hasMoved = true;
      redraw();
    }).observe(this.room);
    this.room.addEventListener("scroll", redraw);
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1) return;
      canvas.setPointerCapture(event.pointerId);
      this.room.scrollBy(-event.movementX, -event.movementY);
    });
  }

  /**
   * Brings into view the first group of cells that fits, or else the last.
   * @param {Cell[][]} interests
   */
  lookAt(interests) {
    this.#interests = interests.filter((cells) => cells.length);
    this.#hasMoved = true;
  }

  /**
   * @param {number} columns
   * @param {number} rows
   * @param {boolean} hasDetail whether there are odds or marks, which small cells would hide
   * @returns {Layout}
   */
  layOut(columns, rows, hasDetail) {
    const { room, margin } = this;
    const whole = [(room.offsetWidth - margin) / columns, (room.offsetHeight - margin) / rows];
    const fit = Math.min(...whole, SIZES.largest);
    const canZoom = margin > 0 && fit < SIZES.legible;
    const isZoomed = canZoom && (this.zoom ?? fit < (hasDetail ? SIZES.detailed : SIZES.visible));
    if (isZoomed !== room.classList.contains("pans")) {
      this.#hasMoved = true;
      room.classList.toggle("pans", isZoomed);
      room.tabIndex = isZoomed ? 0 : -1;
    }
    const cells = { size: fit, width: columns, height: rows, corner: { x: 0, y: 0 } };
    return { ...(isZoomed ? this.#zoomIn(columns, rows, fit) : cells), canZoom, isZoomed };
  }

  /**
   * @param {number} columns
   * @param {number} rows
   * @param {number} fit the size at which the whole board would show
   */
  #zoomIn(columns, rows, fit) {
    const { room, extent, margin } = this;
    const [across, down] = [room.clientWidth - margin, room.clientHeight - margin];
    /** @param {Cell[]} cells */
    const sizeFor = (cells) =>
      Math.floor(Math.min(across / span(cells, "x").length, down / span(cells, "y").length));
    const cells =
      this.#interests.find((each) => sizeFor(each) >= SIZES.detailed) ?? this.#interests.at(-1);
    const wanted = Math.min(cells ? sizeFor(cells) : Infinity, SIZES.zoomed);
    const size = Math.max(wanted, SIZES.visible, fit);
    const width = Math.min(columns, Math.floor(across / size));
    const height = Math.min(rows, Math.floor(down / size));
    const spare = { x: (columns - width) * size, y: (rows - height) * size };
    extent.style.width = `${spare.x ? room.clientWidth + spare.x : margin + width * size}px`;
    extent.style.height = `${room.clientHeight + spare.y}px`;

    const scrolled = () => ({
      x: Math.min(Math.max(Math.round(room.scrollLeft / size), 0), columns - width),
      y: Math.min(Math.max(Math.round(room.scrollTop / size), 0), rows - height),
    });
    if (this.#hasMoved && cells) {
      const { x, y } = scrolled();
      room.scrollTo(
        size * pan(x, span(cells, "x"), width),
        size * pan(y, span(cells, "y"), height),
      );
    }
    this.#hasMoved = false;
    return { size, width, height, corner: scrolled() };
  }
}

/**
 * The stretch that some cells take along one side, with a neighbour at each end.
 * @param {Cell[]} cells
 * @param {"x" | "y"} side
 */
function span(cells, side) {
  const places = cells.map((cell) => cell[side]);
  const first = Math.min(...places) - 1;
  return { first, length: Math.max(...places) + 2 - first };
}

/**
 * The first cell to show along one side. It changes only if part of the stretch is out of view.
 * @param {number} start
 * @param {{ first: number, length: number }} stretch
 * @param {number} shown
 */
function pan(start, { first, length }, shown) {
  const isInView = first >= start && first + length <= start + shown;
  return isInView ? start : first - Math.floor((shown - length) / 2);
}
