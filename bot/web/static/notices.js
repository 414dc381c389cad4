// What the page says of itself: a notice over the table, or words at the door in place of it.

import { byId, write } from "./dom.js";

const NOTICE_STAYS = 6000;
let [passing, standing] = ["", ""];
let timer = 0;

/**
 * Shows words for a while. Under a standing notice they stay until that has gone.
 * @param {string} words
 */
export function notify(words) {
  passing = words;
  clearTimeout(timer);
  if (words && !standing) timer = setTimeout(() => notify(""), NOTICE_STAYS);
  write(byId("notice"), [passing, standing].filter(Boolean).join("\n"));
}

/**
 * Shows words until others, or none, take their place.
 * @param {string} words
 */
export function keepNotice(words) {
  if (words === standing) return;
  standing = words;
  notify(passing);
}

/**
 * @param {string} words
 * @param {boolean} again Whether to offer another try.
 */
export function showDoor(words, again = false) {
  byId("table").hidden = true;
  byId("door").hidden = false;
  byId("again").hidden = !again;
  write(byId("door-words"), words);
}

export function showTable() {
  byId("door").hidden = true;
  byId("table").hidden = false;
}
