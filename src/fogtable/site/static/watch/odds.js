// The odds overlay's switch, and the odds of the version on show.

import { byId } from "../dom.js";
import { createSwitch } from "./controls.js";
import { latestOnly } from "./latest.js";

const GRACE = 300;

/** Gives `oddsAt(version)`. If it has to ask the server, it calls `changed` with the answer in. */
export function createOdds(reel, source, changed) {
  const button = byId("odds");
  if (!button) return () => null;
  const isOn = createSwitch("odds", changed);
  let known = null;
  let wanted = null;
  let expiry = null;

  const load = latestOnly(async (version) => {
    if (known?.version === version) return;
    known = { version, ...(await source.odds(version).catch(() => ({ exact: false }))) };
    settle();
  });

  function settle() {
    clearTimeout(expiry);
    expiry = null;
    changed();
  }

  function forget() {
    if (known?.version !== wanted) known = null;
    settle();
  }

  return function oddsAt(version) {
    wanted = version;
    // The player can open this page too.
    button.disabled = reel.game.rated && !reel.game.outcome;
    const odds = isOn() ? known : null;
    if (isOn() && odds?.version !== version) {
      load(version);
      // The old odds stay for a moment, or the overlay would blink at every move.
      if (odds) expiry ??= setTimeout(forget, GRACE);
    }
    let hint = "";
    if (button.disabled) hint = "A rated game shows its odds once it is over.";
    else if (odds?.exact === false) hint = "The odds of this position could not be counted.";
    else if (odds?.isLeftOut) hint = "This file had no room for the odds of this position.";
    if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
    return odds;
  };
}
