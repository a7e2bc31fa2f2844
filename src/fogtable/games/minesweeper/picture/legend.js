// @ts-check
// What the marks on the board mean. Pressing one brings its cells into view.

import { html } from "../../dom.js";

/** @import { Cell } from "./viewport.js" */

/**
 * @param {object} marks
 * @param {Cell & { type: string }} [marks.played]
 * @param {Cell} [marks.safeCell]
 * @param {Cell[]} [marks.proof]
 * @param {unknown} [marks.odds]
 * @param {(cells: Cell[]) => void} lookAt
 */
export function legendOf({ played, safeCell, proof, odds }, lookAt) {
  /** @type {(mark: string, words: string, cells: Cell[]) => HTMLElement} */
  function entry(mark, words, cells) {
    const button = html("button", { type: "button" }, html("i", { class: mark }), words);
    button.addEventListener("click", () => lookAt(cells));
    return button;
  }

  const deed = played?.type === "chorded" ? "The chord, at" : "The move, at";
  return [
    played && entry("played", `${deed} (${played.x}, ${played.y})`, [played]),
    safeCell && entry("safe", `Certainly safe: (${safeCell.x}, ${safeCell.y})`, [safeCell]),
    proof?.length ? entry("proof", "The numbers that proved it", proof) : null,
    odds ? html("span", {}, "Odds: the chance of a mine, in %") : null,
  ];
}
