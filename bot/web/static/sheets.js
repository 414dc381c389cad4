// The sheets that open over the table: More, a hint, the review, and the question before resigning.

/** @import {Mistake, Review, State} from "./types.js" */
import { faceOf } from "./cards.js";
import { button, byId, element } from "./dom.js";
import { setSound, soundIsOn } from "./sound.js";
import { catalogue, named, say } from "./words.js";

/** @typedef {(frame: object) => void} Send */

const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
sheet.addEventListener("click", ({ target }) => target === sheet && sheet.close());

/** @type {(label: string, act?: () => void, className?: string) => HTMLElement} */
const closing = (label, act, className) =>
  button(
    label,
    () => {
      sheet.close();
      act?.();
    },
    className,
  );
/** @type {(...children: (Node | string)[]) => HTMLElement} */
const row = (...children) => element("div", { className: "row" }, ...children);
/** @type {(title: string, ...children: Node[]) => HTMLElement} */
const part = (title, ...children) => element("section", {}, element("h3", {}, title), ...children);
/** @type {(lines: string[]) => HTMLElement} */
const list = (lines) => element("ul", {}, ...lines.map((line) => element("li", {}, line)));

/** @type {(title: string, leave: string, ...children: (Node | string)[]) => void} */
function open(title, leave, ...children) {
  const heading = row(element("h2", { id: "sheet-title" }, title), closing(leave));
  sheet.replaceChildren(element("div", {}, heading, ...children));
  if (!sheet.open) sheet.showModal();
}

/** @type {(state: State, send: Send, showScoring: () => void) => void} */
export function openMore(state, send, showScoring) {
  const { table, ply, deadline, scoring } = state;
  const [seated, running] = [state.view.seat !== null, state.status === "running"];
  const unseen = element(
    "div",
    { className: "unseen", role: "img", ariaLabel: named(table.unseen) },
    ...[...table.unseen].map(faceOf),
  );
  const time = state.more_time.map(([seconds, label]) =>
    closing(`+${label}`, () => send({ type: "give-time", ply, deadline, seconds })),
  );
  const sound = Object.assign(element("input"), { type: "checkbox", checked: soundIsOn() });
  sound.addEventListener("change", () => setSound(sound.checked));
  open(
    say("title", { match: state.match }),
    say("done"),
    running ? part(say("unseen"), unseen) : "",
    state.told.length ? part(say("moves"), list(state.told)) : "",
    time.length ? part(say("giveTime"), row(...time)) : "",
    row(
      scoring && running ? closing(say("scoring", { round: scoring.table.round }), showScoring) : "",
      seated ? element("label", {}, sound, say("sound")) : "",
      seated && running ? closing(say("resign"), () => send({ type: "ask-to-resign" })) : "",
      seated ? closing(say("revoke"), () => send({ type: "revoke" })) : "",
    ),
    part(
      say("howToPlay"),
      list([...catalogue.actions.map(({ name, help }) => `${name}: ${help}`), state.rules]),
    ),
  );
}

/** @type {(words: string, resign: () => void) => void} */
export function askToResign(words, resign) {
  const yes = closing(say("reallyResign"), resign, "danger");
  open(say("resign"), say("keepPlaying"), element("p", {}, words), row(yes));
}

/** @type {(review: Review, see: (mistake: Mistake) => void) => void} */
export function openReview({ words, mistakes }, see) {
  const parts = mistakes.map((mistake, index) =>
    part(
      mistake.title,
      element("p", {}, mistake.words),
      row(closing(say("see", { number: index + 1 }), () => see(mistake))),
    ),
  );
  open(say("review"), say("done"), element("p", {}, words), ...parts);
}

/** @param {string} words */
export const openHint = (words) => open(say("hint"), say("done"), element("p", {}, words));
