// The sheets that open over the table: More, a hint, the review, and the question before resigning.

/** @import {ControlName, Mistake, Review, State} from "./types.js" */
import { faceOf } from "./cards.js";
import { byId, control, element } from "./dom.js";
import { setSound, soundIsOn } from "./sound.js";
import { catalogue, named, say } from "./words.js";

/** @typedef {(frame: object) => Promise<boolean>} Ask */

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
/** @type {(title: string, ...children: Node[]) => HTMLElement} */
const part = (title, ...children) => element("section", {}, element("h3", {}, title), ...children);
/** @type {(lines: string[]) => HTMLElement} */
const list = (lines) => element("ul", {}, ...lines.map((line) => element("li", {}, line)));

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
  const unseen = element(
    "div",
    { className: "unseen", role: "img", ariaLabel: named(table.unseen) },
    ...[...table.unseen].map(faceOf),
  );
  const time = state.more_time.map(([seconds, label]) =>
    closing("giveTime", () => ask({ type: "give-time", ply, deadline, seconds }), `+${label}`),
  );
  const sound = control("sound", element("input"));
  Object.assign(sound, { type: "checkbox", checked: soundIsOn() });
  sound.addEventListener("change", () => setSound(sound.checked));
  open(
    say("title", { match: state.match }),
    "done",
    running ? part(say("unseen"), unseen) : "",
    state.told.length ? part(say("moves"), list(state.told)) : "",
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
      list([...catalogue.actions.map(({ name, help }) => `${name}: ${help}`), state.rules]),
    ),
  );
}

/** @type {(question: {words: string, as_loss: boolean}, ask: Ask) => void} */
export function askToResign({ words, as_loss }, ask) {
  const yes = closing("reallyResign", () => ask({ type: "resign", as_loss }));
  yes.className = "danger";
  open(say("resign"), "keepPlaying", element("p", {}, words), row(yes));
}

/** @type {(review: Review, see: (mistake: Mistake) => void) => void} */
export function openReview({ words, mistakes }, see) {
  const parts = mistakes.map((mistake, index) =>
    part(
      mistake.title,
      element("p", {}, mistake.words),
      row(closing("see", () => see(mistake), say("see", { number: index + 1 }))),
    ),
  );
  open(say("review"), "done", element("p", {}, words), ...parts);
}

/** @param {string} words */
export const openHint = (words) => open(say("hint"), "done", element("p", {}, words));
