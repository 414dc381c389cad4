// The connection to the bot. It comes back by itself, and repeats a move until it is answered.

/** @import {Frame} from "./types.js" */

const FINAL_CODES = [4001, 4002];
const CHECK_EVERY = 15000;
const ANSWER_WITHIN = 6000;
const LONGEST_PAUSE = 4000;

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{type: "move", ply: number, move: string} | null} */
  unanswered = null;
  #greeted = false;
  #failures = 0;
  #timer = 0;
  #lastRefusal = "";

  /**
   * @param {string} key
   * @param {{frame: (frame: Frame) => void, lost: () => void, ended: (why: string) => void}} on
   */
  constructor(key, on) {
    this.key = key;
    this.on = on;
    this.#open();
    setInterval(() => this.#check(), CHECK_EVERY);
    addEventListener("online", () => this.#check());
    document.addEventListener("visibilitychange", () => {
      this.send({ type: document.hidden ? "away" : "back" });
      this.#check();
    });
  }

  /** @param {object} frame */
  send(frame) {
    if (this.#greeted) this.#socket?.send(JSON.stringify(frame));
  }

  /**
   * Repeating is safe, because the server plays a move only at the ply that it names.
   * @param {number} ply
   * @param {string} move
   */
  play(ply, move) {
    this.unanswered = { type: "move", ply, move };
    this.send(this.unanswered);
    this.#check();
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/socket`);
    this.#socket = socket;
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: "hello", key: this.key, language: navigator.language }));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#drop(FINAL_CODES.includes(code));
    this.#timer = setTimeout(() => this.#drop(), 2 * ANSWER_WITHIN);
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.#stopTimer();
    if (frame.type === "refused") {
      this.#lastRefusal = frame.reason;
      if (this.#greeted) this.unanswered = null;
    } else if (frame.type === "state") {
      if (frame.ply !== this.unanswered?.ply || frame.status !== "running") this.unanswered = null;
      if (!this.#greeted) this.#resume();
    }
    this.on.frame(frame);
  }

  #resume() {
    this.#greeted = true;
    this.#failures = 0;
    if (document.hidden) this.send({ type: "away" });
    if (this.unanswered) this.send(this.unanswered);
  }

  /** A socket that died while the phone slept looks open until it is asked something. */
  #check() {
    if (!this.#greeted || this.#timer) return;
    this.send({ type: "ping" });
    this.#timer = setTimeout(() => this.#drop(), ANSWER_WITHIN);
  }

  #drop(final = false) {
    this.#stopTimer();
    this.#greeted = false;
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    if (final) return this.on.ended(this.#lastRefusal);
    this.on.lost();
    // The pauses differ, so that after a restart the pages do not all come back at once.
    const pause = Math.min(250 * 2 ** this.#failures++, LONGEST_PAUSE) * (0.5 + Math.random());
    setTimeout(() => this.#open(), pause);
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
