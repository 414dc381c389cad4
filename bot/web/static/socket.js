// The connection to the bot. It comes back by itself, and repeats a move until it is answered.

/** @import {Request} from "./requests.js" */
/** @import {Frame, Move} from "./types.js" */
import { remember, tab } from "./memory.js";

/**
 * @typedef {object} Listener
 * @property {(frame: Frame) => void} frame
 * @property {(why: string) => void} lost `why` is empty unless the server has said.
 * @property {() => void} kept A move waits for the connection to come back.
 * @property {(sent: boolean) => void} failed A request was not sent, or was not confirmed.
 * @property {(why: string, replaced: boolean) => void} ended
 */

const [TURNED_AWAY, DEAD_KEY, REPLACED] = [1008, 4001, 4002];
const CHECK_EVERY = 15000;
const ANSWER_WITHIN = 6000;
const [LONGEST_PAUSE, PAUSE_IF_TURNED_AWAY] = [4000, 30000];
const TELL_OF_USE_EVERY = 20000;

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {((arrived: boolean) => void)[]} One for each ping that has had no pong yet. */
  #pings = [];
  #greeted = false;
  #failures = 0;
  #timer = 0;
  #lastRefusal = "";
  #toldOfUse = performance.now();
  /** Whether the player has opened or touched the page since the server last heard so. */
  #used = true;
  #listening = new AbortController();

  /**
   * @param {string | undefined} visitor
   * @param {Listener} on
   */
  constructor(visitor, on) {
    this.visitor = visitor;
    this.on = on;
    this.#open();
    const checking = setInterval(() => this.#check(), CHECK_EVERY);
    const { signal } = this.#listening;
    signal.onabort = () => clearInterval(checking);
    addEventListener("online", () => this.#check(), { signal });
    for (const input of ["pointerdown", "pointermove", "keydown"]) {
      addEventListener(input, () => this.#noteUse(), { signal });
    }
    const tellSight = () => {
      this.#send({ type: document.hidden ? "away" : "back" });
      this.#check();
    };
    document.addEventListener("visibilitychange", tellSight, { signal });
  }

  get connected() {
    return this.#greeted;
  }

  /** The move that has been confirmed, and that the server has not yet answered. */
  get unanswered() {
    return tab.move;
  }

  /**
   * Repeating is safe, because the server plays a move only at the ply that it names.
   * @param {Move} move
   */
  play(move) {
    remember({ move });
    this.#send(move);
    if (!this.#greeted) this.on.kept();
    this.#check();
  }

  /**
   * Sends a request once, and resolves to whether the server is known to have had it. Frames are
   * answered in order, so a pong tells that.
   * @param {Request} frame
   */
  async ask(frame) {
    const sent = this.#greeted;
    this.#send(frame);
    const arrived = sent && (await this.#ping());
    if (!arrived && !this.#listening.signal.aborted) this.on.failed(sent);
    return arrived;
  }

  close() {
    this.#listening.abort();
    this.#hangUp();
  }

  /** @param {Request} frame */
  #send(frame) {
    if (this.#greeted) this.#socket?.send(JSON.stringify(frame));
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/socket`);
    this.#socket = socket;
    socket.onopen = () => {
      const [key, { language }, idle] = [tab.key ?? "", navigator, document.hidden || !this.#used];
      socket.send(JSON.stringify({ type: "hello", key, language, idle, visitor: this.visitor }));
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#drop(code);
    // A server that many pages come back to is slow, and giving up would only add to its work.
    this.#timer = setTimeout(() => this.#drop(), ANSWER_WITHIN * Math.min(2 + this.#failures, 5));
  }

  /** @param {Frame} frame */
  #receive(frame) {
    if (frame.type === "pong") {
      this.#pings.shift()?.(true);
      this.#awaitPong();
    } else if (frame.type === "refused") {
      this.#lastRefusal = frame.reason;
      if (this.#greeted && tab.move) remember({ move: null });
    } else if (frame.type === "state") {
      const { move } = tab;
      const due = frame.match === move?.match && frame.ply === move.ply && frame.moves.length;
      if (move && !due) remember({ move: null });
      if (!this.#greeted) this.#resume();
    }
    this.on.frame(frame);
  }

  #resume() {
    [this.#greeted, this.#used, this.#failures] = [true, false, 0];
    this.#awaitPong();
    if (tab.move) this.play(tab.move);
  }

  /** A table that is left open must not keep its player from being pinged. */
  #noteUse() {
    this.#used = !this.#greeted;
    if (performance.now() < this.#toldOfUse + TELL_OF_USE_EVERY) return;
    this.#toldOfUse = performance.now();
    this.#send({ type: "back" });
  }

  /** A socket that died while the phone slept looks open until it is asked something. */
  #check() {
    if (this.#greeted && !this.#pings.length) this.#ping();
  }

  /** @returns {Promise<boolean>} */
  #ping() {
    this.#send({ type: "ping", clock: true });
    return new Promise((resolve) => {
      if (this.#pings.push(resolve) === 1) this.#awaitPong();
    });
  }

  #awaitPong() {
    clearTimeout(this.#timer);
    if (this.#pings.length) this.#timer = setTimeout(() => this.#drop(), ANSWER_WITHIN);
  }

  #drop(code = 0) {
    if (code === DEAD_KEY || code === REPLACED) {
      this.close();
      return this.on.ended(this.#lastRefusal, code === REPLACED);
    }
    this.#hangUp();
    this.on.lost(code === TURNED_AWAY ? this.#lastRefusal : "");
    const longest = code === TURNED_AWAY ? PAUSE_IF_TURNED_AWAY : LONGEST_PAUSE;
    // The pauses differ, so that after a restart the pages do not all come back at once.
    const pause = Math.min((longest / 16) * 2 ** this.#failures++, longest) * (0.5 + Math.random());
    this.#timer = setTimeout(() => this.#open(), pause);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#greeted = false;
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    for (const resolve of this.#pings.splice(0)) resolve(false);
  }
}
