// A game's server-sent events. EventSource would give up at a proxy's first 502, and hides the
// heartbeats by which a dead connection shows.

import { byId } from "../dom.js";
import { announce, persist, request, sleep } from "../network.js";

export const GONE = "This game is no longer on the server.";

// In heartbeats. The page owns up early, but gives a busy server longer before it starts again.
const DOUBT = 1.5;
const SILENCE = 4;
const AFTER_A_REFUSAL = 10_000;

/**
 * Calls `take(frame, json)` once for each version above `after`, until the game is over, and
 * `showContact(isHeard)` as the server comes and goes. It speaks every `heartbeat` seconds.
 */
export async function follow(gameUrl, after, heartbeat, take, showContact) {
  let over = false;
  let doubt;

  function listen() {
    clearTimeout(doubt);
    doubt = setTimeout(miss, DOUBT * heartbeat * 1000);
  }

  function hear() {
    announce("");
    showContact(true);
    listen();
  }

  function miss() {
    if (over) return;
    if (document.hidden) return listen();
    if (!byId("connection").textContent) announce("Reconnecting…");
    showContact(false);
  }

  async function connect() {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    // A browser has six connections to a host, so a hidden tab gives its own back.
    document.addEventListener("visibilitychange", hangUp, { signal: connection.signal });
    let watchdog;
    const wind = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE * heartbeat * 1000);
    };
    wind();
    let response;
    try {
      response = await request(`${gameUrl}/events?after=${after}`, connection.signal);
      hear();
      over = response.status === 204;
      for await (const line of over ? [] : lines(response.body)) {
        wind();
        hear();
        if (!line.startsWith("data:")) continue;
        const json = line.slice("data:".length);
        const frame = JSON.parse(json);
        after = frame.version;
        over = frame.game.outcome !== null;
        queueMicrotask(() => take(frame, json)); // so that its errors are not taken for the network's
        if (over) break;
      }
    } catch (error) {
      // Only a failure to connect counts towards a longer pause.
      if (!response) {
        showContact(false);
        throw error;
      }
    } finally {
      clearTimeout(watchdog);
      hangUp();
    }
  }

  listen();
  while (!over) {
    try {
      await persist(connect);
      if (!over) await sleep(200 + 400 * Math.random());
    } catch {
      // Some proxies answer 404 while the server behind them restarts, so this need not be final.
      announce(GONE);
      await sleep(AFTER_A_REFUSAL);
    }
  }
}

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const parts = chunk.value.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop();
    yield* parts.length ? parts : [""]; // a long frame on a slow line is a sign of life too
  }
}
