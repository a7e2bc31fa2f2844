// Asking the server, and asking again when it is away.

import { byId } from "./dom.js";

const PATIENCE = 60_000;

/** The server answered, and asking again would not help. */
export class Refused extends Error {}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export function announce(message) {
  const toast = byId("connection");
  if (toast.textContent !== message) toast.textContent = message;
}

export async function request(url, signal = AbortSignal.timeout(PATIENCE)) {
  const response = await fetch(url, { signal, cache: "no-store" });
  if (response.ok) return response;
  const passing = response.status === 429 || response.status >= 500;
  throw new (passing ? Error : Refused)(`${url} answered ${response.status}`);
}

/** Runs `attempt` until it succeeds or is refused. Only a visible page tries. */
export async function persist(attempt) {
  for (let failures = 0; ; failures++) {
    await whenVisible();
    try {
      const result = await attempt();
      if (failures) announce("");
      return result;
    } catch (error) {
      if (error instanceof Refused) throw error;
      if (failures) announce("Reconnecting…");
      // Spread out, so that a whole audience does not come back in the same instant.
      await sleep(Math.min(400 * 1.5 ** failures, 4000) * (0.5 + Math.random()));
    }
  }
}

export const getJson = (url) => persist(async () => (await request(url)).json());

/** A piece of a page, which the server has already escaped. */
export async function getFragment(url) {
  const template = document.createElement("template");
  template.innerHTML = await persist(async () => (await request(url)).text());
  return template.content;
}

async function whenVisible() {
  while (document.hidden) {
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
  }
}
