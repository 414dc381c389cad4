// The key to this tab's match, and the keys to the player's other running matches.

/** Takes a key out of the address bar, so that a stream does not show it. */
export async function findKey() {
  const given = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  if (given) {
    sessionStorage.setItem("key", given);
  } else if (new URLSearchParams(location.search).has("frame_id")) {
    return (await import("./activity.js")).keyFromDiscord();
  }
  return sessionStorage.getItem("key") ?? "";
}

/**
 * No key opens a second match, so only one that this browser has seen can be gone on to.
 * @param {number} match
 */
export const keyTo = (match) => localStorage.getItem(`match ${match}`);

/** @type {(state: import("./types.js").State, key: string) => void} */
export function rememberKey({ match, status, view }, key) {
  if (status !== "running") localStorage.removeItem(`match ${match}`);
  else if (view.seat !== null) localStorage.setItem(`match ${match}`, key);
}

/**
 * The page loads again whenever it is given a key.
 * @param {string} key
 */
export const goTo = (key) => location.replace(`#${key}`);
