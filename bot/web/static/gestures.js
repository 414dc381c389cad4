// Tapping and dragging cards. Enter and Space are taps, and a number key taps the card in that place.

/** @import {Card} from "./cards.js" */
/** @import {Draft} from "./draft.js" */
import { byId } from "./dom.js";

const DRAG_FROM = 10;

/**
 * @param {() => Draft | null} current Returns the draft, while it may be changed.
 * @param {() => void} changed
 */
export function listenToCards(current, changed) {
  const layer = byId("cards");
  /** @param {EventTarget | null} target */
  const cardAt = (target) =>
    current()?.choices.find(({ node }) => target instanceof Node && node.contains(target));
  let dragged = false;

  layer.onclick = (event) => {
    const card = cardAt(event.target);
    if (!card || (dragged && event.detail)) return;
    current()?.toggle(card);
    changed();
  };

  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    const numbered = current()?.choices.filter(({ node }) => node.tabIndex === 0);
    const card = numbered?.[Number(key) - 1];
    if (!card || ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
    current()?.toggle(card);
    changed();
    /** @type {HTMLElement} */ (document.querySelector("#controls .main") ?? card.node).focus();
  });

  layer.onpointerdown = (down) => {
    const card = cardAt(down.target);
    dragged = false;
    if (!card || down.button) return;
    const { node } = card;
    node.setPointerCapture(down.pointerId);
    node.onpointermove = ({ clientX, clientY }) => {
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      dragged ||= Math.hypot(x, y) > DRAG_FROM;
      node.classList.toggle("dragged", dragged);
      if (dragged) node.style.translate = `${x}px ${y}px`;
    };
    node.onpointerup = node.onpointercancel = ({ type, clientX, clientY }) => {
      node.onpointermove = node.onpointerup = node.onpointercancel = null;
      const under = document.elementsFromPoint(clientX, clientY).map(cardAt);
      node.classList.remove("dragged");
      node.style.translate = "";
      const draft = current();
      if (!draft || !dragged || type === "pointercancel") return;
      const inHand = ["near-hand", "far-hand"].some((id) => {
        const { top, bottom } = byId(id).getBoundingClientRect();
        return top < clientY && clientY < bottom;
      });
      drop(draft, card, under.find((other) => other && other !== card), inHand);
      changed();
    };
  };
}

/**
 * @param {Draft} draft
 * @param {Card} card
 * @param {Card | undefined} onto
 * @param {boolean} inHand
 */
function drop(draft, card, onto, inHand) {
  const raised = draft.raised.includes(card);
  if (draft.answering) {
    if (!raised) draft.toggle(card);
  } else if (onto && draft.raised.includes(onto) && (raised || draft.raised.length === 4)) {
    draft.swap(card, onto);
  } else if (raised === inHand) {
    draft.toggle(card);
  }
}
