// The page's words, which the server takes from the bot's catalogues.

/** @type {{words: Record<string, string>, items: {name: string, art: string, charm: number}[],
 *   actions: {name: string, help: string, confirm: string}[]}} */
export let catalogue = { words: {}, items: [], actions: [] };
export const LETTERS = "abcdefg";
let loaded = "";

/**
 * Resolves to whether the language is another than before.
 * @param {string} code
 */
export async function speak(code) {
  if (code === loaded) return false;
  catalogue = await (await fetch(`/static/${code}.json`)).json();
  loaded = code;
  document.documentElement.lang = code.replace("_", "-");
  return true;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} values
 */
export const say = (name, values = {}) =>
  (catalogue.words[name] ?? "").replace(/\{(\w+)\}/g, (_, key) => String(values[key]));

/** @param {string} letter */
export const itemOf = (letter) => catalogue.items[LETTERS.indexOf(letter)];

/** @param {string[]} parts */
export const listed = (parts) => new Intl.ListFormat(document.documentElement.lang).format(parts);

/** @param {string} letters */
export const named = (letters) =>
  listed([...letters].map((letter) => itemOf(letter)?.name ?? say("hidden")));
