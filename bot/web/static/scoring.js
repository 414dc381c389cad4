// A round's scoring as tables in turn: the last move, the Secrets turned, and the tokens moved.

/** @import {Table} from "./types.js" */
import { catalogue } from "./words.js";

/**
 * @param {Table} scored
 * @returns {Table}
 */
export const counted = (scored) => ({
  ...scored,
  sides: scored.sides.map((side) => ({ ...side, shown: side.shown + side.secret, secret: "" })),
});

/**
 * Returns the tables that lead up to `counted`.
 * @param {Table} scored
 * @param {number | null} seat The viewer's, who has known their own Secret all along.
 * @returns {Table[]}
 */
export function leadUp(scored, seat) {
  const favor = scored.before ?? scored.favor;
  const sides = scored.sides.map((side, owner) => {
    const held = catalogue.items.filter((_, index) => favor[index] === owner);
    return { ...side, geishas: held.length, charm: held.reduce((sum, one) => sum + one.charm, 0) };
  });
  const turned = { ...scored, favor, sides, winner: null };
  const hidden = sides.map((side, owner) => (owner === seat ? side : { ...side, secret: "?" }));
  return [{ ...turned, sides: hidden }, turned, counted(turned)];
}
