// @ts-check
// What the marks on the board mean. Pressing one brings its cells into view.

import { html } from "../../dom.js";

/** @import { Cell } from "./viewport.js" */

/**
 * @param {object} marks
 * @param {Cell & { type: string }} [marks.played]
 * @param {Cell} [marks.safeCell]
 * @param {Cell[]} [marks.proof]
 * @param {Cell[]} [marks.mineProof]
 * @param {Cell[]} [marks.spared] where a luck-free game had mines before its new deal
 * @param {unknown} [marks.odds]
 * @param {(cells: Cell[]) => void} lookAt
 */
export function legendOf({ played, safeCell, proof, mineProof, spared, odds }, lookAt) {
  /** @type {(mark: string, words: string, cells: Cell[]) => HTMLElement} */
  function entry(mark, words, cells) {
    const button = html("button", { type: "button" }, html("i", { class: mark }), words);
    button.addEventListener("click", () => lookAt(cells));
    return button;
  }

  const deed = played?.type === "chorded" ? "The chord, at" : "The move, at";
  return [
    played && entry("played", `${deed} (${played.x}, ${played.y})`, [played]),
    spared?.length ? entry("played", "Held a mine until the new deal", spared) : null,
    mineProof && entry("mine-proof", "The numbers that proved the mine", mineProof),
    safeCell && entry("safe", `Certainly safe: (${safeCell.x}, ${safeCell.y})`, [safeCell]),
    proof?.length ? entry("proof", "The numbers that proved it safe", proof) : null,
    odds ? html("span", {}, "Odds: the chance of a mine, in %") : null,
  ];
}
