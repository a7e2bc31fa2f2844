// All that the page knows of a game's past: a short note on each version, and recent frames whole.

import { getJson } from "../network.js";

const KEPT_CHARACTERS = 32 * 2 ** 20;

export class Reel {
  /** By version: `{version, move, isAction, seat, story, comment}`. */
  notes = new Map();
  /** By move: the review's entry, or just `{verdict}` where the picture points something out. */
  grades = new Map();
  /** By move: the comments that were hidden until the end. */
  comments = new Map();
  /** When play began, if the stream has told. */
  began = null;
  #frames = new Map();
  #characters = 0;

  constructor(latest, highlight) {
    this.game = latest.game;
    this.last = latest.version;
    this.highlight = highlight;
    this.#keep(latest.version, JSON.stringify(latest));
  }

  /** Takes the stream's next frame. */
  add(frame, json) {
    const note = noteOn(frame);
    this.notes.set(frame.version, note);
    this.#keep(frame.version, json);
    if (frame.events.some(({ type }) => type === "game_started"))
      this.began = frame.game.updated_at;
    const verdict = note.isAction && this.highlight?.(frame.events);
    if (verdict) this.grades.set(note.move, { verdict });
    // The closing of a finished game is a version too, but there is nothing in it to see.
    if (frame.version > this.last || frame.game.outcome) {
      this.last = frame.version;
      this.game = frame.game;
    }
    return note;
  }

  async frame(version) {
    if (this.#frames.has(version)) return JSON.parse(this.#frames.get(version));
    const frame = await getJson(`/site/games/${this.game.public_id}/frames/${version}`);
    this.#keep(version, JSON.stringify(frame));
    return frame;
  }

  /** The version that a move made, or undefined if the stream has not come that far. */
  versionOf(move) {
    for (const note of this.notes.values()) {
      // Before the first note of a very long game, each version is taken for one move.
      if (note.move >= move) return Math.max(note.version - (note.move - move), 1);
    }
  }

  /** A note, with the comment and the grade that are known by now. */
  annotate(note) {
    if (!note.isAction) return note;
    const comment = note.comment ?? this.comments.get(note.move);
    return { ...note, comment, grade: this.grades.get(note.move) };
  }

  #keep(version, json) {
    if (this.#frames.has(version)) return;
    this.#frames.set(version, json);
    this.#characters += json.length;
    for (const [oldest, dropped] of this.#frames) {
      if (this.#characters <= KEPT_CHARACTERS) break;
      this.#frames.delete(oldest);
      this.#characters -= dropped.length;
    }
  }
}

export function noteOn({ version, seat, events, story, comment, game }) {
  return {
    version,
    move: game.last_action_id,
    isAction: seat !== null && !events.some((event) => event.type === "seat_forfeited"),
    seat,
    story,
    comment,
  };
}
