// Draws one scene: a table, what is said about it, and the buttons under that.

/** @import {Draft} from "./draft.js" */
/** @import {ControlName, State, Table} from "./types.js" */
import { drawBoard } from "./board.js";
import { faceOf } from "./cards.js";
import { byId, control, element, part, write, writeLines } from "./dom.js";
import { layOut } from "./layout.js";
import { named, say } from "./words.js";

/**
 * @typedef {object} Control One with no `act` is off.
 * @property {ControlName} name
 * @property {string} [label] By default, the words of its name.
 * @property {string} [sign] What it shows in place of its label.
 * @property {() => void} [act]
 * @property {boolean} [main]
 *
 * @typedef {object} Scene
 * @property {Table} table
 * @property {string} [banner]
 * @property {string} [told]
 * @property {string} [prompt]
 * @property {Control[]} [controls]
 * @property {Draft} [draft]
 * @property {Record<string, number[]>} [bars]
 */

let byKeyboard = false;
addEventListener("keydown", () => (byKeyboard = true));
addEventListener("pointerdown", () => (byKeyboard = false));

/** @type {(state: State, scene: Scene) => void} */
export function drawScene(state, scene) {
  const { table, banner = "", told = "", prompt = "", controls = [], draft, bars = {} } = scene;
  write(byId("banner"), banner);
  writeLines(byId("told"), told);
  writeLines(byId("prompt"), prompt);
  drawControls(byId("controls"), controls);
  drawBoard(state, table, draft?.outcomes ?? [], bars);
  byId("unseen").replaceChildren(table.unseen ? unseenCards(table) : "");
  layOut(state, table, draft ?? null);
  // The keyboard goes on from the cards after the control that it was on has gone.
  const { activeElement: focused } = document;
  if (byKeyboard && (focused === document.body || focused?.matches(":disabled"))) {
    /** @type {HTMLElement | null} */
    const next = document.querySelector(".card[tabindex='0'], :is(#controls, #steps) :enabled");
    next?.focus({ preventScroll: true });
  }
}

/** @param {Table} table */
export const unseenCards = ({ unseen }) =>
  part(
    say("unseen"),
    element("div", { className: "minis", role: "img", ariaLabel: named(unseen) }, ...[...unseen].map(faceOf)),
  );

/**
 * A button stays the same element while its label does, so a tap never lands on another action.
 * @param {HTMLElement} row
 * @param {Control[]} controls
 */
export function drawControls(row, controls) {
  const old = [...row.querySelectorAll("button")];
  const buttons = controls.map(({ name, label = say(name), sign, act, main }) => {
    const text = sign ?? label;
    const node = old.find((one) => one.textContent === text) ?? element("button", {}, text);
    if (sign) Object.assign(node, { ariaLabel: label, title: label });
    const properties = { className: main ? "main" : "", disabled: !act, onclick: act ?? null };
    return Object.assign(control(name, node), properties);
  });
  if (buttons.length !== old.length || buttons.some((one, index) => one !== old[index])) {
    row.replaceChildren(...buttons);
  }
}
