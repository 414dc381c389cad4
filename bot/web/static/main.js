// Connects the page, and hands each frame to the part that shows it.

/** @import {Frame, State} from "./types.js" */
import { buildBoard } from "./board.js";
import { setClocks } from "./clocks.js";
import { byId, write } from "./dom.js";
import { listenToCards } from "./gestures.js";
import { findKey, rememberKey } from "./keys.js";
import { Match } from "./match.js";
import { askToResign, openHint, openMore, openReview } from "./sheets.js";
import { Socket } from "./socket.js";
import { chime } from "./sound.js";
import { say, speak } from "./words.js";

const NOTICE_STAYS = 6000;
/** @type {Match | null} */
let match = null;
let shown = Promise.resolve();
let noticeTimer = 0;
let offline = false;

document.documentElement.lang = navigator.language;
const key = await findKey().catch((error) => {
  showDoor(error.message);
  console.warn(error.cause);
  return /** @type {Promise<string>} */ (new Promise(() => {})); // There is nothing to connect to.
});
const socket = new Socket(key, {
  frame: receive,
  lost() {
    offline = true;
    notify(say("connecting"), true);
  },
  ended(why) {
    notify("");
    showDoor(why);
  },
});

addEventListener("hashchange", () => location.reload());
new ResizeObserver(() => match?.draw()).observe(byId("table"));
listenToCards(
  () => match?.editable ?? null,
  () => {
    if (match) Object.assign(match, { remark: "" }).draw();
  },
);
byId("more").onclick = () => {
  const scoring = () => inTurn(async () => match?.showScoring());
  if (match) openMore(match.state, (frame) => socket.send(frame), scoring);
};

/** @param {Frame} frame */
function receive(frame) {
  if (frame.type === "state") return receiveState(frame);
  if (frame.type === "watching") return showWatching(frame.count);
  if (frame.type === "pong") return;
  if (!match) return frame.type === "refused" ? showDoor(frame.reason) : undefined;
  match.remark = "";
  if (frame.type === "refused") {
    notify(frame.reason);
  } else if (frame.type === "hint" && frame.ply === match.state.ply) {
    match.editable?.raise(frame.move);
    [match.remark] = frame.words.split("\n");
    if (match.remark !== frame.words) openHint(frame.words);
  } else if (frame.type === "resign?") {
    askToResign(frame.words, () => socket.send({ type: "resign", as_loss: frame.as_loss }));
  } else if (frame.type === "review") {
    openReview(frame, (mistake) => match?.seeMistake(mistake));
  } else if (frame.type === "replay") {
    match.replay(frame.steps);
  }
  match.draw();
}

/** @param {State} state */
function receiveState(state) {
  if (offline) notify("");
  offline = false;
  setClocks(state);
  rememberKey(state, key);
  inTurn(async () => {
    if (await speak(state.language)) buildBoard();
    announce(state);
    showWatching(state.watching);
    if (match) return match.show(state);
    byId("door").hidden = true;
    byId("table").hidden = false;
    match = new Match(socket, state);
    match.draw();
  });
}

/**
 * Shows something once everything before it has been seen.
 * @param {() => Promise<void>} show
 */
function inTurn(show) {
  shown = shown.then(show).catch(reportError);
}

/**
 * Tells a player in another tab whose turn it is.
 * @param {State} state
 */
function announce({ match: number, moves, status, view }) {
  const playing = status === "running" && view.seat !== null;
  const turn = moves.length ? `● ${say("yourTurn")} · ` : `${say("theirTurn")} · `;
  document.title = (playing ? turn : "") + say("title", { match: number });
  if (moves.length && match && !match.state.moves.length) chime();
}

/** @param {number} count */
function showWatching(count) {
  write(byId("watching"), count ? say("watching", { count }) : "");
}

/** @param {string} words */
function showDoor(words) {
  byId("table").hidden = true;
  byId("door").hidden = false;
  write(byId("door-words"), words);
}

/** @param {string} words */
function notify(words, stays = false) {
  clearTimeout(noticeTimer);
  write(byId("notice"), words);
  if (words && !stays) noticeTimer = setTimeout(() => notify(""), NOTICE_STAYS);
}
