/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Text only ever becomes text nodes and attribute values, never markup.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  put(element, children);
  return element;
}

/**
 * Replaces the children of an element.
 * @param {Element} element
 * @param {Child[]} children
 */
export function put(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  return h("button", { type: "button", onclick: action, ...attributes }, [label]);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} change
 * @param {Attributes} attributes
 */
export function select(options, chosen, change, attributes = {}) {
  const items = options.map(([value, label]) => h("option", { value, selected: value === chosen }, [label]));
  return h("select", { onchange: (event) => change(event.target.value), ...attributes }, items);
}

/**
 * Scrolls a pane until an element within it is well in view.
 * @param {Element} pane
 * @param {Element} element
 */
export function bringIntoView(pane, element) {
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const height = Math.min(inner.height, 60);
  const width = Math.min(inner.width, outer.width - 40);
  if (inner.top < outer.top + 20 || inner.top + height > outer.bottom - 20) pane.scrollTop += inner.top + height / 2 - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.left + width > outer.right) pane.scrollLeft += inner.left + width / 2 - outer.left - outer.width / 2;
}

/** The sign of each standing, and its words. */
export const standings = {
  proved: ["✓", "holds, proved"], assuming: ["✓*", "holds, on assumptions"], bounded: ["✓≤", "holds, within bounds"], vacuous: ["○", "never put to the test"],
  undecided: ["?", "undecided"], violated: ["✗", "violated"], waived: ["W", "waived"], baselined: ["B", "baselined"],
};

/** @param {Cell} cell */
export function verdictOf({ standing, severity }) {
  const [sign, word] = standings[standing];
  return standing === "violated" ? { tone: severity, sign, word: `${word} (${severity})` } : { tone: standing, sign, word };
}

/** @param {Cell} cell */
export function badge(cell) {
  const { tone, sign, word } = verdictOf(cell);
  return h("span", { class: `badge ${tone}` }, [`${sign} ${word}`]);
}

/**
 * Shortens long names by what each shares with another at its start, or else in the middle.
 * @param {string[]} names
 * @param {number} width in characters
 */
export function shortNames(names, width) {
  const sorted = names.toSorted();
  return new Map(sorted.map((name, i) => {
    const shared = (other = "") => name.split("").findIndex((letter, at) => letter !== other[at]);
    const common = name.slice(0, Math.max(0, shared(sorted[i - 1]), shared(sorted[i + 1]))).replace(/[\p{L}\d]{0,12}$/u, "");
    const rest = name.length > width && common.length > 8 ? `…${name.slice(Math.min(common.length, name.length - width / 2))}` : name;
    return [name, rest.length > width ? `${rest.slice(0, width / 2)}…${rest.slice(1 - width / 2)}` : rest];
  }));
}
