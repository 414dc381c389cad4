// Shows a match: its states one after another, a scoring between rounds, and then the replay.

/** @import {Control, Scene} from "./scene.js" */
/** @import {Socket} from "./socket.js" */
/** @import {Mistake, State, Step} from "./types.js" */
import { deal } from "./cards.js";
import { stillness } from "./dom.js";
import { Draft } from "./draft.js";
import { goTo, keyTo } from "./keys.js";
import { confirmLabel, promptFor } from "./prompts.js";
import { drawScene } from "./scene.js";
import { counted, leadUp } from "./scoring.js";
import { say } from "./words.js";

const MOVE_TAKES = 650;
const SCORING_STEP_TAKES = 850;
const SCORING_STAYS = 7000;
const COMPUTER_IS_SLOW_AFTER = 8000;

export class Match {
  /** @type {Scene | null} What is shown in place of the present: a scoring, or the replay. */
  #aside = null;
  /** @type {Step[]} */
  #steps = [];
  /** @type {Mistake | null} */
  #awaitedMistake = null;
  #endPause = () => {};
  #wantsRematch = false;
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
    this.draft = new Draft(state);
    this.#explainIfSlow();
  }

  /** The draft, while the player may change it. */
  get editable() {
    return this.#aside || this.socket.unanswered ? null : this.draft;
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
    if (state.ply === ply && state.status === status) return this.draw();
    this.remark = "";
    if (scored) await this.showScoring();
    this.#returnToPresent();
    if (!state.moves.length) await this.#pause(MOVE_TAKES);
  }

  async showScoring() {
    const { scoring, view, status } = this.state;
    if (!scoring) return;
    const told = say("scoring", { round: scoring.table.round });
    let skipped = stillness.matches;
    const skip = () => {
      skipped = true;
      this.#endPause();
    };
    for (const table of leadUp(scoring.table, view.seat)) {
      if (skipped) break;
      this.#showAside({ table, told, controls: [{ label: say("goOn"), act: skip }] });
      await this.#pause(SCORING_STEP_TAKES);
    }
    if (status !== "running") return;
    const controls = [{ label: say("goOn"), act: skip, main: true }];
    this.#showAside({ table: counted(scoring.table), told, prompt: scoring.words, controls });
    document.body.dataset.scoring = String(scoring.table.round);
    await this.#pause(SCORING_STAYS);
    delete document.body.dataset.scoring;
    this.#returnToPresent();
  }

  draw() {
    drawScene(this.state, this.#aside ?? this.#scene());
    if (!this.#aside) document.body.dataset.ply = String(this.state.ply);
  }

  /** @param {Mistake} mistake */
  seeMistake(mistake) {
    this.#awaitedMistake = mistake;
    this.socket.send({ type: "replay" });
  }

  /** @param {Step[]} steps */
  replay(steps) {
    const mistake = this.#awaitedMistake;
    this.#steps = steps.map((step) =>
      step.ply === mistake?.ply ? { ...step, words: `${mistake.title}\n${mistake.words}` } : step,
    );
    this.#awaitedMistake = null;
    this.#showStep(Math.max(0, steps.findLastIndex(({ ply }) => ply === mistake?.ply)));
  }

  /** @param {number} index */
  #showStep(index) {
    const { table, words } = this.#steps[index];
    /** @param {number} to */
    const go = (to) => (this.#steps[to] ? () => this.#showStep(to) : undefined);
    const controls = [
      { label: say("back"), act: go(index - 1) },
      { label: say("next"), act: go(index + 1), main: true },
      { label: say("done"), act: () => this.#returnToPresent() },
    ];
    this.#showAside({ table: table.before ? counted(table) : table, told: words, controls });
  }

  /** @param {Scene} scene */
  #showAside(scene) {
    this.#aside = scene;
    deal(scene.table, this.draft.raised);
    this.draw();
  }

  #returnToPresent() {
    this.#aside = null;
    deal(this.#present, this.draft.raised);
    this.draft = new Draft(this.state);
    this.#explainIfSlow();
    this.draw();
  }

  /** @returns {Scene} */
  #scene() {
    const { state, draft, remark } = this;
    const table = this.#present;
    if (state.status !== "running") {
      return { table, told: remark, prompt: state.result, controls: this.#afterwards() };
    }
    const told = remark || (draft.raised.length && !draft.answering ? "" : state.told.at(-1));
    const controls = state.moves.length ? this.#ownTurn() : this.#onward();
    return { table, told, prompt: remark && draft.move ? "" : promptFor(draft), controls, draft };
  }

  /** @returns {Control[]} */
  #ownTurn() {
    const { draft, socket, state } = this;
    const { move } = draft;
    if (move) {
      const play = () => {
        socket.play(state.ply, move);
        this.draw();
      };
      return [{ label: confirmLabel(draft), act: socket.unanswered ? undefined : play, main: true }];
    }
    const hint = () => this.#askComputer({ type: "hint", ply: state.ply });
    return state.hints && !draft.raised.length ? [{ label: say("hint"), act: hint }] : [];
  }

  /** @returns {Control[]} */
  #afterwards() {
    const { rematch, status, view } = this.state;
    const again = () => {
      this.#wantsRematch = true;
      this.socket.send({ type: "rematch" });
    };
    const replay = { label: say("replay"), act: () => this.socket.send({ type: "replay" }) };
    const review = { label: say("review"), act: () => this.#askComputer({ type: "review" }) };
    return [
      ...(rematch ? [{ label: rematch, act: again, main: true }] : []),
      ...(status !== "finished" ? [] : view.seat === null ? [replay] : [replay, review]),
      ...this.#onward(),
    ];
  }

  /** @returns {Control[]} */
  #onward() {
    const { rematch_key: rematchKey, waiting = [] } = this.state;
    const key = rematchKey ?? waiting.map(keyTo).find(Boolean);
    const explain = () => {
      this.remark = say("waitsInDiscord", { match: waiting[0] });
      this.draw();
    };
    const act = key ? () => goTo(key) : explain;
    return key || waiting.length ? [{ label: say("nextMatch"), act }] : [];
  }

  /** @param {object} frame */
  #askComputer(frame) {
    this.socket.send(frame);
    this.remark = say("thinking");
    this.#explainIfSlow();
    this.draw();
  }

  /** Says why, if the computer's move or answer is still awaited after a while. */
  #explainIfSlow() {
    clearTimeout(this.#computerTimer);
    this.#computerTimer = setTimeout(() => {
      const { hints, moves, status } = this.state;
      const itsTurn = hints && status === "running" && !moves.length;
      if (!itsTurn && this.remark !== say("thinking")) return;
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
      if (document.hidden) resolve(undefined);
      else setTimeout(resolve, milliseconds);
    });
  }
}
