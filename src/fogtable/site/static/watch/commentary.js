// The moves in words: the one on show, and the list of them all.

import { byId, html, setChildren } from "../dom.js";
import { nameOf, seatChip, withNames } from "./names.js";

/** A chance that reads as 0% or 100% only if it is. */
export function percent(chance) {
  if (chance > 0 && chance < 0.001) return "under 0.1%";
  if (chance > 0.999 && chance < 1) return "over 99.9%";
  return `${Number((100 * chance).toFixed(1))}%`;
}

export const sign = ({ tone, sign, label }) =>
  html("span", { class: `sign ${tone}`, title: label, role: "img", "aria-label": label }, sign);

export class Commentary {
  #list = byId("moves");
  #rows = new Map();
  #current = null;

  /** `describe(verdict)` gives its `{label, sign, tone}`. */
  constructor(reel, describe, seek) {
    this.reel = reel;
    this.describe = describe;
    this.#list.addEventListener("click", (event) => {
      const version = event.target.closest("li")?.dataset.version;
      if (!version || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      seek(Number(version));
    });
  }

  /** Lists the notes up to a version that are not listed yet. */
  list(until) {
    for (const note of this.reel.notes.values()) {
      if (note.version > until) break;
      if (this.#rows.has(note.version)) continue;
      if (!this.#rows.size && note.version > 1) {
        this.#list.append(html("li", { class: "earlier" }, "The slider reaches earlier moves."));
      }
      const row = this.#row(this.reel.annotate(note));
      this.#rows.set(note.version, row);
      if (note.story.length || note.isAction) this.#list.append(row);
    }
  }

  /** Forgets the rows, for when grades or comments have arrived. */
  clear() {
    this.#rows.clear();
    this.#list.replaceChildren();
  }

  mark(version) {
    const row = this.#rows.get(version);
    if (row === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    this.#current = row;
    row?.setAttribute("aria-current", "step");
    if (!row?.isConnected) return;
    // Not scrollIntoView, which would scroll the page too.
    const list = this.#list;
    const least = row.offsetTop + row.offsetHeight - list.clientHeight + 40;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop - 40);
  }

  /** `aside` is what the picture has to add, now that the secrets are out. */
  tell(note, aside) {
    const { move, isAction, seat, story, comment, grade } = this.reel.annotate(note);
    const verdict = grade && this.describe(grade.verdict);
    const reasons = [grade && (grade.explanation ?? riskOf(grade)), aside].filter(Boolean);
    const place = isAction ? `Move ${move}` : move ? `After move ${move}` : "The start";
    const sentences = story.length || move ? story : ["The table is laid."];
    byId("now").className = `now ${verdict?.tone ?? ""}`;
    setChildren(
      byId("now"),
      html(
        "header",
        {},
        this.#chip(seat),
        html("span", { id: "place" }, place),
        verdict && [sign(verdict), html("strong", {}, verdict.label)],
      ),
      html(
        "p",
        {},
        sentences.map((sentence, index) => html("span", {}, !index && this.#mover(note), sentence)),
      ),
      reasons.length > 0 &&
        html("p", { class: "reason" }, withNames(this.reel.game, reasons.join(" "))),
      comment && html("q", { dir: "auto", tabindex: 0 }, comment),
    );
  }

  #chip(seat) {
    if (!seat || this.reel.game.seats.length === 1) return null;
    return seatChip(seat);
  }

  /** Who moved, where the story does not say. */
  #mover({ isAction, seat, story }) {
    const { game } = this.reel;
    const name = game.seats.find((player) => player.seat === seat)?.name;
    if (!isAction || story.some((sentence) => sentence.includes(name))) return null;
    return html("b", { class: "mover" }, nameOf(game, seat), " ");
  }

  #row(note) {
    const { version, move, isAction, seat, story, comment, grade } = note;
    return html(
      "li",
      { "data-version": version },
      html("a", { href: isAction && `#${move}`, tabindex: isAction && -1 }, isAction && move),
      this.#chip(seat),
      html(
        "div",
        {},
        this.#mover(note),
        story.join(" "),
        comment && html("q", { dir: "auto" }, comment),
      ),
      grade && sign(this.describe(grade.verdict)),
    );
  }
}

function riskOf({ risk, best_risk: best }) {
  if (!risk) return null;
  const lowest = best < risk ? `the lowest on offer was ${percent(best)}` : "nothing was safer";
  return `The risk was ${percent(risk)}, and ${lowest}.`;
}
