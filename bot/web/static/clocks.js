// Both players' clocks. They run on the server's time, since a phone's can be wrong, or change.

/** @import {State} from "./types.js" */
import { edgeOf } from "./board.js";
import { byId, write } from "./dom.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const SHORT = 15;
/** @type {State | null} */
let running = null;
let lead = 0;
setInterval(drawClocks, 250);

/** @param {State} state One that has just arrived. */
export function setClocks(state) {
  running = state;
  setTime(state.now);
}

/**
 * The page's own timer may stand still while the device sleeps, so each pong sets it again.
 * @param {number} now
 */
export function setTime(now) {
  lead = now - performance.now() / 1000;
}

function drawClocks() {
  if (!running || byId("table").hidden) return;
  const { deadline, ticking, table, status, computer, seconds_a_move } = running;
  for (const seat of [0, 1]) {
    const allowance = seat === computer ? null : seconds_a_move;
    const runs = ticking && deadline && seat === table.mover;
    const left = runs ? Math.max(0, deadline - lead - performance.now() / 1000) : allowance;
    const clock = byId(`${edgeOf(running, seat)}-clock`);
    write(clock, status === "running" && left !== null ? written(Math.ceil(left)) : "");
    clock.classList.toggle("short", left !== null && left < SHORT);
  }
}

/** @param {number} seconds */
function written(seconds) {
  if (seconds < HOUR) {
    return `${Math.floor(seconds / MINUTE)}:${String(seconds % MINUTE).padStart(2, "0")}`;
  }
  const [unit, size] = seconds > 2 * DAY ? ["day", DAY] : ["hour", HOUR];
  const { lang } = document.documentElement;
  return Math.round(seconds / size).toLocaleString(lang, { style: "unit", unit });
}
