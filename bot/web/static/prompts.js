// What the table says to a player, and calls the button that confirms their move.

/** @import {Draft} from "./draft.js" */
import { facesOf } from "./draft.js";
import { catalogue, named, say } from "./words.js";

/**
 * @param {Draft} draft
 * @param {string[]} players
 */
export function promptFor({ table, moves, raised, answering, move }, players) {
  const { mover, offer, sides } = table;
  if (mover === null) return "";
  if (!moves.length) return say("toMove", { player: players[mover] });
  if (answering) return say(offer?.includes("/") ? "takePile" : "takeCard");
  if (!raised.length) {
    const left = sides[mover].actions.map((size) => `${size}\xa0${catalogue.actions[size - 1].name}`);
    return `${say("raise")}\n${left.join(" · ")}`;
  }
  const { name, help } = catalogue.actions[raised.length - 1];
  if (!move) return say("used", { action: name });
  return raised.length === 4 ? `${name}: ${help}\n${say("arrange")}` : `${name}: ${help}`;
}

/** @param {Draft} draft */
export function confirmLabel({ raised, answering }) {
  if (!answering) return catalogue.actions[raised.length - 1].confirm;
  if (raised[0].kind === "pile") return say("takeThisPile", { number: raised[0].owner + 1 });
  return say("take", { card: named(facesOf(raised)) });
}
