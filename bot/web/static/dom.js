// Small helpers for making elements. Text always goes in as text, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElement>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/**
 * Marks an element as one of the table's controls, each of which a test must press.
 * @template {HTMLElement} Control
 * @param {import("./types.js").ControlName} name
 * @param {Control} node
 */
export function control(name, node) {
  node.dataset.control = name;
  return node;
}

/** @type {(title: string, ...children: (Node | string)[]) => HTMLElement} */
export const part = (title, ...children) =>
  element("div", { className: "part" }, element("h2", {}, title), ...children);

/** @param {string[]} lines */
export const list = (lines) => element("ul", {}, ...lines.map((line) => element("li", {}, line)));

/**
 * One of the drawings that the page defines.
 * @param {string} name
 * @param {string} viewBox
 */
export function drawing(name, viewBox, className = "") {
  const svg = svgElement("svg", { viewBox, class: className, "aria-hidden": "true" });
  svg.append(svgElement("use", { href: `#${name}` }));
  return svg;
}

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
export function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/**
 * Leaves unchanged text alone, since a screen reader would announce it again.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * As `write`, with an element for each line, so that each can be styled and wrapped by itself.
 * @param {Element} node
 * @param {string} text
 */
export function writeLines(node, text) {
  if (node.textContent === text) return;
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  node.replaceChildren(...lines.map((line) => element("span", {}, line)));
}

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");
