// @ts-check
// The view's side of MCP Apps: JSON-RPC with the chat that frames it.

import { Refused, persist } from "../network.js";

const PATIENCE = 60_000;

/** @type {Map<unknown, (message: any) => void>} */
const waiting = new Map();
/** @type {Map<string, (params: any) => void>} */
const listeners = new Map();
let lastId = 0;

/** @param {object} message */
export const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/**
 * @param {string} method
 * @param {(params: any) => void} listener
 */
export const listen = (method, listener) => listeners.set(method, listener);

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
export async function ask(method, params) {
  const id = ++lastId;
  const { result, error } = await new Promise((settle) => {
    waiting.set(id, settle);
    setTimeout(settle, PATIENCE, { error: { message: "The chat did not answer." } });
    send({ id, method, params });
  });
  waiting.delete(id);
  if (error) throw new Error(error.message);
  return result;
}

/**
 * A part of a game's page, from the server. It asks again through an outage.
 * @param {string} game
 * @param {string} part
 * @param {number} [version]
 * @returns {Promise<any>}
 */
export function getPart(game, part, version) {
  return persist(async () => {
    const call = { name: "game_watch", arguments: { public_id: game, part, version } };
    const { isError, content, _meta } = await ask("tools/call", call);
    const data = _meta?.["fogtable/part"];
    if (data) return data;
    const reason = isError ? content[0].text : "This chat does not pass the game on.";
    throw new (/^(unavailable|rate_limited):/.test(reason) ? Error : Refused)(reason);
  });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (!method) waiting.get(id)?.(data);
  else if (id === undefined) listeners.get(method)?.(params);
  else if (["ping", "ui/resource-teardown"].includes(method)) send({ id, result: {} });
  else send({ id, error: { code: -32601, message: "Method not found" } });
});
