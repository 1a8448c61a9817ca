/**
 * @param {Element | null | undefined} parent
 * @param {string[]} names
 */
export function childrenOf(parent, ...names) {
  return [...parent?.children ?? []].filter((child) => names.includes(child.localName));
}

/**
 * @param {Element | undefined} parent
 * @param {string[]} path
 * @returns {Element | undefined}
 */
export function childAt(parent, ...path) {
  return path.reduce((at, name) => childrenOf(at, name).at(0), parent);
}

/** @param {Node | null | undefined} node */
function blank(node) {
  return node instanceof Text && !node.data.trim() ? node : undefined;
}

/**
 * Adds a last child, which is indented like the one before it.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string>} attributes
 */
export function addChild(parent, name, attributes = {}) {
  const child = parent.ownerDocument.createElementNS(parent.namespaceURI, parent.prefix ? `${parent.prefix}:${name}` : name);
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
  const end = blank(parent.lastChild);
  if (end) end.before(blank(parent.lastElementChild?.previousSibling)?.data ?? `${end.data}  `, child);
  else parent.append(child);
  return child;
}

/**
 * Returns the element at a path, and adds what is missing of that.
 * @param {Element} parent
 * @param {string[]} path
 */
export function ensure(parent, ...path) {
  return path.reduce((at, name) => childAt(at, name) ?? addChild(at, name), parent);
}

/** @param {Element | undefined} element is removed with its line. */
export function drop(element) {
  blank(element?.previousSibling)?.remove();
  element?.remove();
}

/** @param {string} text */
export function parseXML(text) {
  const parsed = new DOMParser().parseFromString(text.trimStart(), "application/xml");
  const error = parsed.querySelector("parsererror");
  if (error) throw new Error(`The browser cannot read this XML. ${error.textContent}`);
  return parsed;
}

/** @param {XMLDocument} parsed */
export function writeXML(parsed) {
  const parts = [...parsed.childNodes].map((node) => new XMLSerializer().serializeToString(node));
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...parts, ""].join("\n");
}
