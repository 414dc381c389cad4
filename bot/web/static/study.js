// The study board: a place in a finished match, and a line of other moves from there.
// The page owns the line, and the server keeps nothing of it.

/** @import {Match} from "./match.js" */
/** @import {Control, Scene} from "./scene.js" */
/** @import {Advice, Chart, Frame, Step} from "./types.js" */
import { deal } from "./cards.js";
import { byId } from "./dom.js";
import { Draft } from "./draft.js";
import { linkTo } from "./keys.js";
import { remember } from "./memory.js";
import { notify } from "./notices.js";
import { confirmLabel, promptFor } from "./prompts.js";
import { drawControls } from "./scene.js";
import { counted } from "./scoring.js";
import { openLink } from "./sheets.js";
import { drawPanel } from "./study-panel.js";
import { say } from "./words.js";

/** @typedef {{ply: number, line: string[]}} Start */

const ANSWER_AFTER = 700;
/** @param {Start} start */
const nameOf = ({ ply, line }) => [ply, ...line].join();

export class Study {
  /** The match's step that is shown, or that the line leaves from. */
  index = 0;
  /** @type {string[]} It is kept whole while stepping back through it. */
  #line = [];
  #depth = 0;
  /** @type {number | null} The seat whose knowledge is shown, or null for all cards. */
  eyes = null;
  /** @type {number | null} The seat that the computer plays, while a line is played out. */
  computer = null;
  /** @type {Chart | null} */
  chart = null;
  summary = "";
  /** @type {Map<string, Step>} */
  #positions = new Map();
  /** @type {Map<string, Advice>} */
  #advice = new Map();
  /** @type {{line: string[], depth: number} | null} A place whose position is on its way. */
  #wanted = null;
  #consulting = false;
  #chartAsked = false;
  #listening = new AbortController();

  /**
   * @param {Match} match
   * @param {Step[]} steps
   * @param {() => void} closed
   */
  constructor(match, steps, closed) {
    this.match = match;
    this.steps = steps;
    this.draft = new Draft(steps[0].table, []);
    const { signal } = this.#listening;
    signal.onabort = closed;
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** @param {Start} [start] */
  begin({ ply, line } = { ply: 0, line: [] }) {
    this.show(Math.max(0, this.#indexOf(ply)));
    if (line.length) this.#reach(line, line.length);
  }

  close() {
    remember({ study: undefined });
    for (const id of ["steps", "list"]) byId(id).replaceChildren();
    this.#listening.abort();
  }

  /** @returns {Start} */
  get here() {
    return { ply: this.steps[this.index].ply, line: this.#line.slice(0, this.#depth) };
  }

  get step() {
    return this.#positions.get(nameOf(this.here)) ?? this.steps[this.index];
  }

  /** A scoring has none, though the deal after it has the same ply. */
  get advice() {
    return this.#depth || this.step.moves.length ? this.#advice.get(nameOf(this.here)) : undefined;
  }

  /** The line so far in words, without the heading that each step has. */
  get told() {
    const { ply, line } = this.here;
    return line.flatMap((_, index) => {
      const step = this.#positions.get(nameOf({ ply, line: line.slice(0, index + 1) }));
      return step ? this.#wordsOf(step).split("\n").slice(1) : [];
    });
  }

  /** @param {Step} step */
  #wordsOf(step) {
    return this.eyes === null ? step.words : step.seen_words[this.eyes];
  }

  get #table() {
    const { table, seen } = this.step;
    return table.before ? counted(table) : this.eyes === null ? table : seen[this.eyes];
  }

  /** @param {number} index One of the match's own steps. */
  show(index) {
    [this.index, this.computer] = [index, null];
    this.#arrive([], 0);
  }

  /** @param {number} ply */
  showPly(ply) {
    this.show(this.#indexOf(ply));
  }

  /** @param {string} move */
  play(move) {
    const { line } = this.here;
    if (!line.length && this.computer === null && move === this.steps[this.index + 1]?.last) {
      this.show(this.index + 1);
    } else {
      this.#reach([...line, move], line.length + 1);
    }
  }

  /** @param {number | null} seat */
  look(seat) {
    this.eyes = seat;
    this.#arrive(this.#line, this.#depth);
  }

  /** The player to move goes on against the computer, and sees only their own cards. */
  playOut() {
    const { mover } = this.step.table;
    this.computer = 1 - (mover ?? 0);
    this.look(mover);
  }

  async copyLink() {
    const link = linkTo(this.match.state.watch_link ?? "", this.here);
    try {
      await navigator.clipboard.writeText(link);
      notify(say("copied"));
    } catch {
      openLink(link); // Discord's frame may not use the clipboard.
    }
  }

  /** @param {Frame} frame */
  receive(frame) {
    if (frame.type === "position") {
      this.#positions.set(nameOf(frame), frame.step);
      if (this.#wanted) this.#reach(this.#wanted.line, this.#wanted.depth, false);
    } else if (frame.type === "study") {
      this.#advice.set(nameOf(frame), frame);
      this.#consulting = false;
      this.consult();
    } else if (frame.type === "chart") {
      this.chart = frame;
    } else if (frame.type === "review") {
      this.summary = frame.words;
    } else if (frame.type === "refused") {
      this.lost();
    }
  }

  /** What was asked on a socket that has gone is asked again on the next. */
  lost() {
    [this.#wanted, this.#consulting, this.#chartAsked] = [null, false, this.chart !== null];
  }

  /** Asks the coach one thing at a time, so that quick steps leave no queue behind them. */
  consult() {
    const { advice, here, match } = this;
    const [best] = advice?.ranking ?? [];
    if (best && this.step.table.mover === this.computer) {
      setTimeout(() => this.advice === advice && this.#computerMoves && this.play(best.move), ANSWER_AFTER);
    }
    if (!match.socket.connected) return;
    // The chart waits for a ranking, to know that the coach runs. At a scoring, the first move's does.
    const asked = this.#depth || this.step.moves.length ? here : { ply: 0, line: [] };
    const answer = this.#advice.get(nameOf(asked));
    if (!answer && !this.#consulting && (asked === here || !this.#chartAsked)) {
      this.#consulting = true;
      match.ask({ type: "study", ...asked });
    }
    if (answer?.ranking.length && !this.#chartAsked) {
      this.#chartAsked = true;
      match.ask({ type: "chart" });
      if (match.state.view.seat !== null) match.ask({ type: "review" });
    }
  }

  get #computerMoves() {
    return this.computer !== null && this.step.table.mover === this.computer;
  }

  /** @returns {Scene} */
  scene() {
    const { draft, step } = this;
    const { move } = draft;
    drawPanel(this);
    drawControls(byId("steps"), this.#ways());
    /** @type {Control[]} */
    const controls = move
      ? [{ name: "confirm", label: confirmLabel(draft), act: () => this.play(move), main: true }]
      : [];
    const bars = this.computer === null ? this.advice?.verdict?.bars : undefined;
    const told = draft.raised.length ? "" : this.#wordsOf(step);
    return { table: this.#table, told, prompt: this.#prompt, controls, draft, bars };
  }

  /** Only a line that is played out asks for a move. Cards that make none are always explained. */
  get #prompt() {
    const { draft } = this;
    if (this.#computerMoves) return say("thinking");
    const asks = this.computer !== null || draft.raised.length;
    return asks && !draft.move ? promptFor(draft, this.match.state.players) : "";
  }

  /** @returns {Control[]} */
  #ways() {
    const { index, steps } = this;
    const [line, depth, { ply }] = [this.#line, this.#depth, this.here];
    const mistakes = this.chart?.mistakes ?? [];
    /** @param {number} to */
    const step = (to) => (steps[to] && to !== index ? () => this.show(to) : undefined);
    /** @param {number | undefined} to */
    const mistake = (to) => step(to === undefined ? -1 : this.#indexOf(to));
    /** @param {number} to */
    const along = (to) => (to > line.length ? undefined : () => this.#stepTo(to));
    /** @type {Control[]} */
    const inLine = [
      { name: "toMatch", act: () => this.show(index) },
      { name: "back", sign: "‹", act: depth ? along(depth - 1) : undefined },
      { name: "next", sign: "›", act: along(depth + 1), main: true },
    ];
    if (depth || this.computer !== null) return inLine;
    const later = mistakes.find((one) => one > ply || (one === ply && !this.step.moves.length));
    return [
      { name: "first", sign: "«", act: step(0) },
      { name: "earlierMistake", sign: "‹●", act: mistake(mistakes.findLast((one) => one < ply)) },
      { name: "back", sign: "‹", act: step(index - 1) },
      { name: "next", sign: "›", act: step(index + 1), main: true },
      { name: "laterMistake", sign: "●›", act: mistake(later) },
      { name: "last", sign: "»", act: step(steps.length - 1) },
    ];
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const name = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" }[event.key];
    if (!name || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (name === "first") this.show(0);
    else if (name === "last") this.show(this.steps.length - 1);
    else this.#ways().find((way) => way.name === name)?.act?.();
  }

  /** @param {number} depth */
  #stepTo(depth) {
    this.computer = null;
    this.#reach(this.#line, depth);
  }

  /**
   * Goes to a place in a line, as soon as the server has said what it looks like.
   * @param {string[]} line
   * @param {number} depth
   */
  #reach(line, depth, mayAsk = true) {
    const start = { ply: this.here.ply, line: line.slice(0, depth) };
    if (!depth || this.#positions.has(nameOf(start))) return this.#arrive(line, depth);
    this.#wanted = { line, depth };
    if (mayAsk) this.match.ask({ type: "position", ...start });
  }

  /**
   * @param {string[]} line
   * @param {number} depth
   */
  #arrive(line, depth) {
    [this.#line, this.#depth, this.#wanted] = [line, depth, null];
    // What kept the coach from answering may have passed.
    if (this.advice?.trouble) this.#advice.delete(nameOf(this.here));
    const table = this.#table;
    const mayMove = (this.eyes ?? table.mover) === table.mover && !this.#computerMoves;
    deal(table, this.draft.raised);
    this.draft = new Draft(table, mayMove ? this.step.moves : []);
    remember({ study: this.here });
    this.consult();
    this.match.draw();
  }

  /**
   * A round's first move comes after two steps of one ply: a scoring, and then the deal.
   * @param {number} ply
   */
  #indexOf(ply) {
    return this.steps.findLastIndex((step) => step.ply === ply);
  }
}
