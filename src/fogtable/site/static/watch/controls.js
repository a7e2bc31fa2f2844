// The buttons, the scrubber and the keys that move the playhead.

import { byId, setAttributes } from "../dom.js";

const STRIDE = 10;
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  " ": "play",
  b: "faced",
  m: "mistake",
  o: "odds",
  u: "unmask",
};

/** Gives a function that brings the controls up to date. */
export function createControls(playhead, reel) {
  const scrubber = byId("scrubber");
  const step = (event) => (event.shiftKey ? STRIDE : 1);
  const actions = {
    first: () => playhead.seek(1),
    back: (event) => playhead.seek(playhead.version - step(event)),
    play: () => playhead.toggle(),
    forward: (event) => playhead.seek(playhead.version + step(event)),
    last: () => playhead.seek(reel.last),
    live: () => playhead.seek(reel.last),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  scrubber.addEventListener("input", () => playhead.seek(scrubber.valueAsNumber));

  document.addEventListener("keydown", (event) => {
    const id = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    const button = id && byId(id);
    if (!button || button.hidden || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target.closest("button, summary")) return;
    if (event.key.startsWith("Arrow") && event.target.matches(".pans:focus-visible")) return;
    event.preventDefault();
    if (actions[id]) actions[id](event);
    else button.click();
  });

  return function update() {
    const { version, mode } = playhead;
    scrubber.max = reel.last;
    scrubber.value = mode === "live" ? reel.last : version;
    scrubber.style.setProperty(
      "--played",
      `${(100 * (scrubber.value - 1)) / (reel.last - 1 || 1)}%`,
    );
    const move = reel.notes.get(version)?.move;
    setAttributes(scrubber, { "aria-valuetext": move !== undefined && `Move ${move}` });
    // Not `disabled`, which would throw the keyboard's focus away.
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", version === 1);
    const atEnd = version === reel.last || (mode === "live" && !playhead.backlog);
    for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", atEnd);
    byId("play").setAttribute("aria-label", mode === "paused" ? "Play" : "Pause");
    byId("live").hidden = mode === "live" ? !playhead.backlog : reel.game.outcome !== null;
    const label = mode === "live" ? "Skip ahead" : "Back to live";
    if (byId("live").textContent !== label) byId("live").textContent = label;
  };
}

/** Makes a switch of a button, if the page has it. Gives a function that says whether it is on. */
export function createSwitch(id, changed) {
  const button = byId(id);
  const isOn = () => button?.getAttribute("aria-checked") === "true";
  button?.addEventListener("click", () => {
    button.setAttribute("aria-checked", !isOn());
    changed();
  });
  return isOn;
}
