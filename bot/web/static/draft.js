// The cards that a player has raised. The server lists the legal moves, so no rule is here.

/** @import {Card} from "./cards.js" */
/** @import {Table} from "./types.js" */
import { cards } from "./cards.js";

const MOST = 4;
/** @param {string} letters */
const sorted = (letters) => [...letters].sort().join("");
/** @param {Card[]} some */
export const facesOf = (some) => some.map(({ face }) => face).join("");

export class Draft {
  /** @type {Card[]} In the order of the taps: two for the first pile, and two for the second. */
  raised = [];

  /**
   * @param {Table} table
   * @param {string[]} moves
   */
  constructor(table, moves) {
    this.table = table;
    this.moves = moves;
    this.answering = table.offer !== null;
  }

  /** The cards that can be raised now. */
  get choices() {
    if (!this.moves.length) return [];
    if (this.answering) return cards.filter(({ kind }) => kind === "offer" || kind === "pile");
    return cards.filter(({ kind, owner }) => kind === "hand" && owner === this.table.mover);
  }

  /** @param {Card} card */
  toggle(card) {
    if (this.raised.includes(card)) {
      this.raised = this.answering ? [] : this.raised.filter((other) => other !== card);
    } else if (this.answering) {
      this.raised = card.kind === "pile" ? this.#pile(card.owner) : [card];
    } else if (this.raised.length < MOST) {
      this.raised.push(card);
    }
  }

  /**
   * Puts a card in the place of a raised one, which takes its place in turn.
   * @param {Card} card
   * @param {Card} other
   */
  swap(card, other) {
    this.raised = this.raised.map((one) => (one === card ? other : one === other ? card : one));
  }

  /** @param {string} move */
  raise(move) {
    const [verb, letters] = move.split(" ");
    this.raised = verb === "pile" ? this.#pile(Number(letters) - 1) : [];
    for (const letter of letters) {
      const card = this.choices.find((one) => one.face === letter && !this.raised.includes(one));
      if (card) this.raised.push(card);
    }
  }

  /** The legal move that the raised cards make, if any. */
  get move() {
    const [first] = this.raised;
    const faces = facesOf(this.raised);
    if (!first) return undefined;
    if (first.kind === "pile") return `pile ${first.owner + 1}`;
    const piles = [faces.slice(0, 2), faces.slice(2)];
    // The order within a pile is the player's wherever the list of moves tells orders apart.
    const spellings =
      faces.length < MOST
        ? [sorted(faces)]
        : [piles, piles.map(sorted)].flatMap(([one, two]) => [`${one}/${two}`, `${two}/${one}`]);
    const { moves } = this;
    return spellings.map((s) => moves.find((move) => move.endsWith(` ${s}`))).find(Boolean);
  }

  /**
   * Each way that the move can turn out: the cards for this player, the other, and nobody.
   * @returns {string[][]}
   */
  get outcomes() {
    const faces = facesOf(this.raised);
    const [one, two] = [faces.slice(0, 2), faces.slice(2)];
    if (!this.move) return [];
    if (this.answering) {
      return [[faces, facesOf(this.choices.filter((card) => !this.raised.includes(card))), ""]];
    }
    return [
      [[faces, "", ""]],
      [["", "", faces]],
      [...faces].map((taken) => [faces.replace(taken, ""), taken, ""]),
      [
        [one, two, ""],
        [two, one, ""],
      ],
    ][faces.length - 1];
  }

  /** @param {number} number */
  #pile(number) {
    return this.choices.filter(({ owner }) => owner === number);
  }
}
