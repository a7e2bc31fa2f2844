// A game's page. One source feeds the reel, and the playhead says which frame of it is on show.

import { byId, setAttributes } from "../dom.js";
import { Refused, announce } from "../network.js";
import { showAccounts } from "./accounts.js";
import { linkTo, placeInAddress, showInAddress } from "./address.js";
import { createClock } from "./clock.js";
import { Commentary } from "./commentary.js";
import { createControls, createSwitch } from "./controls.js";
import { createGraph } from "./graph.js";
import { latestOnly } from "./latest.js";
import { Mistakes } from "./mistakes.js";
import { createOdds } from "./odds.js";
import { versionAt } from "./places.js";
import { Playhead } from "./playhead.js";
import { Reel, noteOn } from "./reel.js";
import { riskChart } from "./report.js";
import { GONE } from "./stream.js";

const { dataset } = byId("watch");
const [{ connect }, picture] = await Promise.all([import(dataset.source), import(dataset.picture)]);
const source = await connect(JSON.parse(dataset.setup));

const reel = new Reel(source.latest, picture.highlight);
const draw = picture.createPicture(byId("stage"), byId("details"), byId("switches"), source);
const playhead = new Playhead(reel, picture.pace ?? 700, latestOnly(show));
const seekPlace = latestOnly((place) => goTo(place).catch(giveUp));
const commentary = new Commentary(reel, describe, (version) => playhead.seek(version));
const mistakes = new Mistakes(seekMove);
const updateControls = createControls(playhead, reel);
const setClock = createClock(source.now);
const oddsAt = createOdds(reel, source, paint);
const isUnmasked = createSwitch("unmask", () => playhead.show(playhead.version, false));

let frame = null; // the one on show
let before = null; // the one before it, at a mistake or at a step that is no move
let secrets = null;
let review = null;
let pointGraph = () => {};
let headed = headline(reel.game);
let concluded = false;
let streamed = false;
let refreshDue = false;

function describe(verdict) {
  const label = verdict[0].toUpperCase() + verdict.slice(1).replaceAll("_", " ");
  return picture.verdicts?.[verdict] ?? { label, sign: "·", tone: "plain" };
}

async function show(version, isStep) {
  const next = await source.frame(version);
  const note = noteOn(next);
  const looksBack = version > 1 && (!note.isAction || mistakes.includes(note));
  [frame, before] = [next, looksBack ? await source.frame(version - 1) : null];
  paint(isStep);
  commentary.tell(note, picture.aside?.(scene()));
  mistakes.mark(note);
  pointGraph(note.move);
  for (const seat of document.querySelectorAll(".seats [data-seat]:not(:only-child)")) {
    setAttributes(seat, { "aria-current": Number(seat.dataset.seat) === frame.game.to_move });
  }
  refresh();
  byId("link").dataset.copy = linkTo(note);
  const isLatest = playhead.mode === "live" || (reel.game.outcome && version >= reel.last);
  showInAddress(isLatest ? null : note);
}

function scene(isStep = false) {
  const note = noteOn(frame);
  return {
    ...frame,
    before,
    isStep,
    isMistake: mistakes.includes(note),
    isWitnessed: playhead.isFollowing,
    grade: reel.annotate(note).grade,
    oddsAt,
    review,
    secrets: isUnmasked() ? secrets : null,
  };
}

function paint(isStep = false) {
  if (frame) draw(scene(isStep));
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
    commentary.list(isLive ? frame.version : reel.last);
    commentary.mark(frame.version);
    updateControls();
    updateClock(isLive);
    if (headline(game) !== headed) source.refreshHeading().catch(giveUp);
    headed = headline(game);
    if (game.outcome && streamed && !concluded) conclude().catch(giveUp);
  });
}

function updateClock(isLive) {
  const { deadline, free_seats: free, updated_at: now } = frame.game;
  if (playhead.backlog) {
    setClock("Catching up", { words: `${playhead.backlog} moves to go` });
  } else if (isLive && deadline) {
    setClock(free ? "The table closes in" : "Time left for this move", { until: deadline });
  } else if (now) {
    setClock("Time played", { span: Date.parse(now) - Date.parse(reel.began) });
  } else {
    setClock("Move", { words: `${frame.game.last_action_id} of ${reel.game.last_action_id}` });
  }
}

function headline({ seats, rated, outcome }) {
  return JSON.stringify([seats.map((seat) => seat.slug), rated, outcome !== null]);
}

/** Loads what only a finished game shows. */
async function conclude() {
  concluded = true;
  byId("watch").classList.add("over");
  const { game } = reel;
  if (game.free_seats) return;
  if (game.seats.length > 1) {
    secrets = await source.secrets();
    const actions = secrets.moves.filter((move) => move.type === "action");
    actions.forEach(({ comment }, index) => reel.comments.set(index + 1, comment));
    byId("unmask")?.removeAttribute("hidden");
    showAgain(); // the review may take a while
  }
  review = await source.review();
  review.moves.forEach((entry, index) => {
    entry.verdict = picture.verdictOf?.(entry) ?? entry.verdict;
    // What the picture pointed out stands, unless it has its own words for the verdict.
    const says = reel.grades.has(index + 1)
      ? picture.verdicts[entry.verdict]
      : entry.verdict !== "ungraded";
    if (says) reel.grades.set(index + 1, entry);
  });
  const losses = picture.losses?.(review, secrets) ?? [];
  const loss = game.seats.length === 1 ? losses[0]?.move : undefined;
  const chart = picture.chart?.(review, game) ?? riskChart(review, describe, loss);
  if (chart && review.moves.length) pointGraph = createGraph(chart, review.moves.length, seekMove);
  showAccounts(review, game, reel.notes.get(reel.last), secrets);
  mistakes.list(game, losses, faults());
  showAgain();
}

function showAgain() {
  commentary.clear();
  playhead.show(playhead.version, false);
}

function faults() {
  const faulty = [...reel.grades].filter(([, { verdict }]) => describe(verdict).tone === "bad");
  return faulty.sort(([a], [b]) => a - b);
}

function seekMove(move) {
  seekPlace({ move });
}

async function goTo(place) {
  const version = await versionAt(place, reel, source);
  playhead.seek(version ?? reel.last, version !== null);
}

function take(next) {
  reel.add(next);
  if (playhead.version > reel.last) playhead.seek(reel.last);
  playhead.advance();
  refresh();
}

/** The stream of a very long game leaves out its start, which the clock counts from. */
async function findStart() {
  for (let version = 1; !reel.began && version <= reel.last; version++) {
    reel.noteStart(await source.frame(version));
  }
  refresh();
}

function giveUp(error) {
  if (!(error instanceof Refused)) throw error;
  announce(GONE);
}

// By the time of this event, the page may have written another address over the link's.
addEventListener("hashchange", ({ newURL }) => {
  if (placeInAddress(newURL)) seekPlace(placeInAddress(newURL));
});

if (placeInAddress()) seekPlace(placeInAddress());
else playhead.seek(reel.last);
if (source.skipsStart) findStart().catch(giveUp);
await source.follow(take);
streamed = true;
refresh();
