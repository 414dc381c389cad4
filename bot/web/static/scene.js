// Draws one scene: a table, what is said about it, and the buttons under that.

/** @import {Draft} from "./draft.js" */
/** @import {ControlName, State, Table} from "./types.js" */
import { drawBoard } from "./board.js";
import { byId, control, element, write } from "./dom.js";
import { layOut } from "./layout.js";
import { say } from "./words.js";

/**
 * @typedef {{name: ControlName, label?: string, act?: () => void, main?: boolean}} Control
 *   One with no `label` has its name's words, and one with no `act` is off.
 * @typedef {{table: Table, told?: string, prompt?: string, controls?: Control[], draft?: Draft}} Scene
 */

let byKeyboard = false;
addEventListener("keydown", () => (byKeyboard = true));
addEventListener("pointerdown", () => (byKeyboard = false));

/** @type {(state: State, scene: Scene) => void} */
export function drawScene(state, { table, told = "", prompt = "", controls = [], draft }) {
  write(byId("told"), told);
  write(byId("prompt"), prompt);
  drawControls(controls);
  drawBoard(state, table, draft?.outcomes ?? []);
  layOut(state, table, draft ?? null);
  // The keyboard goes on from the cards after the control that it was on has gone.
  const { activeElement: focused } = document;
  if (byKeyboard && (focused === document.body || focused?.matches(":disabled"))) {
    /** @type {HTMLElement | null} */
    const next = document.querySelector(".card[tabindex='0'], #controls button");
    next?.focus({ preventScroll: true });
  }
}

/**
 * A button stays the same element while its label does, so a tap never lands on another action.
 * @param {Control[]} controls
 */
function drawControls(controls) {
  const row = byId("controls");
  const old = [...row.querySelectorAll("button")];
  const buttons = controls.map(({ name, label = say(name), act, main }) => {
    const node = old.find((one) => one.textContent === label) ?? element("button", {}, label);
    const properties = { className: main ? "main" : "", disabled: !act, onclick: act ?? null };
    return Object.assign(control(name, node), properties);
  });
  if (buttons.length !== old.length || buttons.some((one, index) => one !== old[index])) {
    row.replaceChildren(...buttons);
  }
}
