// @ts-check
// A game that is packed in the page itself, by `fogtable view`.

/** @import { Frame, Source } from "./types.js" */

/**
 * @param {string} packed
 * @returns {Promise<Source>}
 */
export async function connect(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const saved = await new Response(text).json();
  /** @type {(Frame & { text: string, fields: string[] })[]} */
  const frames = [];
  for (const patch of saved.frames) frames.push(patched(frames.at(-1), patch));
  /** @param {number} version */
  const frame = async (version) => frames[version - 1];
  return {
    latest: frames[frames.length - 1],
    async follow(take) {
      for (const each of frames) take(each);
    },
    frame,
    words: frame,
    odds: async (version) => saved.odds[version] ?? { isLeftOut: true },
    review: async () => saved.review,
    secrets: async () => saved.secrets,
    refreshHeading: async () => {},
  };
}

/**
 * A copy with the changes made, which shares all that stays the same.
 * @param {any} old
 * @param {any} patch `[value]`, or a patch for each key that changes
 * @returns {any}
 */
function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0];
  const copy = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, part] of Object.entries(patch)) copy[key] = patched(old[key], part);
  return copy;
}
