// Draws what stays in place: the players, their markers, the geishas and the tokens.

/** @import {State, Table} from "./types.js" */
import { byId, drawing, element, write } from "./dom.js";
import { LETTERS, catalogue, listed, named, say } from "./words.js";

/** @type {(letters: string, letter: string) => number} */
const count = (letters, letter) => letters.split(letter).length - 1;
/** @type {(state: State, seat: number) => "near" | "far"} */
export const edgeOf = (state, seat) => (seat === (state.near ?? 0) ? "near" : "far");
/** @type {(state: State, seat: number) => string} */
export const nameOf = (state, seat) => (seat === state.view.seat ? say("you") : state.players[seat]);

/** Builds the board in the language now spoken. */
export function buildBoard() {
  for (const edge of ["far", "near"]) {
    const markers = catalogue.actions.map(({ name, help }, index) =>
      element(
        "div",
        { id: `${edge}-action-${index + 1}`, role: "img", title: `${name}: ${help}` },
        drawing(`action-${index + 1}`, "-1 -1 58 58"),
      ),
    );
    byId(edge).replaceChildren(
      element("h2", { id: `${edge}-name` }),
      element("span", { id: `${edge}-rating`, className: "rating" }),
      element("span", { id: `${edge}-clock`, className: "clock", role: "timer" }),
      element("p", { id: `${edge}-tally` }),
      element("div", { className: "markers" }, ...markers),
    );
  }
  byId("geishas").replaceChildren(...[...LETTERS].map(geisha));
  write(byId("more"), say("more"));
}

/** @type {(letter: string, index: number) => HTMLElement} */
function geisha(letter, index) {
  const { name, art, charm } = catalogue.items[index];
  /** @param {string} edge */
  const slot = (edge) =>
    element(
      "div",
      { className: `slot ${edge}`, ariaHidden: "true" },
      element("div", { id: `${edge}-${letter}`, className: "place" }),
      element("div", { className: "sums" }, element("span", { id: `${edge}-count-${letter}` })),
      element("span", { id: `${edge}-effect-${letter}`, className: "effect" }),
    );
  const portrait = element(
    "div",
    { id: `geisha-card-${letter}`, className: "portrait", role: "img" },
    drawing(`geisha-${art}`, "0 0 116 204", "figure"),
    element("span", { id: `bars-${letter}`, className: "bars" }),
    element("span", { className: "charm" }, String(charm)),
    element("span", { className: "name" }, name),
    element(
      "span",
      { className: "track" },
      element("span", { id: `token-${letter}` }, drawing("petals", "-55 -55 110 110")),
    ),
  );
  return element("li", { className: `item-${letter}` }, slot("far"), portrait, slot("near"));
}

/**
 * @param {State} state
 * @param {Table} table
 * @param {string[][]} outcomes See `Draft.outcomes`.
 * @param {Record<string, number[]>} bars How often some geishas go to a player after two moves.
 */
export function drawBoard(state, table, outcomes, bars) {
  write(byId("round"), say("round", { round: table.round }));
  write(byId("deck-size"), String(table.deck));
  Object.assign(byId("deck"), { role: "img", ariaLabel: say("deck", { count: table.deck }) });
  table.sides.forEach((_, seat) => drawPlayer(state, table, seat));
  [...LETTERS].forEach((letter, index) => {
    drawGeisha(state, table, letter, index);
    drawEffect(letter, outcomes, edgeOf(state, table.mover ?? 0) === "near");
    byId(`bars-${letter}`).replaceChildren(...(bars[letter] ?? []).map(bar));
  });
}

/** @type {(share: number, index: number) => HTMLElement} */
function bar(share, index) {
  const node = element("span", { className: `bar ${"ab"[index]}` }, "AB"[index]);
  node.style.setProperty("--share", String(share));
  return node;
}

/** @type {(state: State, table: Table, seat: number) => void} */
function drawPlayer(state, table, seat) {
  const [edge, side] = [edgeOf(state, seat), table.sides[seat]];
  const moving = table.mover === seat && (state.status === "running" || table !== state.table);
  byId(edge).className = `player ${state.colours[seat]} ${moving ? "moving" : ""}`;
  write(byId(`${edge}-name`), nameOf(state, seat));
  write(byId(`${edge}-rating`), String(state.ratings[seat] ?? ""));
  write(byId(`${edge}-tally`), say("tally", { geishas: `${side.geishas}/4`, charm: `${side.charm}/11` }));
  const hand = side.hand.includes("?") ? `${say("hidden")} ×${side.hand.length}` : named(side.hand);
  byId(`${edge}-hand`).ariaLabel = `${nameOf(state, seat)}: ${hand || 0}`;
  catalogue.actions.forEach(({ name }, index) => {
    const [marker, used] = [byId(`${edge}-action-${index + 1}`), !side.actions.includes(index + 1)];
    const lying = named(([side.secret, side.traded][index] ?? "").replaceAll("?", ""));
    marker.className = used ? "used" : "";
    marker.ariaLabel = used ? `${say("used", { action: name })} ${lying}` : name;
  });
}

/** @type {(state: State, table: Table, letter: string, index: number) => void} */
function drawGeisha(state, table, letter, index) {
  const [holder, decided] = [table.favor[index], table.decided[letter]];
  const totals = table.sides.map(({ shown, secret }) => count(shown + secret, letter));
  const counts = table.sides.map(({ secret }, seat) => {
    const [total, edge] = [totals[seat], edgeOf(state, seat)];
    const sum = byId(`${edge}-count-${letter}`);
    const leads = total > totals[1 - seat] || decided === seat;
    sum.className = leads ? `count leads ${state.colours[seat]}` : "count";
    sum.replaceChildren(decided === seat ? drawing("lock", "0 0 20 20") : "", total ? `${total}` : "");
    byId(`${edge}-${letter}`).replaceChildren(
      secret === letter ? drawing("action-1", "-1 -1 58 58") : "",
    );
    return say("count", { player: nameOf(state, seat), count: total });
  });
  const { name, charm } = catalogue.items[index];
  const safe = typeof decided === "number" ? say("decided", { player: nameOf(state, decided) }) : "";
  const token = holder === null ? say("noToken") : say("token", { holder: nameOf(state, holder) });
  byId(`geisha-card-${letter}`).ariaLabel =
    `${say("geisha", { card: name, charm, counts: listed(counts) })} ${token} ${safe}`;
  byId(`token-${letter}`).className =
    holder === null ? "token" : `token ${edgeOf(state, holder)} ${state.colours[holder]}`;
  const won = table.winner === holder && holder !== null && table.before?.[index] !== holder;
  byId(`geisha-card-${letter}`).classList.toggle("deciding", won);
}

/**
 * Marks what a geisha would get: "+1" for certain, or "+1?" if that is the opponent's to choose.
 * @param {string} letter
 * @param {string[][]} outcomes
 * @param {boolean} fromNear Whether the move is the near player's.
 */
function drawEffect(letter, outcomes, fromNear) {
  const [own, other, lost] = [0, 1, 2].map((share) => {
    const counts = outcomes.map((outcome) => count(outcome[share], letter));
    const most = Math.max(0, ...counts);
    if (!most || share === 2) return "✕".repeat(most);
    return `+${most}${Math.min(...counts) < most ? "?" : ""}`;
  });
  for (const edge of ["near", "far"]) {
    const [node, mark] = [byId(`${edge}-effect-${letter}`), (edge === "near") === fromNear ? own || lost : other];
    write(node, mark);
    node.classList.toggle("maybe", mark.endsWith("?"));
  }
}
