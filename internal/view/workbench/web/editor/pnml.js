// Reads what there is to draw in a PNML document. What the net means is for the server to say.
import { childAt, childrenOf, parseXML } from "./xml.js";

/** @param {Element | undefined} label */
function labelText(label) {
  const holder = childAt(label, "text") ?? childAt(label, "value") ?? label;
  return holder?.childElementCount ? "" : holder?.textContent?.trim() ?? "";
}

/**
 * @param {string | null} text
 * @param {number} otherwise
 */
function countIn(text, otherwise) {
  return text ? Number(text.replace("Default,", "")) || 0 : otherwise;
}

/** @param {Element | undefined} element */
export function pointOf(element) {
  const [x, y] = ["x", "y"].map((axis) => parseFloat(element?.getAttribute(axis) ?? ""));
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

/**
 * @param {Element} page
 * @returns {Element[]}
 */
function flatten(page) {
  return [...page.children].flatMap((child) => ["page", "net"].includes(child.localName) ? flatten(child) : [child]);
}

/** @param {NetNode} node */
export function isInterface(node) {
  return node.kind === "input" || node.kind === "output";
}

/** @param {Net} net */
export function finalMarkings(net) {
  const lists = [...net.elements, ...net.element.parentElement?.children ?? []].filter((e) => e.localName === "finalmarkings");
  return lists.flatMap((list) => childrenOf(list, "marking"));
}

/**
 * Follows reference nodes.
 * @param {Net} net
 * @returns {(id: string | null) => NetNode | undefined}
 */
export function resolver(net) {
  const refers = new Map(net.elements.filter((e) => e.localName.startsWith("reference")).map((e) => [e.id, e.getAttribute("ref")]));
  return (id) => {
    for (let steps = 0; id && refers.has(id) && steps < refers.size; steps++) id = refers.get(id) ?? null;
    return net.nodes.get(id ?? "");
  };
}

/** @param {string} text */
export function readNet(text) {
  const parsed = parseXML(text);
  const holder = childAt(parsed.documentElement, "module") ?? parsed.documentElement;
  const element = childrenOf(holder, "net")[0];
  const ports = [...childAt(holder, "ports")?.querySelectorAll("input, output") ?? []];
  const page = childrenOf(element, "place", "transition").length ? element : childAt(element, "page") ?? element;
  /** @type {Net} */
  const net = { document: parsed, element, page, elements: [...flatten(element), ...ports], nodes: new Map(), arcs: [], spread: 1, origins: new Map() };
  for (const e of net.elements) {
    if (!["place", "transition", "input", "output"].includes(e.localName) || net.nodes.has(e.id)) continue;
    const written = countIn(labelText(childAt(e, "initialMarking")) || e.getAttribute("initialMarking"), 0);
    net.nodes.set(e.id, {
      element: e, id: e.id, kind: e.localName, name: (!ports.includes(e) && (labelText(childAt(e, "name")) || e.getAttribute("name"))) || e.id,
      tokens: Math.max(written, e.querySelectorAll("toolspecific[tool=bpelcheck] > token").length), final: 0, x: 0, y: 0, placed: false,
    });
  }
  const find = resolver(net);
  for (const entry of childrenOf(finalMarkings(net)[0], "place")) {
    const place = find(entry.getAttribute("idref"));
    if (place) place.final = countIn(labelText(entry), 1);
  }
  for (const e of net.elements) {
    if (/arc$/i.test(e.localName)) readArc(net, e, find(e.getAttribute("source")), find(e.getAttribute("target")));
    for (const send of childrenOf(e, "send")) readArc(net, send, find(e.id), find(send.getAttribute("idref")));
    for (const receive of childrenOf(e, "receive")) readArc(net, receive, find(receive.getAttribute("idref")), find(e.id));
  }
  return net;
}

/**
 * @param {Net} net
 * @param {Element} element
 * @param {NetNode | undefined} from
 * @param {NetNode | undefined} to
 */
function readArc(net, element, from, to) {
  if (!from || !to) return;
  const said = [element.localName, labelText(childAt(element, "arctype")), childAt(element, "type")?.getAttribute("value"), labelText(childAt(element, "type")), element.getAttribute("type")];
  net.arcs.push({
    element, from, to, id: `arc ${net.arcs.length}`, bends: [], type: /inhibit(or)?|reset|read|test/i.exec(said.join(" "))?.[0] ?? "",
    weight: countIn(labelText(childAt(element, "inscription")) || element.getAttribute("weight") || (element.getAttribute("inscription")?.match(/^\d+$/)?.[0] ?? ""), 1),
  });
}
