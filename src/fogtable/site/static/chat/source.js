// @ts-check
// A game that the page gets through a chat's tool calls.

import { byId } from "../dom.js";
import { RecentFrames } from "../watch/hosted.js";
import { getPart } from "./host.js";

/** @import { Frame, Source } from "../watch/types.js" */

/**
 * @param {{ frame: Frame, after: number, now: string }} setup
 * @returns {Source}
 */
export function connect({ frame: latest, after, now }) {
  const game = latest.game.public_id;
  const recent = new RecentFrames();
  recent.keep(latest.version, JSON.stringify(latest));
  /** @param {number} version */
  const words = (version) => getPart(game, "frame", version);

  return {
    latest,
    now,
    skipsStart: after > 0,
    async follow(take) {
      for (let seen = after; ; ) {
        for (const frame of (await getPart(game, "frames", seen)).frames) {
          seen = frame.version;
          recent.keep(seen, JSON.stringify(frame));
          take(frame);
          if (frame.game.outcome) return;
        }
      }
    },
    frame: async (version) => recent.get(version) ?? words(version),
    words,
    odds: (version) => getPart(game, "odds", version),
    review: () => getPart(game, "review"),
    secrets: () => getPart(game, "secrets"),
    async refreshHeading() {
      byId("heading").innerHTML = (await getPart(game, "heading")).html; // escaped by the server
    },
  };
}
