// @ts-check
// A keyboard's place in the lobby, whose links come and go.

/**
 * Runs `update`. If that removes the link in focus, focus goes to another link to the same page,
 * such as a game's result, or else to the one that took its place, or else to its list.
 * @param {HTMLElement} root
 * @param {() => void} update
 */
export function keepingFocus(root, update) {
  const link = document.activeElement;
  const list = link?.parentElement;
  if (!(link instanceof HTMLAnchorElement && list && root.contains(link))) return update();
  const place = linksIn(list).indexOf(link);
  update();
  if (document.activeElement === link) return;
  const twin = linksIn(root).find((other) => other.href === link.href);
  const heir = twin ?? linksIn(list)[place] ?? linksIn(list).at(-1) ?? list;
  heir.focus({ preventScroll: true });
}

/** @param {HTMLElement} element */
const linksIn = (element) => [...element.querySelectorAll("a")];
