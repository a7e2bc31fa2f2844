/**
 * Wraps slow work, so that one call runs at a time and of those that wait only the last is made.
 * Scrubbing through a hundred moves then costs the server a few requests.
 */
export function latestOnly(work) {
  let waiting = null;
  let busy = false;
  return async function call(...values) {
    waiting = values;
    if (busy) return;
    busy = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = null;
        await work(...next);
      }
    } finally {
      busy = false;
    }
  };
}
