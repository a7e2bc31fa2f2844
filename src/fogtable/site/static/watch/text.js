// The picture of a game that has none: its position in the words that the agents read.

import { html } from "../dom.js";
import { getJson } from "../network.js";
import { latestOnly } from "./latest.js";

export function createPicture(stage) {
  const page = stage.appendChild(html("pre"));
  return latestOnly(async ({ game }) => {
    const frame = await getJson(`/site/games/${game.public_id}/frames/${game.version}`);
    page.textContent = frame.text;
  });
}
