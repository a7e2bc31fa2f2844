// Keeps the lobby current. It polls, because a browser allows too few streams for one per board.

import { byId } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { getFragment, sleep } from "./network.js";

const POLL = 800;
const ROWS = ["more-boards", "results", "tables", "more-tables", "leaders"];
const painters = new WeakMap();

async function paint(stage, sketch) {
  if (!sketch) return;
  if (!painters.has(stage)) {
    const picture = import(`./games/${stage.dataset.kind}/picture.js`);
    painters.set(
      stage,
      picture.then(({ createSketch }) => createSketch(stage)),
    );
  }
  (await painters.get(stage))(JSON.parse(sketch));
}

const linksOf = (list) =>
  new Map([...list.querySelectorAll(":scope > a")].map((a) => [a.getAttribute("href"), a]));

// Links stay in place while their content changes, so that focus and a click in progress survive.
function refill(element, fresh) {
  if (element.innerHTML !== fresh.innerHTML) element.replaceChildren(...fresh.childNodes);
}

/** A new game takes the place of one that has gone, and the other boards do not move. */
function updateBoards(list, freshList) {
  const shown = linksOf(list);
  const fresh = linksOf(freshList);
  const gone = [...shown].filter(([href]) => !fresh.has(href)).map(([, board]) => board);
  for (const [href, board] of fresh) {
    const kept = shown.get(href);
    if (kept) refill(kept.querySelector(".board-text"), board.querySelector(".board-text"));
    else if (gone.length) gone.shift().replaceWith(board);
    else list.append(board);
    paint((kept ?? board).querySelector(".sketch"), board.querySelector(".sketch").dataset.sketch);
  }
  for (const board of gone) board.remove();
}

function updateRows(list, freshList) {
  const shown = linksOf(list);
  const fresh = linksOf(freshList);
  for (const [href, row] of shown) if (!fresh.has(href)) row.remove();
  [...fresh].forEach(([href, row], index) => {
    const kept = shown.get(href) ?? row;
    refill(kept, row);
    if (list.children[index] !== kept) list.insertBefore(kept, list.children[index] ?? null);
  });
}

for (const stage of document.querySelectorAll(".sketch")) paint(stage, stage.dataset.sketch);

for (;;) {
  await sleep(POLL);
  // A proxy may answer 404 while the server behind it restarts, so even a refusal is not the end.
  const fresh = await getFragment("/site/overview").catch(() => null);
  if (!fresh?.getElementById("boards")) continue;
  keepingFocus(byId("overview"), () => {
    updateBoards(byId("boards"), fresh.getElementById("boards"));
    for (const id of ROWS) updateRows(byId(id), fresh.getElementById(id));
  });
}
