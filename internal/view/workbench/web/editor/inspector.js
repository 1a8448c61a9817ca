import { h, select } from "../dom.js";
import { renameNode, setFinal, setKind, setLabel } from "./edits.js";

/**
 * The fields of a node or an arc. A change that returns an id selects that.
 * @param {Net} net
 * @param {string} id
 * @param {(change: (net: Net) => string | void) => void} edit
 */
export function fieldsOf(net, id, edit) {
  /** @type {(label: string, field: string, value: number, min: number, set: (count: number) => void) => HTMLElement} */
  const count = (label, field, value, min, set) => h("label", {}, [label, h("input", {
    id: field, type: "number", value, min, max: 2 ** 31, required: true, onchange: ({ target }) => target.reportValidity() && set(target.valueAsNumber),
  })]);
  const index = net.arcs.findIndex((arc) => arc.id === id);
  if (index >= 0) {
    const { from, to, weight, element } = net.arcs[index];
    return [h("p", {}, [`${from.name} → ${to.name}`]), element.hasAttribute("source") &&
      count("Weight", "weight", weight, 1, (n) => edit((fresh) => setLabel(fresh.arcs[index].element, "inscription", String(n), "weight")))];
  }
  const node = net.nodes.get(id);
  if (!node) return [];
  /** @param {(net: Net, node: NetNode) => string | void} change */
  const editNode = (change) => edit((fresh) => change(fresh, /** @type {NetNode} */ (fresh.nodes.get(id))));
  const printable = (/** @type {string} */ text) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").trim(); // XML cannot hold the others
  return [
    h("label", {}, ["Name", h("input", { id: "name", value: node.name, onchange: ({ target }) => editNode((n, own) => renameNode(n, own, printable(target.value) || id)) })]),
    node.kind !== "transition" && h("label", {}, ["Kind", select(
      [["place", "Internal place"], ["input", "Input from another net"], ["output", "Output to another net"]], node.kind, (kind) => editNode((n, own) => setKind(n, own, kind)), { id: "kind" })]),
    node.kind === "place" && count("Tokens at the start", "tokens", node.tokens, 0, (n) => editNode((_, own) => setLabel(own.element, "initialMarking", String(n)))),
    node.kind === "place" && count("Tokens at the end", "final", node.final, 0, (n) => editNode((fresh, own) => setFinal(fresh, own, n))),
  ];
}
