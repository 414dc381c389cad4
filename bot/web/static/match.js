// Shows a match: its states one after another, a scoring between rounds, and its result.

/** @import {Control, Scene} from "./scene.js" */
/** @import {Socket} from "./socket.js" */
/** @import {Request} from "./requests.js" */
/** @import {Start} from "./study.js" */
/** @import {State, Step} from "./types.js" */
import { deal, gather } from "./cards.js";
import { byId, list, part, stillness, write } from "./dom.js";
import { Draft } from "./draft.js";
import { goTo, keyTo } from "./keys.js";
import { confirmLabel, promptFor } from "./prompts.js";
import { drawScene } from "./scene.js";
import { counted, leadUp } from "./scoring.js";
import { Study } from "./study.js";
import { say } from "./words.js";

const MOVE_TAKES = 650;
const SCORING_STEP_TAKES = 850;
const SCORING_STAYS = 7000;
const COMPUTER_IS_SLOW_AFTER = 8000;

export class Match {
  /** @type {Scene | null} What is shown in place of the present: a scoring. */
  #aside = null;
  /** @type {Start | undefined} */
  #start;
  /** @type {Study | null} */
  studying = null;
  #endPause = () => {};
  #wantsRematch = false;
  #closed = false;
  #computerTimer = 0;
  /** A hint, or that the computer is thinking. */
  remark = "";

  /**
   * @param {Socket} socket
   * @param {State} state
   */
  constructor(socket, state) {
    this.socket = socket;
    this.state = state;
    deal(this.#present);
    this.draft = this.#newDraft();
    if (socket.unanswered) this.draft.raise(socket.unanswered.move);
    this.#explainIfSlow();
  }

  /** @param {Request} frame */
  ask = (frame) => this.socket.ask(frame);

  /** Leaves nothing of the match on the page. */
  close() {
    this.#closed = true;
    this.#endPause();
    this.studying?.close();
    gather();
    for (const id of ["banner", "told", "prompt", "controls", "side", "unseen"]) write(byId(id), "");
    for (const id of ["near-hand", "far-hand"]) byId(id).ariaLabel = null;
    delete document.body.dataset.ply;
  }

  /** Returns whether an answer of the computer's was awaited, which a new socket will not get. */
  giveUpWaiting() {
    const awaited = this.#thinking && this.state.moves.length > 0;
    if (this.#thinking) this.remark = "";
    this.studying?.lost();
    this.draw();
    return awaited;
  }

  get #thinking() {
    return [say("thinking"), say("waking")].includes(this.remark);
  }

  /** The draft, while the player may change it. */
  get editable() {
    if (this.studying) return this.studying.draft;
    return this.#aside || this.socket.unanswered ? null : this.draft;
  }

  #newDraft() {
    const { table, moves } = this.state;
    const draft = new Draft(table, moves);
    if (moves.length === 1) draft.raise(moves[0]);
    return draft;
  }

  get #present() {
    const { scoring, table } = this.state;
    return scoring?.table.round === table.round ? counted(scoring.table) : table;
  }

  /**
   * Resolves once the change has been seen, so that the next one does not hide it.
   * @param {State} state
   */
  async show(state) {
    const { ply, scoring, status } = this.state;
    const scored = state.scoring && state.scoring.table.round !== scoring?.table.round;
    this.state = state;
    if (state.rematch_key && this.#wantsRematch) return goTo(state.rematch_key);
    this.studying?.consult();
    if (state.ply === ply && state.status === status) return this.draw();
    this.studying?.close();
    this.remark = "";
    if (scored) await this.showScoring();
    this.#returnToPresent();
    if (!state.moves.length) await this.#pause(MOVE_TAKES);
  }

  async showScoring() {
    const { scoring, view, status } = this.state;
    if (!scoring) return;
    const [told, banner] = [scoring.last_move, say("scoring", { round: scoring.table.round })];
    let skipped = stillness.matches;
    const skip = () => {
      skipped = true;
      this.#endPause();
    };
    for (const table of leadUp(scoring.table, view.seat)) {
      if (skipped) break;
      this.#showAside({ table, banner, told, controls: [{ name: "goOn", act: skip }] });
      await this.#pause(SCORING_STEP_TAKES);
    }
    if (status !== "running") return;
    /** @type {Control[]} */
    const controls = [{ name: "goOn", act: skip, main: true }];
    this.#showAside({ table: counted(scoring.table), banner, told, prompt: scoring.words, controls });
    document.body.dataset.scoring = String(scoring.table.round);
    await this.#pause(SCORING_STAYS);
    delete document.body.dataset.scoring;
    this.#returnToPresent();
  }

  draw() {
    if (this.#closed) return;
    const { headline, winner, view } = this.state;
    const over = winner === view.seat || view.seat === null ? "won" : "lost";
    byId("table").className = this.studying ? "study" : this.#aside ? "scored" : headline ? over : "";
    const scene = this.studying?.scene() ?? this.#aside ?? this.#scene();
    // Beside a scoring, the moves that led to it stay.
    if (!this.studying && !this.#aside) {
      byId("side").replaceChildren(part(say("moves"), list(this.state.told)));
    }
    const controls = [...(scene.controls ?? []), ...this.#onward()];
    drawScene(this.state, { ...scene, controls });
    if (!this.#aside) document.body.dataset.ply = String(this.state.ply);
  }

  /** @param {Start} [start] Where a link opens the study board. */
  async openStudy(start) {
    this.#start = start;
    await this.ask({ type: "replay" });
  }

  /** @param {Step[]} steps */
  study(steps) {
    if (this.studying) return;
    this.studying = new Study(this, steps, () => {
      this.studying = null;
      this.#returnToPresent();
    });
    this.studying.begin(this.#start);
  }

  /** @param {Scene} scene */
  #showAside(scene) {
    if (this.#closed) return;
    this.#aside = scene;
    deal(scene.table, this.draft.raised);
    this.draw();
  }

  #returnToPresent() {
    if (this.#closed) return;
    this.#aside = null;
    deal(this.#present, this.draft.raised);
    this.draft = this.#newDraft();
    this.#explainIfSlow();
    this.draw();
  }

  /** @returns {Scene} */
  #scene() {
    const { state, draft, remark } = this;
    const table = this.#present;
    if (state.status !== "running") {
      const lastMove = table.before ? state.told.slice(-1) : [];
      // A rating stays on one line with its change.
      const result = state.result?.replace(/ (?=\([+-]\d)/g, "\u00a0");
      const [banner, prompt] = [state.headline, [...lastMove, result].join("\n")];
      return { table, banner, told: remark || (state.new_rating ?? ""), prompt, controls: this.#afterwards() };
    }
    const told = remark || (draft.raised.length && !draft.answering ? "" : state.told.at(-1));
    const controls = state.moves.length ? this.#ownTurn() : [];
    return { table, told, prompt: remark && draft.move ? "" : promptFor(draft, state.players), controls, draft };
  }

  /** @returns {Control[]} */
  #ownTurn() {
    const { draft, socket, state } = this;
    const { move } = draft;
    if (move) {
      const play = () => {
        socket.play({ type: "move", match: state.match, ply: state.ply, move });
        this.draw();
      };
      const act = socket.unanswered ? undefined : play;
      return [{ name: "confirm", label: confirmLabel(draft), act, main: true }];
    }
    const hint = () => this.#askComputer({ type: "hint", ply: state.ply });
    return state.hints && !draft.raised.length ? [{ name: "hint", act: hint }] : [];
  }

  /** @returns {Control[]} */
  #afterwards() {
    /** @type {Control} */
    const study = { name: "study", act: () => this.openStudy() };
    return [...this.#rematch(), ...(this.state.status === "finished" ? [study] : [])];
  }

  /** @returns {Control[]} */
  #rematch() {
    const { rematch, offer } = this.state;
    /** @param {"rematch" | "accept" | "decline" | "withdraw"} type */
    const send = (type) => () => {
      this.#wantsRematch = type === "rematch" || type === "accept";
      this.ask(type === "rematch" ? { type } : { type, match: offer?.match ?? 0 });
    };
    if (!offer) return rematch ? [{ name: "rematch", act: send("rematch"), main: true }] : [];
    if (offer.mine) return [{ name: "withdraw", act: send("withdraw") }];
    return [
      { name: "accept", act: send("accept"), main: true },
      { name: "decline", act: send("decline") },
    ];
  }

  /**
   * A match that follows this one is offered on the study board too, since its clock is running.
   * @returns {Control[]}
   */
  #onward() {
    const { moves, next_key: nextKey, rematch_key: rematchKey, waiting = [] } = this.state;
    const sequel = nextKey ?? rematchKey;
    if (sequel) return [{ name: "nextMatch", act: () => goTo(sequel), main: !this.#aside }];
    if (this.#aside || this.studying || moves.length || !waiting.length) return [];
    const key = waiting.map(keyTo).find(Boolean);
    const explain = () => {
      this.remark = say("waitsInDiscord", { match: waiting[0] });
      this.draw();
    };
    return [{ name: "nextMatch", act: key ? () => goTo(key) : explain }];
  }

  /** @param {Request} frame */
  async #askComputer(frame) {
    this.remark = say("thinking");
    this.#explainIfSlow();
    this.draw();
    if (!(await this.ask(frame))) this.giveUpWaiting();
  }

  /** Says why, if the computer's move or answer is still awaited after a while. */
  #explainIfSlow() {
    clearTimeout(this.#computerTimer);
    this.#computerTimer = setTimeout(() => {
      const { hints, moves, status } = this.state;
      const itsTurn = hints && status === "running" && !moves.length;
      if (!itsTurn && !this.#thinking) return;
      this.remark = say("waking");
      this.draw();
    }, COMPUTER_IS_SLOW_AFTER);
  }

  /**
   * A tab in the background waits for nothing, since nobody sees it.
   * @param {number} milliseconds
   */
  #pause(milliseconds) {
    return new Promise((resolve) => {
      this.#endPause = () => resolve(undefined);
      if (document.hidden || this.#closed) resolve(undefined);
      else setTimeout(resolve, milliseconds);
    });
  }
}
