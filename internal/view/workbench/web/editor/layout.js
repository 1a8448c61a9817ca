import { isInterface, pointOf } from "./pnml.js";
import { childAt, childrenOf } from "./xml.js";

/**
 * Gives the nodes and bends their pixels. Pages lie below each other, and below them the nodes without a position.
 * @param {Net} net
 */
export function layOut(net) {
  const nodes = [...net.nodes.values()];
  const sides = nodes.map((node) => pointOf(childAt(node.element, "graphics", "dimension"))?.x || 30);
  net.spread = Math.min(3, 30 / Math.min(30, ...sides));
  const pageOf = (/** @type {NetNode} */ node) => isInterface(node) ? net.page : node.element.parentElement;
  const positionOf = (/** @type {NetNode} */ node) => pointOf(childAt(node.element, "graphics", "position"));
  const taken = new Set();
  let bottom = 0;
  for (const page of new Set([net.page, ...nodes.map(pageOf)])) {
    const members = nodes.filter((node) => pageOf(node) === page);
    const margin = (/** @type {"x" | "y"} */ axis) => Math.max(0, ...members.map((node) => 30 - (positionOf(node)?.[axis] ?? 30) * net.spread));
    net.origins.set(page, { x: margin("x"), y: margin("y") + bottom });
    for (const node of members) {
      const position = positionOf(node);
      if (!position) continue;
      Object.assign(node, pixelOf(net, page, position), { placed: true });
      while (taken.has(`${node.x} ${node.y}`)) node.y += 50; // WoPeD puts the parts of an operator on one spot
      taken.add(`${node.x} ${node.y}`);
      bottom = Math.max(bottom, node.y + 60);
    }
  }
  for (const arc of net.arcs) {
    const bends = childrenOf(childAt(arc.element, "graphics"), "position").flatMap((e) => pointOf(e) ?? []);
    arc.bends = bends.map((bend) => pixelOf(net, arc.element.parentElement, bend));
  }
  inColumns(net, nodes.filter((node) => !node.placed), bottom);
  return net;
}

/**
 * @param {Net} net
 * @param {Element | null} page
 * @param {NetPoint} point
 */
function pixelOf(net, page, { x, y }) {
  const origin = net.origins.get(page) ?? { x: 0, y: 0 };
  return { x: origin.x + x * net.spread, y: origin.y + y * net.spread };
}

/**
 * Puts nodes in columns by their distance from a start.
 * @param {Net} net
 * @param {NetNode[]} nodes
 * @param {number} top
 */
function inColumns(net, nodes, top) {
  const next = new Map(nodes.map((node) => [node, /** @type {NetNode[]} */ ([])]));
  for (const arc of net.arcs) next.get(arc.from)?.push(arc.to);
  const fed = new Set(net.arcs.map((arc) => arc.to));
  /** @type {number[]} */
  const heights = [];
  for (const start of [...nodes.filter((node) => node.tokens), ...nodes.filter((node) => !fed.has(node)), ...nodes]) {
    const queue = [{ node: start, column: 0 }];
    for (const { node, column } of queue) {
      const after = next.get(node);
      if (!after) continue;
      next.delete(node);
      heights[column] = (heights[column] ?? 0) + 1;
      Object.assign(node, { x: 60 + column * 110, y: top + heights[column] * 80 - 20 });
      queue.push(...after.map((other) => ({ node: other, column: column + 1 })));
    }
  }
}
