// Which version is on show, and when the next one comes.

const MOST_BEHIND = 40;

export class Playhead {
  /** "live" keeps up with the game, "playing" replays it at a steady pace, "paused" stays. */
  mode = "paused";
  version = null;
  #timer = null;

  /** `show(version, isStep)` draws a version. `pace` is the milliseconds that a move deserves. */
  constructor(reel, pace, show) {
    this.reel = reel;
    this.pace = pace;
    this.show = show;
  }

  seek(version) {
    const { last, game } = this.reel;
    const wanted = Math.max(1, Math.min(version, last));
    this.#switchTo(wanted === last && !game.outcome ? "live" : "paused");
    this.#moveTo(wanted);
  }

  toggle() {
    const wasPaused = this.mode === "paused";
    if (wasPaused && this.version < this.reel.last) {
      this.#switchTo("playing");
      this.advance();
    } else if (wasPaused && this.reel.game.outcome) {
      this.#switchTo("playing");
      this.#moveTo(1);
      this.#wait(this.pace);
    } else {
      this.#switchTo(wasPaused ? "live" : "paused");
      this.#moveTo(this.version);
    }
  }

  /** Shows the next version, if it is due. */
  advance() {
    const { last, game } = this.reel;
    const behind = last - this.version;
    if (this.mode === "paused" || this.#timer || behind <= 0) return;
    // Bots answer at once. Their moves are spaced out for the eye, less so the more are waiting.
    const isLive = this.mode === "live";
    const next = isLive && behind > MOST_BEHIND ? last : this.version + 1;
    if (next === last) this.mode = game.outcome ? "paused" : "live";
    this.#moveTo(next);
    this.#wait(isLive ? this.pace * Math.min(0.8, 4 / behind) : this.pace);
  }

  #switchTo(mode) {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.mode = mode;
  }

  #moveTo(version) {
    const isStep = version === this.version + 1 && this.version !== null;
    this.version = version;
    this.show(version, isStep);
  }

  #wait(milliseconds) {
    this.#timer = setTimeout(() => {
      this.#timer = null;
      this.advance();
    }, milliseconds);
  }
}
