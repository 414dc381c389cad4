// The sheets that open over the table: More, a hint, and the question before resigning.

/** @import {Request} from "./requests.js" */
/** @import {ControlName, State} from "./types.js" */
import { byId, control, element, list, part } from "./dom.js";
import { unseenCards } from "./scene.js";
import { setSound, soundIsOn } from "./sound.js";
import { catalogue, say } from "./words.js";

/** @typedef {(frame: Request) => Promise<boolean>} Ask */

const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
sheet.addEventListener("click", ({ target }) => target === sheet && sheet.close());

/**
 * A button that closes the sheet, but not before what it does is known to be done, or to have failed.
 * @param {ControlName} name
 * @param {() => unknown} act
 */
function closing(name, act = () => {}, label = say(name)) {
  const node = control(name, element("button", {}, label));
  node.onclick = async () => {
    node.disabled = true;
    await act();
    if (node.isConnected) sheet.close(); // Or else an answer has opened another sheet.
  };
  return node;
}

/** @type {(...children: (Node | string)[]) => HTMLElement} */
const row = (...children) => element("div", { className: "row" }, ...children);

/**
 * Marks a part that a desktop shows beside the table instead.
 * @param {HTMLElement} node
 */
function onPhone(node) {
  node.classList.add("on-phone");
  return node;
}

/** @type {(title: string, leave: ControlName, ...children: (Node | string)[]) => void} */
function open(title, leave, ...children) {
  const heading = row(element("h2", { id: "sheet-title" }, title), closing(leave));
  sheet.replaceChildren(element("div", {}, heading, ...children));
  if (!sheet.open) sheet.showModal();
}

export function closeSheet() {
  sheet.close();
  sheet.replaceChildren();
}

/** @type {(state: State, ask: Ask, showScoring: () => void) => void} */
export function openMore(state, ask, showScoring) {
  const { table, ply, deadline, scoring } = state;
  const [seated, running] = [state.view.seat !== null, state.status === "running"];
  const time = state.more_time.map(([seconds, label]) =>
    closing("giveTime", () => ask({ type: "give-time", ply, deadline: deadline ?? 0, seconds }), `+${label}`),
  );
  const sound = control("sound", element("input"));
  Object.assign(sound, { type: "checkbox", checked: soundIsOn() });
  sound.addEventListener("change", () => setSound(sound.checked));
  open(
    say("title", { match: state.match }),
    "done",
    running ? onPhone(unseenCards(table)) : "",
    state.told.length ? onPhone(part(say("moves"), list(state.told))) : "",
    time.length ? part(say("giveTime"), row(...time)) : "",
    row(
      scoring && running
        ? closing("scoring", showScoring, say("scoring", { round: scoring.table.round }))
        : "",
      seated ? element("label", {}, sound, say("sound")) : "",
      seated && running ? closing("resign", () => ask({ type: "ask-to-resign" })) : "",
      seated ? closing("revoke", () => ask({ type: "revoke" })) : "",
    ),
    part(
      say("howToPlay"),
      list([...catalogue.actions.map(({ name, help }) => `${name}: ${help}`), state.rules, say("legend")]),
    ),
  );
}

/** @type {(question: {words: string, as_loss: boolean}, ask: Ask) => void} */
export function askToResign({ words, as_loss }, ask) {
  const yes = closing("reallyResign", () => ask({ type: "resign", as_loss }));
  yes.className = "danger";
  open(say("resign"), "keepPlaying", element("p", {}, words), row(yes));
}

/** @param {string} link */
export const openLink = (link) =>
  open(say("copyLink"), "done", element("p", { className: "link" }, link));

/** @param {string} words */
export const openHint = (words) =>
  open(say("hint"), "done", ...words.split("\n").map((line) => element("p", {}, line)));
