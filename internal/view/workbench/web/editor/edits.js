// Each edit changes only the elements that it is about, so all else in a document stays.
import { finalMarkings, isInterface, pointOf, resolver } from "./pnml.js";
import { addChild, childAt, childrenOf, drop, ensure } from "./xml.js";

export const emptyNet = `<?xml version="1.0" encoding="UTF-8"?>
<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
  <net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">
    <page id="page">
    </page>
  </net>
</pnml>
`;

/** @param {Net} net */
function idsIn(net) {
  return new Set([...net.document.querySelectorAll("[id]")].map((e) => e.id));
}

/**
 * @param {Net} net
 * @param {string} prefix
 */
function freshID(net, prefix) {
  const used = idsIn(net);
  let n = 1;
  while (used.has(prefix + n)) n++;
  return prefix + n;
}

/**
 * Writes a label wherever the file has it: tools use text, value or an attribute.
 * @param {Element} owner
 * @param {string} name
 * @param {string} text
 */
export function setLabel(owner, name, text, attribute = name) {
  if (owner.hasAttribute(attribute)) owner.setAttribute(attribute, text);
  if (!owner.hasAttribute(attribute) || childAt(owner, name)) setText(ensure(owner, name), text);
}

/**
 * @param {Element} label
 * @param {string} text
 */
function setText(label, text) {
  if (!label.childElementCount) label.replaceChildren();
  if (!childrenOf(label, "text", "value").length) addChild(label, "text");
  for (const holder of childrenOf(label, "text", "value")) holder.textContent = (/^Default,(?=\d+$)/.exec(holder.textContent ?? "")?.[0] ?? "") + text;
}

/**
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 */
function setPoint(element, x, y) {
  element.setAttribute("x", String(Math.round(x * 100) / 100));
  element.setAttribute("y", String(Math.round(y * 100) / 100));
}

/**
 * @param {Net} net
 * @param {Element} element
 * @param {NetPoint} pixel
 */
export function setPosition(net, element, pixel) {
  const origin = net.origins.get(element.parentElement) ?? net.origins.get(net.page) ?? { x: 0, y: 0 };
  setPoint(ensure(element, "graphics", "position"), (pixel.x - origin.x) / net.spread, (pixel.y - origin.y) / net.spread);
}

/**
 * @param {Net} net
 * @param {string} kind
 * @param {NetPoint} pixel
 */
export function addNode(net, kind, pixel) {
  const element = addChild(net.page, kind, { id: freshID(net, kind[0]) });
  setPosition(net, element, pixel);
  return element.id;
}

/**
 * In WoPeD's files the parts of an operator move together, and a name has a position of its own.
 * @param {Net} net
 * @param {NetNode} node
 * @param {NetPoint} to
 */
export function moveNode(net, node, to) {
  const operatorOf = (/** @type {NetNode} */ n) => n.element.querySelector("toolspecific > operator")?.id;
  const woped = net.document.querySelector("toolspecific[tool=WoPeD]");
  for (const part of net.nodes.values()) {
    if (part !== node && !(operatorOf(node) && operatorOf(part) === operatorOf(node))) continue;
    for (const element of [childAt(part.element, "graphics", "position"), woped ? childAt(part.element, "name", "graphics", "offset") : undefined]) {
      const at = pointOf(element);
      if (element && at) setPoint(element, at.x + (to.x - node.x) / net.spread, at.y + (to.y - node.y) / net.spread);
    }
  }
}

/**
 * @param {Net} net
 * @param {NetNode} from
 * @param {NetNode} to
 */
export function addArc(net, from, to) {
  if ((from.kind === "transition") === (to.kind === "transition")) throw new Error("An arc joins a place and a transition.");
  if (from.kind === "output" || to.kind === "input") throw new Error("A net only takes from its input places, and only gives to its output places.");
  if (net.arcs.some((arc) => arc.from === from && arc.to === to)) throw new Error("That arc is there already. Select it to change its weight.");
  const page = (from.kind === "transition" ? from : to).element.parentElement ?? net.page;
  addChild(page, "arc", { id: freshID(net, "a"), source: from.id, target: to.id });
}

/**
 * Lists the attributes that name a node, itself or through a reference node.
 * @param {Net} net
 * @param {NetNode} node
 */
function mentions(net, node) {
  const find = resolver(net);
  const users = [...net.elements.flatMap((e) => [e, ...childrenOf(e, "send", "receive")]), ...finalMarkings(net).flatMap((m) => childrenOf(m, "place"))];
  return users.flatMap((e) => ["source", "target", "transition", "idref", "ref"].flatMap((name) => e.getAttributeNode(name) ?? [])).filter((a) => find(a.value) === node);
}

/**
 * @param {Net} net
 * @param {string} id of a node or an arc
 */
export function removeItem(net, id) {
  const node = net.nodes.get(id);
  if (!node) return drop(net.arcs.find((arc) => arc.id === id)?.element);
  for (const mention of mentions(net, node)) drop(mention.ownerElement ?? undefined);
  net.elements.filter((e) => e.id === id && e.localName === node.kind).forEach(drop); // a sub-process repeats places
}

/**
 * @param {Net} net
 * @param {NetNode} place
 * @param {number} count
 */
export function setFinal(net, place, count) {
  const marking = finalMarkings(net)[0] ?? ensure(net.element, "finalmarkings", "marking");
  const entry = childrenOf(marking, "place").find((e) => resolver(net)(e.getAttribute("idref")) === place);
  if (count) setText(entry ?? addChild(marking, "place", { idref: place.id }), String(count));
  else drop(entry);
}

/**
 * Nets are joined by the ids of their interface places, so the name of one is its id.
 * @param {Net} net
 * @param {NetNode} node
 * @param {string} name
 * @returns {string} the id
 */
export function renameNode(net, node, name) {
  if (childAt(node.element, "name") || !isInterface(node)) setLabel(node.element, "name", name);
  if (!isInterface(node)) return node.id;
  const id = name.replace(/[^\p{L}\d_.-]+/gu, "_").replace(/^(?![\p{L}_])/u, "_");
  if (id !== node.id && idsIn(net).has(id)) throw new Error(`Something else in this net has the id "${id}". Choose another name.`);
  for (const mention of mentions(net, node)) if (mention.value === node.id) mention.value = id;
  node.element.id = id;
  return id;
}

/**
 * Makes a place internal, an input or an output. Ports stand in a module, beside the net.
 * @param {Net} net
 * @param {NetNode} place
 * @param {string} kind
 * @returns {string} the id
 */
export function setKind(net, place, kind) {
  const old = place.element;
  if (kind !== "place" && (place.tokens || place.final)) throw new Error("An interface place starts and ends empty. Take its tokens away first.");
  const element = addChild(kind === "place" ? net.page : portOf(net), kind);
  for (const attribute of [...old.attributes]) element.setAttributeNode(old.removeAttributeNode(attribute));
  element.append(...old.childNodes);
  drop(old);
  setPosition(net, element, place);
  return renameNode(net, Object.assign(place, { element, kind }), place.name);
}

/** @param {Net} net */
function portOf(net) {
  const root = net.document.documentElement;
  if (!childAt(root, "module") && !childAt(root, "ports")) {
    const module = addChild(root, "module");
    const members = [addChild(module, "ports"), net.element, ...childrenOf(root, "finalmarkings")];
    members.forEach(drop);
    module.append(...members.flatMap((member) => ["\n  ", member]), "\n  ");
  }
  const ports = ensure(childAt(root, "module") ?? root, "ports");
  return childAt(ports, "port") ?? addChild(ports, "port", { id: freshID(net, "port") });
}
