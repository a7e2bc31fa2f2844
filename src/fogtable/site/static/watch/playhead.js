// Which version is on show, and when the next one comes.

const LARGEST_BATCH = 200;
const NOTICEABLY_BEHIND = 12;
const BRIEFEST = 25;
const LINGER = 3;

export class Playhead {
  /** "live" keeps up with the game, "playing" replays it at a steady pace, "paused" stays. */
  mode = "paused";
  version = null;
  /** Whether the version on show came as it was played, and not by being asked for. */
  isFollowing = false;
  #timer = null;

  /** `show(version, isStep)` draws a version. `pace` is the milliseconds that a move deserves. */
  constructor(reel, pace, show) {
    this.reel = reel;
    this.pace = pace;
    this.show = show;
  }

  /** How many moves a live page has yet to show, if they are enough to speak of. */
  get backlog() {
    const behind = this.reel.last - this.version;
    return this.mode === "live" && behind >= NOTICEABLY_BEHIND ? behind : 0;
  }

  /** The latest version of a running game goes on to the next, unless it `stays`. */
  seek(version, stays = false) {
    const { last, game } = this.reel;
    const wanted = Math.max(1, Math.min(version, last));
    this.#switchTo(wanted === last && !game.outcome && !stays ? "live" : "paused");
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
    const isLive = this.mode === "live";
    const next = this.version + (isLive ? Math.ceil(behind / LARGEST_BATCH) : 1);
    this.isFollowing = isLive;
    if (next === last) this.mode = game.outcome ? "paused" : "live";
    this.#moveTo(next);
    this.#wait(isLive ? this.#livePace(behind) : this.pace);
  }

  /** Bots and batches come at once. Moves are spaced out for the eye, less so the more wait. */
  #livePace(behind) {
    if (this.reel.isNotable(this.version)) return LINGER * this.pace;
    return Math.max(this.pace * Math.min(0.8, 4 / behind), BRIEFEST);
  }

  #switchTo(mode) {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.mode = mode;
    this.isFollowing = false;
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
