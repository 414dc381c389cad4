// Draws what the study board says beside the table: the chart, the coach's advice and the moves.

/** @import {Study} from "./study.js" */
/** @import {ControlName, Verdict} from "./types.js" */
import { edgeOf, nameOf } from "./board.js";
import { faceOf } from "./cards.js";
import { byId, control, element, list, part, svgElement } from "./dom.js";
import { catalogue, named, say } from "./words.js";

const VERBS = ["secret", "trade-off", "gift", "competition"];
/** @param {number} share */
const percent = (share) => share.toLocaleString(document.documentElement.lang, { style: "percent" });

/** @type {(name: ControlName, id: string, onclick: () => void, ...children: (Node | string)[]) => HTMLElement} */
const button = (name, id, onclick, ...children) =>
  control(name, element("button", { id: `${name}-${id}`, onclick }, ...children));

/** @param {Study} study */
export function drawPanel(study) {
  const { advice, computer, here, step } = study;
  const [side, focused] = [byId("side"), document.activeElement?.id];
  const coached = computer === null;
  const waits = !advice && step.moves.length > 0;
  const moves = coached ? moveList(study) : ""; // It would show the computer's cards.
  const apart = byId("list"); // Only a desktop has room for it.
  const hasRoom = getComputedStyle(apart).display !== "none";
  apart.replaceChildren(hasRoom ? moves : "");
  side.replaceChildren(
    coached && !here.line.length ? chart(study) : "",
    coached && advice?.verdict ? verdict(study, advice.verdict) : "",
    coached && step.moves.length ? options(study, waits) : "",
    tools(study),
    coached && study.summary ? element("p", { className: "summary" }, study.summary) : "",
    coached ? "" : part(say("playOut"), list(study.told)),
    hasRoom ? "" : moves,
  );
  // Each control is made anew, so the keyboard is put back where it was.
  if (focused && document.activeElement === document.body) {
    (document.getElementById(focused) ?? side).focus({ preventScroll: true });
  }
  // A new position's verdict is at the top. Someone who is reading the list keeps their place in it.
  const place = [apart.clientHeight, study.index, ...here.line].join();
  if (side.dataset.place === place) return;
  side.dataset.place = place;
  if (hasRoom || !focused?.startsWith("step-")) side.scrollTop = 0;
  // A scoring has no row of its own, so the list goes to the move before it.
  const row = apart.querySelector("[aria-current]") ?? apart.querySelector(`#step-${study.index - 1}`);
  row?.scrollIntoView({ block: "nearest" });
}

/**
 * A move as its cards, after the marker of its action.
 * @param {string} move
 * @param {string | null} offer
 */
function asCards(move, offer) {
  const [verb, rest] = move.split(" ");
  const piles = verb === "pile" ? [offer?.split(/[ /]/)[Number(rest)] ?? ""] : rest.split("/");
  const action = VERBS.indexOf(verb);
  const what = action < 0 ? say("taken") : catalogue.actions[action].name;
  const cards = piles.map((pile) => element("span", { className: "minis" }, ...[...pile].map(faceOf)));
  const ariaLabel = `${what}: ${piles.map(named).join(" / ")}`;
  const label = element("span", { className: "verb" }, what);
  return element("span", { className: "move", role: "img", ariaLabel }, label, ...cards);
}

/** @param {Study} study */
function chart(study) {
  const { chances = [], mistakes = [] } = study.chart ?? {};
  const { state } = study.match;
  const [near, last] = [state.near ?? 0, study.steps.at(-1)?.ply || 1];
  /** @param {number} ply */
  const height = (ply) => 100 * (near ? chances[ply] : 1 - chances[ply]);
  const points = chances.map((_, ply) => `${(100 * ply) / last},${height(ply)}`).join(" ");
  const area = svgElement("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  if (points) area.append(svgElement("polygon", { points: `0,100 ${points} 100,100` }));
  /** @type {(className: string, ply: number) => HTMLElement} */
  const mark = (className, ply) => {
    const node = element("span", { className });
    Object.assign(node.style, { left: `${(100 * ply) / last}%`, top: `${height(ply)}%` });
    return node;
  };
  const { ply } = study.here;
  const now = chances.length ? percent(1 - height(ply) / 100) : "…";
  const caption = say("chance", { player: nameOf(state, near), chance: now });
  const marks = [...mistakes.map((at) => mark("dot", at)), mark("cursor", ply)];
  const node = element("button", { id: "chart", className: state.colours[near], ariaLabel: caption });
  node.append(element("span", { className: "caption" }, caption), element("span", { className: "plot" }, area, ...marks));
  node.onclick = ({ clientX, detail }) => {
    const { left, width } = node.getBoundingClientRect();
    study.showPly(detail ? Math.round((last * (clientX - left)) / width) : Math.min(ply + 1, last));
  };
  return control("chart", node);
}

/** @type {(study: Study, verdict: Verdict) => HTMLElement} */
function verdict(study, { seat, played, offer, chance, better, best_chance: best, words }) {
  const { ply, line } = study.here;
  /** @type {(letter: string, move: string, share: number) => HTMLElement} */
  const row = (letter, move, share) =>
    element(
      "div",
      { className: "option" },
      letter && element("b", { className: `bar ${letter.toLowerCase()}` }, letter),
      asCards(move, offer),
      element("b", {}, percent(share)),
    );
  const moves = better
    ? element("div", { className: "compared" }, row("A", better, best), row("B", played, chance))
    : row("", played, chance);
  const kind = say(better ? "mistake" : line.length ? "tried" : "played");
  const title = `${kind} · ${ply + (line.length || 1)}. ${nameOf(study.match.state, seat)}`;
  const [reason, ...details] = words.split("\n");
  const more = details.map((line) => element("p", { className: "details" }, line));
  const node = part(title, element("p", { role: "status" }, reason), moves, ...more);
  node.classList.toggle("mistake", better !== null);
  return node;
}

/** @type {(study: Study, waits: boolean) => HTMLElement} */
function options(study, waits) {
  const { advice, step, match } = study;
  const mover = step.table.mover ?? 0;
  const rows = (advice?.ranking ?? []).map(({ move, chance }, index) => {
    const cards = asCards(move, step.seen[mover].offer);
    const row = button("option", `${index}`, () => study.play(move), cards, element("b", {}, percent(chance)));
    return Object.assign(row, { className: "option" });
  });
  const note = element("p", {}, waits ? say("thinking") : (advice?.trouble ?? ""));
  return part(say("bestMoves", { player: nameOf(match.state, mover) }), ...rows, note);
}

/** @param {Study} study */
function tools(study) {
  const eyes = [null, 0, 1].map((seat) => {
    const label = seat === null ? say("allCards") : nameOf(study.match.state, seat);
    const node = button("eyes", `${seat}`, () => study.look(seat), label);
    return Object.assign(node, { ariaPressed: String(study.eyes === seat) });
  });
  const mayPlay = study.computer === null && study.advice?.ranking.length;
  return part(
    say("seenBy"),
    element("div", { className: "choice" }, ...eyes),
    element(
      "div",
      { className: "row" },
      mayPlay ? button("playOut", "", () => study.playOut(), say("playOut")) : "",
      button("copyLink", "", () => study.copyLink(), say("copyLink")),
      button("leave", "", () => study.close(), say("done")),
    ),
  );
}

/** @param {Study} study */
function moveList(study) {
  const { steps, chart, match } = study;
  const rows = steps.map(({ ply, table }, index) => {
    const move = steps[index + 1]?.last;
    if (!move || table.mover === null) return "";
    const flagged = chart?.mistakes.includes(ply);
    const mark = flagged ? element("b", { className: "flag", role: "img", ariaLabel: say("mistake") }, "?") : "";
    const name = element("span", {}, nameOf(match.state, table.mover));
    const who = element("span", { className: `who ${edgeOf(match.state, table.mover)}` }, `${ply + 1}. `, name);
    const row = button("step", `${index}`, () => study.show(index), who, asCards(move, table.offer), mark);
    row.className = `option ${match.state.colours[table.mover]}`;
    return Object.assign(row, { ariaCurrent: index === study.index ? "step" : null });
  });
  return part(say("allMoves"), ...rows);
}
