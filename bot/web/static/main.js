// Connects the page, and hands each frame to the part that shows it.

/** @import {Frame, State} from "./types.js" */
import { buildBoard } from "./board.js";
import { setClocks, setTime } from "./clocks.js";
import { byId, write } from "./dom.js";
import { listenToCards } from "./gestures.js";
import { linkIn, rememberKey } from "./keys.js";
import { Match } from "./match.js";
import { remember, tab } from "./memory.js";
import { keepNotice, notify, showDoor, showTable } from "./notices.js";
import { askToResign, closeSheet, openHint, openMore } from "./sheets.js";
import { Socket } from "./socket.js";
import { chime } from "./sound.js";
import { say, speak } from "./words.js";

/** @type {Socket | null} */
let socket = null;
/** @type {Match | null} */
let match = null;
/** @type {string | undefined} */
let visitor;
let shown = Promise.resolve();

const inDiscord = !location.hash && new URLSearchParams(location.search).has("frame_id");
if (location.hash) remember(linkIn(location.hash));
byId("again").onclick = () => location.reload();
byId("more").onclick = () => {
  const scoring = () => inTurn(async () => match?.showScoring());
  if (match) openMore(match.state, match.ask, scoring);
};
new ResizeObserver(() => match?.draw()).observe(byId("table"));
listenToCards(
  () => match?.editable ?? null,
  () => {
    if (match) Object.assign(match, { remark: "" }).draw();
  },
);

await speak(document.documentElement.lang.replace("-", "_"));
buildBoard();
if (inDiscord) await enterFromDiscord();
else open(tab);
// The next match opens without a reload, which in Discord's frame would mean signing in again.
addEventListener("hashchange", () => open(linkIn(location.hash)));

async function enterFromDiscord() {
  try {
    const entry = await (await import("./activity.js")).enterFromDiscord();
    visitor = entry.visitor;
    if (entry.key) open({ key: entry.key });
    else showDoor(say("noMatch"), true);
  } catch (error) {
    showDoor(say("noActivity"));
    throw error; // The page then starts again.
  }
}

/** @param {typeof tab} link */
function open({ key, study }) {
  leave("");
  remember({ key, study });
  socket = new Socket(visitor, {
    frame: receive,
    lost(why) {
      if (!match) return showDoor(why || (byId("door-words").dataset.unreachable ?? ""));
      keepNotice(say(socket?.unanswered ? "keepOpen" : "connecting"));
      if (match.giveUpWaiting()) notify(say("unconfirmed"));
    },
    kept: () => keepNotice(say("keepOpen")),
    failed: (sent) => notify(say(sent ? "unconfirmed" : "notSent")),
    ended: leave,
  });
}

/**
 * Takes the match off the page, with all that it showed of a hand.
 * @param {string} why
 */
function leave(why, mayReturn = false) {
  socket?.close();
  match?.close();
  [socket, match] = [null, null];
  closeSheet();
  keepNotice("");
  notify("");
  buildBoard();
  document.title = "Hanamikoji";
  showDoor(why, mayReturn);
}

/** @param {Frame} frame */
function receive(frame) {
  if (frame.type === "state") return receiveState(frame);
  if (frame.type === "watching") return showWatching(frame.count);
  if (frame.type === "pong") return setTime(frame.now);
  if (!match) return;
  match.remark = "";
  if (frame.type === "refused") {
    notify(frame.reason);
  } else if (frame.type === "hint" && frame.ply === match.state.ply) {
    match.editable?.raise(frame.move);
    [match.remark] = frame.words.split("\n");
    if (match.remark !== frame.words) openHint(frame.words);
  } else if (frame.type === "resign?") {
    askToResign(frame, match.ask);
  } else if (frame.type === "replay") {
    match.study(frame.steps);
  }
  match.studying?.receive(frame);
  match.draw();
}

/** @param {State} state */
function receiveState(state) {
  const from = socket;
  keepNotice("");
  setClocks(state);
  rememberKey(state);
  inTurn(async () => {
    if (await speak(state.language)) buildBoard();
    if (!socket || socket !== from) return;
    announce(state);
    showWatching(state.watching);
    if (match) return match.show(state);
    showTable();
    match = new Match(socket, state);
    match.draw();
    if (tab.study && state.status === "finished") await match.openStudy(tab.study);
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
 * Tells a player in another tab whose turn it is, or that their next match has begun.
 * @param {State} state
 */
function announce(state) {
  /** @param {State} one */
  const call = (one) =>
    one.view.seat === null ? "" : one.moves.length ? "yourTurn" : one.next_key ? "nextMatch" : "";
  const waits = state.status === "running" && state.view.seat !== null;
  const turn = call(state) ? `● ${say(call(state))} · ` : waits ? `${say("theirTurn")} · ` : "";
  document.title = turn + say("title", { match: state.match });
  if (call(state) && match && call(state) !== call(match.state)) chime();
}

/** @param {number} count */
function showWatching(count) {
  write(byId("watching"), count ? say("watching", { count }) : "");
}
