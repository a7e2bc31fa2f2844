// The time left for a move or, in a replay, the time since the start.

import { byId } from "../dom.js";

const URGENT = 10_000;

/** Gives `set(label, {until}, {span} or {words})`, with times by the server's clock. */
export function createClock(serverNow) {
  const skew = Date.parse(serverNow) - Date.now();
  const clock = byId("clock");
  let reading = {};

  function tick() {
    const { until, span, words } = reading;
    const left = until && Date.parse(until) - Date.now() - skew;
    clock.lastElementChild.textContent =
      words ?? (until ? duration(Math.floor(left / 1000)) : precise(span));
    clock.classList.toggle("wordy", Boolean(words));
    clock.classList.toggle("urgent", Boolean(until) && left < URGENT);
  }

  setInterval(tick, 250);
  return function set(label, time) {
    clock.firstElementChild.textContent = label;
    reading = time;
    tick();
  };
}

function precise(span) {
  if (!(span >= 0)) return "–";
  return span < 10_000 ? `${(span / 1000).toFixed(1)} s` : duration(Math.floor(span / 1000));
}

function duration(seconds) {
  const whole = Math.max(seconds, 0);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}
