// The keys to the player's running matches. Only one that this browser has seen can be gone on to.

import { remember, stored, tab } from "./memory.js";

/** @param {number} match */
export const keyTo = (match) => stored.getItem(`match ${match}`);

/**
 * A seat's state brings a better key than its link: one that leads on to the next match.
 * @param {import("./types.js").State} state
 */
export function rememberKey({ match, status, key }) {
  if (!key) return;
  if (key !== tab.key) remember({ key });
  if (status === "running") stored.setItem(`match ${match}`, key);
  else stored.removeItem(`match ${match}`);
}

/**
 * The page opens whatever key it is given after the "#".
 * @param {string} key
 */
export const goTo = (key) => location.replace(`#${key}`);

/**
 * Reads a link's part from the "#" on: a key, and perhaps a position to study.
 * @param {string} hash
 */
export function linkIn(hash) {
  const facts = new URLSearchParams(hash.slice(1));
  const [key] = facts.keys();
  const line = facts.get("line")?.split(",") ?? [];
  return { key, study: facts.has("ply") ? { ply: Number(facts.get("ply")), line } : undefined };
}

/**
 * @param {string} watchLink
 * @param {import("./study.js").Start} start
 */
export const linkTo = (watchLink, { ply, line }) =>
  `${watchLink}&ply=${ply}${line.length ? `&line=${line.join(",").replaceAll(" ", "+")}` : ""}`;
