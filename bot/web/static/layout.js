// Puts each card over its place on the board. The style sheet decides where the places are.

/** @import {Card} from "./cards.js" */
/** @import {Draft} from "./draft.js" */
/** @import {State, Table} from "./types.js" */
import { edgeOf } from "./board.js";
import { arrange, cards } from "./cards.js";
import { byId } from "./dom.js";
import { facesOf } from "./draft.js";
import { LETTERS, named, say } from "./words.js";

/** @param {string} id */
const boxOf = (id) => byId(id).getBoundingClientRect();
/** @type {(kind: string, owner?: number) => Card[]} */
const lying = (kind, owner = 0) => cards.filter((one) => one.kind === kind && one.owner === owner);

/** @type {(state: State, table: Table, draft: Draft | null) => void} */
export function layOut(state, table, draft) {
  const raised = draft && !draft.answering ? draft.raised : [];
  const offered = [...lying("offer"), ...lying("pile", 0), ...lying("pile", 1), ...raised];
  byId("stage").dataset.cards = String(offered.length);
  arrange(lying("deck"), boxOf("deck"), 0.012);
  for (const seat of [0, 1]) {
    const edge = edgeOf(state, seat);
    // A raised card leaves a gap, so that no other moves from under the next tap.
    const hand = lying("hand", seat).map((card) => (raised.includes(card) ? null : card));
    arrange(hand, boxOf(`${edge}-hand`), hand[0]?.face === "?" ? 0.55 : 1.06);
    arrange(lying("secret", seat), boxOf(`${edge}-action-1`));
    arrange(lying("traded", seat), boxOf(`${edge}-action-2`), 0.4);
    for (const letter of LETTERS) {
      const column = lying("shown", seat).filter(({ face }) => face === letter);
      arrange(column, boxOf(`${edge}-${letter}`), 0.1);
    }
  }
  if (offered.length < 4) arrange(offered, boxOf("tray"));
  else for (const n of [0, 1]) arrange(offered.slice(2 * n, 2 * n + 2), boxOf(`pile-${n}`), 1);
  const veiled = state.view.rules === "veiled" && offered.length === 4 ? [offered[1], offered[3]] : [];
  const drawn = lying("hand", table.mover ?? 0).findLast(({ face }) => face === table.drawn);
  for (const card of cards) {
    const tag = card.face !== "?" && veiled.includes(card) ? "hidden" : card === drawn && !raised.includes(card) ? "new" : "";
    card.node.dataset.tag = say(tag);
    card.node.dataset.kind = offered.includes(card) ? "offer" : card.kind;
    describe(card, draft);
  }
  // The card that is set aside each round is not one of the deck's.
  for (const { node } of lying("deck").slice(table.deck)) node.dataset.kind = "aside";
}

/**
 * Only a card that can be chosen is a control. The board's labels tell of the others.
 * @param {Card} card
 * @param {Draft | null} draft
 */
function describe(card, draft) {
  const { node, kind, owner, face } = card;
  const choice = draft?.choices.includes(card) ?? false;
  const pile = kind === "pile" ? lying("pile", owner) : null;
  const spoken = choice && (!pile || pile[0] === card);
  node.disabled = !choice;
  node.tabIndex = spoken ? 0 : -1;
  node.ariaHidden = String(!spoken);
  node.ariaPressed = choice ? String(draft?.raised.includes(card)) : null;
  node.ariaLabel = pile ? `${say("pile")} ${owner + 1}: ${named(facesOf(pile))}` : named(face);
}
