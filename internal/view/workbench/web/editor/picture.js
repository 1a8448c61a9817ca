import { put, svg } from "../dom.js";
import { isInterface } from "./pnml.js";

/** @typedef {{ selected?: string, blamed: Set<string>, fired: Set<string>, marking: Map<string, number>, partners: (place: NetNode) => string[] }} Lights */

const nodeRadius = 17;

/**
 * Returns where a line towards a point leaves a node.
 * @param {NetNode} node
 * @param {NetPoint} towards
 */
function rimOf(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const share = (nodeRadius + 1) / ((node.kind === "transition" ? Math.max(Math.abs(dx), Math.abs(dy)) : Math.hypot(dx, dy)) || 1);
  return { x: node.x + dx * share, y: node.y + dy * share };
}

/**
 * @param {NetArc} arc
 * @param {number} lane bends it, to keep it apart from other arcs between its ends
 * @param {Lights} lights
 */
function drawArc({ id, element, from, to, bends, weight, type }, lane, lights) {
  const aside = lane * 14 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const via = bends.length ? bends : [{ x: (from.x + to.x) / 2 + (to.y - from.y) * aside, y: (from.y + to.y) / 2 - (to.x - from.x) * aside }];
  const [last, middle] = [via[via.length - 1], via[via.length >> 1]];
  const tip = rimOf(to, last);
  const points = [rimOf(from, via[0]), ...via, tip].map((p) => `${p.x},${p.y}`).join(" ");
  const angle = Math.atan2(to.y - last.y, to.x - last.x) * 180 / Math.PI;
  return svg("g", { class: `net-arc${lights.selected === id ? " net-selected" : ""}${lights.blamed.has(element.id) ? " net-blamed" : ""}`, "data-id": id }, [
    svg("polyline", { points, class: "net-reach" }), svg("polyline", { points }),
    svg("path", { d: "M0 0L-9 4V-4Z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }),
    svg("text", { x: middle.x + 6, y: middle.y - 6 }, [`${type} ${weight === 1 ? "" : weight}`]),
  ]);
}

/**
 * @param {NetNode} node
 * @param {boolean} above says where its name goes
 * @param {Lights} lights
 */
function drawNode(node, above, lights) {
  const { id, kind, name, tokens, final } = node;
  const states = { selected: lights.selected === id, blamed: lights.blamed.has(id), fired: lights.fired.has(id), [kind]: true };
  const classes = Object.keys(states).filter((state) => states[state]).map((state) => `net-${state}`);
  const left = lights.marking.get(id);
  const role = isInterface(node) && (kind === "input" ? "from " : "to ") + (lights.partners(node).join(", ") || "outside");
  return svg("g", { class: `net-node ${classes.join(" ")}`, "data-id": id, transform: `translate(${node.x} ${node.y})` }, [
    svg("title", {}, [name]),
    kind === "transition" ? svg("rect", { x: -nodeRadius, y: -nodeRadius, width: 2 * nodeRadius, height: 2 * nodeRadius, rx: 2 }) : svg("circle", { r: nodeRadius }),
    final > 0 && svg("circle", { r: nodeRadius - 4 }),
    tokens > 0 && svg("text", { y: 4 }, [tokens === 1 ? "●" : String(tokens)]),
    svg("text", { y: above ? -nodeRadius - 9 : nodeRadius + 14 }, [name.length > 24 ? `${name.slice(0, 23)}…` : name]),
    (role || final > 1) && svg("text", { y: above ? -nodeRadius - 22 : nodeRadius + 27, class: "net-role" }, [role || `ends with ${final}`]),
    left !== undefined && svg("g", { class: "net-left", transform: "translate(15 -15)" }, [svg("circle", { r: 9 }), svg("text", { y: 4 }, [String(left)])]),
  ]);
}

/**
 * @param {SVGSVGElement} sheet
 * @param {Net} net
 * @param {Lights} lights
 * @param {number} zoom
 */
export function drawNet(sheet, net, lights, zoom) {
  const nodes = [...net.nodes.values()];
  const points = [...nodes, ...net.arcs.flatMap((arc) => arc.bends)];
  const pairs = new Set(net.arcs.map((arc) => `${arc.from.id} ${arc.to.id}`));
  const lanes = new Map();
  const laneOf = (/** @type {NetArc} */ { from, to }) => {
    const pair = `${from.id} ${to.id}`;
    return lanes.set(pair, (lanes.get(pair) ?? (pairs.has(`${to.id} ${from.id}`) ? 0 : -1)) + 1).get(pair);
  };
  // A name below a node would hide the head of an arc that comes from there.
  const enteredFromBelow = new Set(net.arcs.filter(({ from, to }) => from.y - to.y > Math.abs(from.x - to.x)).map((arc) => arc.to));
  sheet.setAttribute("width", String(zoom * points.reduce((most, p) => Math.max(most, p.x + 120), 0)));
  sheet.setAttribute("height", String(zoom * points.reduce((most, p) => Math.max(most, p.y + 110), 0)));
  put(sheet, [svg("g", { transform: `scale(${zoom})` }, [
    ...net.arcs.map((arc) => drawArc(arc, laneOf(arc), lights)), ...nodes.map((node) => drawNode(node, enteredFromBelow.has(node), lights)),
  ])]);
}
