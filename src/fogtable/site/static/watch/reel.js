// All that the page knows of a game's past: a short note on each version.

export class Reel {
  /** By version: `{version, tableVersion, move, isAction, seat, story, comment}`. */
  notes = new Map();
  /** By move: the review's entry, or just `{verdict}` where the picture points something out. */
  grades = new Map();
  /** By move: the comments that were hidden until the end. */
  comments = new Map();
  /** When play began, if the stream has told. */
  began = null;

  constructor(latest, highlight) {
    this.game = latest.game;
    this.last = latest.version;
    this.highlight = highlight;
  }

  /** Takes the stream's next frame. */
  add(frame) {
    const note = noteOn(frame);
    this.notes.set(frame.version, note);
    this.noteStart(frame);
    const verdict = note.isAction && this.highlight?.(frame.events);
    if (verdict) this.grades.set(note.move, { verdict });
    // The closing of a finished game is a version too, but there is nothing in it to see.
    if (frame.version > this.last || frame.game.outcome) {
      this.last = frame.version;
      this.game = frame.game;
    }
  }

  noteStart({ events, game }) {
    if (events.some(({ type }) => type === "game_started")) this.began = game.updated_at;
  }

  /** Whether a version is one that a spectator should have time to take in. */
  isNotable(version) {
    const note = this.notes.get(version);
    return Boolean(note && (isForfeit(note) || this.annotate(note).grade));
  }

  /** A note, with the comment and the grade that are known by now. */
  annotate(note) {
    if (!note.isAction) return note;
    const comment = note.comment ?? this.comments.get(note.move);
    return { ...note, comment, grade: this.grades.get(note.move) };
  }
}

const isForfeit = ({ seat, isAction }) => seat !== null && !isAction;

export function noteOn({ version, seat, events, story, comment, game }) {
  return {
    version,
    tableVersion: game.version,
    move: game.last_action_id,
    isAction: seat !== null && !events.some((event) => event.type === "seat_forfeited"),
    seat,
    story,
    comment,
  };
}
