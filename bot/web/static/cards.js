// The 21 cards. Each stays one element, so a change of table makes them travel to their places.

/** @import {Table} from "./types.js" */
import { byId, control, drawing, element, stillness } from "./dom.js";
import { itemOf, say } from "./words.js";

/**
 * A place is "deck", "offer", "pile" with a number, or "hand", "secret", "traded" or "shown" with
 * a seat. A face is a letter, or "?".
 * @typedef {{kind: string, owner: number, face: string}} Spot
 * @typedef {Spot & {node: HTMLButtonElement}} Card
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

const COUNT = 21;
const TURNING = { duration: 450, easing: "ease-out" };
const [WIDTH, HEIGHT] = [100, 140];
/** @type {Record<string, string[]>} Where a card comes from, the likeliest first. */
const SOURCES = {
  deck: [],
  hand: ["deck"],
  secret: ["hand"],
  traded: ["hand"],
  offer: ["hand"],
  pile: ["hand", "pile"],
  shown: ["offer", "pile", "secret", "hand"],
};

/** @type {Card[]} In the order of their spots, which is the order for the keyboard too. */
export let cards = Array.from({ length: COUNT }, () => ({
  kind: "deck",
  owner: 0,
  face: "?",
  node: control("card", element("button", { className: "card" })),
}));

/** @param {Table} table */
function spotsOf({ sides, offer }) {
  /** @type {(kind: string, owner: number, faces: string) => Spot[]} */
  const spots = (kind, owner, faces) => [...faces].map((face) => ({ kind, owner, face }));
  const groups = offer?.split(" ")[1].split("/") ?? [];
  const all = [
    ...groups.flatMap((faces, pile) => spots(groups.length > 1 ? "pile" : "offer", pile, faces)),
    ...sides.flatMap((side, seat) =>
      /** @type {const} */ (["hand", "secret", "traded", "shown"]).flatMap((kind) =>
        spots(kind, seat, side[kind]),
      ),
    ),
  ];
  return [...all, ...spots("deck", 0, "?".repeat(COUNT - all.length))];
}

/**
 * How unlikely it is that a card went to a spot. Cards that look alike cannot be told apart.
 * @param {Card} card
 * @param {Spot} spot
 * @param {Card[]} raised
 */
function distance(card, spot, raised) {
  const alike = card.face === spot.face;
  const stays = card.kind === spot.kind && card.owner === spot.owner;
  if (stays && alike) return Number(raised.includes(card));
  if (!alike && card.face !== "?" && spot.face !== "?") return 40;
  const source = stays ? 0 : SOURCES[spot.kind].indexOf(card.kind);
  return (source < 0 ? 20 : 2 + source) + (alike ? 0 : 6) + (card.owner === spot.owner ? 0 : 0.5);
}

/**
 * Gives each spot of a table its card. `arrange` then moves them.
 * @param {Table} table
 * @param {Card[]} raised The cards that are likeliest to have left the hand.
 */
export function deal(table, raised = []) {
  const spots = spotsOf(table);
  const pairs = spots.flatMap((spot, index) =>
    cards.map((card) => ({ card, index, distance: distance(card, spot, raised) })),
  );
  const free = new Set(cards);
  /** @type {Card[]} */
  const dealt = [];
  for (const { card, index } of pairs.sort((one, other) => one.distance - other.distance)) {
    if (!dealt[index] && free.delete(card)) dealt[index] = card;
  }
  cards = dealt.map((card, index) => Object.assign(card, spots[index]));
  const [layer, focused] = [byId("cards"), document.activeElement];
  if (cards.some(({ node }, index) => layer.children[index] !== node)) {
    layer.replaceChildren(...cards.map(({ node }) => node));
    if (focused instanceof HTMLElement) focused.focus();
    layer.getBoundingClientRect(); // A transition needs a style to start from.
  }
  cards.forEach(paint);
}

/** Turns every card face down, and leaves nothing of what it was. */
export function gather() {
  for (const card of cards) {
    Object.assign(card, { kind: "deck", owner: 0, face: "?" });
    Object.assign(card.node, { ariaLabel: null, disabled: true, tabIndex: -1 });
    paint(card);
  }
}

/** @param {Card} card */
function paint({ node, face }) {
  const look = face + say("hidden");
  if (node.dataset.look === look) return;
  node.dataset.look = look;
  const shown = faceOf(face);
  node.replaceChildren(shown);
  // An animation from the style sheet would start again whenever the cards change their order.
  if (!stillness.matches) shown.animate({ transform: ["scaleX(0)", "none"] }, TURNING);
}

/** @param {string} letter */
export function faceOf(letter) {
  const item = itemOf(letter);
  if (!item) return drawing("back", `0 0 ${WIDTH} ${HEIGHT}`, "back");
  // The style sheet shows the number, so that a card's only text is the name that calls it.
  const charm = element("span", { className: "charm" });
  charm.dataset.charm = String(item.charm);
  return element(
    "span",
    { className: `face item-${letter}`, ariaHidden: "true" },
    drawing(item.art, "0 0 100 100"),
    charm,
    element("span", { className: "name" }, item.name),
  );
}

/**
 * Lays cards side by side in the middle of a box, overlapping if they must. A null leaves a gap.
 * @param {(Card | null)[]} row
 * @param {Box} box
 * @param {number} spread The step from one card to the next, in cards' widths.
 */
export function arrange(row, box, spread = 1.06) {
  const narrowest = 1 + (row.length - 1) * Math.min(spread, 1);
  const scale = Math.min(box.height / HEIGHT, box.width / WIDTH / narrowest);
  const width = WIDTH * scale;
  const step = Math.min(width * spread, (box.width - width) / Math.max(row.length - 1, 1));
  const origin = byId("table").getBoundingClientRect();
  const left = box.left - origin.left + (box.width - width - step * (row.length - 1)) / 2;
  const top = box.top - origin.top + (box.height - HEIGHT * scale) / 2;
  row.forEach((card, index) => {
    if (!card) return;
    const values = { x: `${left + step * index}px`, y: `${top}px`, scale, layer: index };
    for (const [name, value] of Object.entries(values)) {
      card.node.style.setProperty(`--${name}`, String(value));
    }
    card.node.classList.toggle("small", width < 42);
  });
}
