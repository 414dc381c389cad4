// What the page remembers. It plays as well in a browser that lets sites store nothing.

/** @import {Move} from "./types.js" */

/**
 * What this tab needs after a reload. A tab's history keeps it, which takes no permission.
 * @type {{key?: string, move?: Move | null, study?: import("./study.js").Start}}
 */
export const tab = { ...history.state };

/**
 * Also takes a key out of the address bar, so that a stream does not show it.
 * @param {typeof tab} facts
 */
export function remember(facts) {
  history.replaceState(Object.assign(tab, facts), "", location.pathname + location.search);
}

/** @type {Pick<Storage, "getItem" | "setItem" | "removeItem">} What all tabs share. */
export const stored = (() => {
  try {
    localStorage.setItem("allowed", "");
    return localStorage;
  } catch {
    const kept = new Map();
    return {
      getItem: (name) => kept.get(name) ?? null,
      setItem: (name, value) => void kept.set(name, value),
      removeItem: (name) => void kept.delete(name),
    };
  }
})();
