// A game's page. One stream feeds the reel, and the playhead says which frame of it is on show.

import { byId, setAttributes } from "../dom.js";
import { Refused, announce, getFragment, getJson } from "../network.js";
import { createClock } from "./clock.js";
import { Commentary } from "./commentary.js";
import { createControls, createSwitch } from "./controls.js";
import { latestOnly } from "./latest.js";
import { createOdds } from "./odds.js";
import { Playhead } from "./playhead.js";
import { Reel, noteOn } from "./reel.js";
import { createReport } from "./report.js";
import { GONE, follow } from "./stream.js";

const setup = JSON.parse(byId("watch").dataset.setup);
const picture = await import(byId("watch").dataset.picture);
const id = setup.frame.game.public_id;

const reel = new Reel(setup.frame, picture.highlight);
const draw = picture.createPicture(byId("stage"), byId("details"));
const playhead = new Playhead(reel, picture.pace ?? 700, latestOnly(show));
const commentary = new Commentary(reel, describe, (version) => playhead.seek(version));
const updateControls = createControls(playhead, reel);
const setClock = createClock(setup.now);
const oddsAt = createOdds(reel, paint);
const isUnmasked = createSwitch("unmask", paint);

let frame = null; // the one on show
let secrets = null;
let pointGraph = () => {};
let linkedMove = moveInAddress();
let headed = headline(reel.game);
let concluded = false;
let streamed = false;
let refreshDue = false;
let addressTimer;

function describe(verdict) {
  const label = verdict[0].toUpperCase() + verdict.slice(1).replaceAll("_", " ");
  return picture.verdicts?.[verdict] ?? { label, sign: "·", tone: "plain" };
}

async function show(version, isStep) {
  frame = await reel.frame(version);
  const note = noteOn(frame);
  paint(isStep);
  commentary.tell(note);
  pointGraph(note.move);
  for (const seat of document.querySelectorAll(".seats [data-seat]:not(:only-child)")) {
    setAttributes(seat, { "aria-current": Number(seat.dataset.seat) === frame.game.to_move });
  }
  refresh();
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 150);
}

function paint(isStep = false) {
  if (!frame) return;
  draw({
    ...frame,
    isStep,
    grade: reel.annotate(noteOn(frame)).grade,
    odds: oddsAt(frame.version),
    secrets: isUnmasked() ? secrets : null,
  });
}

/** Brings all but the picture up to date. Frames come in bursts, so once for many of them. */
function refresh() {
  if (refreshDue) return;
  refreshDue = true;
  requestAnimationFrame(() => {
    refreshDue = false;
    if (!frame) return;
    // While live, nothing tells of a move before the board has shown it.
    const isLive = playhead.mode === "live";
    const { game } = isLive ? frame : reel;
    commentary.list(game.version);
    commentary.mark(frame.version);
    updateControls();
    updateClock(isLive);
    if (headline(game) !== headed) loadHeading(game);
    if (game.outcome && streamed && !concluded) conclude().catch(giveUp);
  });
}

function updateClock(isLive) {
  const { deadline, free_seats: free, updated_at: now } = frame.game;
  if (isLive && deadline) {
    setClock(free ? "The table closes in" : "Time left for this move", { until: deadline });
  } else {
    setClock("Time played", { span: Date.parse(now) - Date.parse(reel.began) });
  }
}

function headline({ seats, rated, outcome }) {
  return JSON.stringify([seats.map((seat) => seat.slug), rated, outcome !== null]);
}

async function loadHeading(game) {
  headed = headline(game);
  const heading = await getFragment(`/site/games/${id}/heading`).catch(giveUp);
  if (heading) byId("heading").replaceChildren(heading);
}

/** Loads what only a finished game shows. */
async function conclude() {
  concluded = true;
  byId("record").hidden = false;
  if (reel.game.free_seats) return;
  if (reel.game.seats.length > 1) {
    secrets = await getJson(`/site/games/${id}/secrets`);
    const actions = secrets.moves.filter((move) => move.type === "action");
    actions.forEach(({ comment }, index) => reel.comments.set(index + 1, comment));
    byId("unmask")?.removeAttribute("hidden");
    showAgain(); // the review may take a while
  }
  const review = await getJson(`/games/${id}/review`);
  review.moves.forEach((entry, index) => {
    // What the picture pointed out stands, unless it has its own words for the verdict.
    const says = reel.grades.has(index + 1)
      ? picture.verdicts[entry.verdict]
      : entry.verdict !== "ungraded";
    if (says) reel.grades.set(index + 1, entry);
  });
  pointGraph = createReport(review, describe, seekMove);
  byId("mistake").hidden = !mistakes().length;
  showAgain();
}

function showAgain() {
  commentary.clear();
  playhead.show(playhead.version, false);
}

function mistakes() {
  const faulty = [...reel.grades].filter(([, { verdict }]) => describe(verdict).tone === "bad");
  return faulty.map(([move]) => move).sort((a, b) => a - b);
}

function seekMove(move) {
  playhead.seek(reel.versionOf(move) ?? reel.last);
}

function moveInAddress() {
  return /^#\d{1,9}$/.test(location.hash) ? Number(location.hash.slice(1)) : null;
}

function writeAddress() {
  const isLatest = playhead.mode === "live" || frame.version >= reel.last;
  history.replaceState(null, "", isLatest ? location.pathname : `#${frame.game.last_action_id}`);
}

function take(next, json) {
  const { move, version } = reel.add(next, json);
  if (linkedMove !== null && (move >= linkedMove || version >= reel.last)) {
    seekMove(linkedMove);
    linkedMove = null;
  }
  if (playhead.version > reel.last) playhead.seek(reel.last);
  playhead.advance();
  refresh();
}

function giveUp(error) {
  if (!(error instanceof Refused)) throw error;
  announce(GONE);
}

byId("mistake").addEventListener("click", () => {
  const all = mistakes();
  seekMove(all.find((move) => move > frame.game.last_action_id) ?? all[0]);
});
addEventListener("hashchange", () => moveInAddress() !== null && seekMove(moveInAddress()));

if (linkedMove === null) playhead.seek(reel.last);
await follow(`/games/${id}`, setup.after, take);
streamed = true;
refresh();
