// @ts-check
// A game on the server that sent the page.

import { byId } from "../dom.js";
import { getFragment, getJson } from "../network.js";
import { follow } from "./stream.js";

/** @import { Frame, Source } from "./types.js" */

const KEPT_CHARACTERS = 32 * 2 ** 20;

/**
 * @param {{ frame: Frame, after: number, now: string, heartbeat: number }} setup
 * @returns {Source}
 */
export function connect({ frame: latest, after, now, heartbeat }) {
  const game = `/games/${latest.game.public_id}`;
  const recent = new RecentFrames();
  recent.keep(latest.version, JSON.stringify(latest));

  /** @param {number} version */
  async function words(version) {
    const frame = await getJson(`/site${game}/frames/${version}`);
    recent.keep(version, JSON.stringify(frame));
    return frame;
  }

  return {
    latest,
    now,
    skipsStart: after > 0,
    follow(take) {
      /** @type {(frame: Frame, json: string) => void} */
      const keep = (frame, json) => {
        recent.keep(frame.version, json);
        take(frame);
      };
      return follow(game, after, heartbeat, keep, showContact);
    },
    frame: async (version) => recent.get(version) ?? words(version),
    words,
    odds: (version) => getJson(`${game}/odds?version=${version}`),
    review: () => getJson(`${game}/review`),
    secrets: () => getJson(`/site${game}/secrets`),
    async refreshHeading() {
      const heading = await getFragment(`/site${game}/heading`);
      byId("heading").replaceChildren(heading);
    },
  };
}

/**
 * A page that hears nothing must not say "Live".
 * @param {boolean} isHeard
 */
function showContact(isHeard) {
  const badge = byId("heading").querySelector(".badge.live");
  const label = isHeard ? "Live" : "No signal";
  if (!badge || badge.textContent === label) return;
  badge.textContent = label;
  badge.classList.toggle("unheard", !isHeard);
}

/** Frames as text, which takes far less room than a board of objects. The oldest make way. */
export class RecentFrames {
  /** @type {Map<number, string>} */
  #frames = new Map();
  #characters = 0;

  /**
   * @param {number} version
   * @returns {Frame | undefined}
   */
  get(version) {
    const json = this.#frames.get(version);
    return json ? JSON.parse(json) : undefined;
  }

  /**
   * @param {number} version
   * @param {string} json
   */
  keep(version, json) {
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
