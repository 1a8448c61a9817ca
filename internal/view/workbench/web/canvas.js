import { arrowHead, arrowOf } from "./arrows.js";
import { h, svg } from "./dom.js";

const canvasMargin = 60;

/** @type {Record<string, string>} */
const canvasSigns = {
  exclusiveGateway: "×", parallelGateway: "+", inclusiveGateway: "○", eventBasedGateway: "⬠", complexGateway: "∗",
  message: "✉", timer: "◷", error: "ϟ", signal: "△", escalation: "⋀", terminate: "●", link: "⇨", compensate: "≪", cancel: "×", conditional: "≡",
};

/**
 * Draws a diagram or a net where its file puts each element. It returns nothing
 * if the file leaves much of that open.
 * @param {Detail} detail
 * @returns {Drawing | undefined}
 */
export function savedDrawing(detail) {
  const { activities, edges = [], lanes = [], language } = detail;
  const placed = activities.flatMap((a, id) => (a.box ? [{ a, id, box: a.box }] : []));
  const outer = activities.filter((a) => a.shape === "basic" && !a.called && (language === "net" || activities[a.parent].parent <= 0));
  const spots = new Set(placed.map(({ box }) => `${box[0]} ${box[1]}`));
  if (spots.size <= 0.8 * placed.length || outer.filter((a) => a.box).length < 0.8 * outer.length || activities[0].tag === "composition") return undefined;

  const area = (/** @type {{box: Box}} */ p) => p.box[2] * p.box[3];
  const frames = placed.filter(({ a }) => a.shape === "graph" && a.parent === 0);
  const nodes = new Map(placed.map((p) => [p.id, svg("g", { "data-id": p.id, class: `node ${p.a.shape} tag-${p.a.tag}` }, figure(p.a, p.box, language))]));
  const boxes = [...placed, ...lanes].map((p) => p.box);
  const least = (axis = 0) => boxes.reduce((m, box) => Math.min(m, box[axis]), Infinity) - canvasMargin;
  const most = (axis = 0) => boxes.reduce((m, box) => Math.max(m, box[axis] + box[axis + 2]), -Infinity) + canvasMargin;
  const [width, height] = [most(0) - least(0), most(1) - least(1)];
  const picture = svg("svg", { viewBox: `${least(0)} ${least(1)} ${width} ${height}`, width, height }, [
    arrowHead(),
    ...frames.map((p) => nodes.get(p.id)),
    ...lanes.map((lane) => svg("g", { class: "band" }, band(lane.name, lane.box))),
    ...placed.filter((p) => !frames.includes(p)).sort((p, q) => area(q) - area(p)).map((p) => nodes.get(p.id)),
    ...edges.flatMap((edge, index) => savedArrow(edge, index, activities)),
  ]);
  return {
    element: h("div", { class: "canvas" }, [picture]),
    connect() {},
    reveal(id) {
      while (id > 0 && !nodes.has(id)) id = activities[id].parent;
      const node = nodes.get(id);
      if (node && language === "net") picture.append(node); // the transitions of one of WoPeD's operators share a spot
      return node;
    },
  };
}

/**
 * Text that the browser wraps within a box.
 * @param {string | undefined} text
 * @param {Box} box
 * @param {string} style
 */
function wrapped(text, [x, y, width, height], style) {
  return text ? svg("foreignObject", { x, y, width, height }, [h("div", { class: `text ${style}` }, [h("span", {}, [text])])]) : null;
}

/**
 * The box for a label: around the one that the file gives, or else below a point.
 * @param {Box | undefined} caption
 * @param {Point} anchor
 * @returns {Box}
 */
function labelBox(caption, [x, y]) {
  if (!caption || caption[2] <= 0) return [x - 45, y + 2, 90, 14];
  const width = Math.max(caption[2] + 8, 50);
  return [caption[0] + (caption[2] - width) / 2, caption[1], width, Math.max(caption[3], 14)];
}

/**
 * A pool or a lane.
 * @param {string | undefined} name
 * @param {Box} box
 */
function band(name, [x, y, width, height]) {
  const lying = width >= height;
  return [svg("rect", { x, y, width, height, class: "outline" }), wrapped(name, lying ? [x, y, 26, height] : [x, y, width, 22], lying ? "upright" : "")];
}

/**
 * @param {Activity} a
 * @param {Box} box
 * @param {string} language
 */
function figure(a, box, language) {
  const [x, y, width, height] = box;
  const [cx, cy, r] = [x + width / 2, y + height / 2, Math.min(width, height) / 2];
  const below = wrapped(a.name, labelBox(a.caption, [cx, y + height]), "below");
  const sign = svg("text", { x: cx, y: cy, class: "sign" }, [canvasSigns[a.tag] ?? canvasSigns[a.label ?? ""]]);
  const about = svg("title", {}, [[a.tag, a.name].filter(Boolean).join(" ")]);
  switch (a.shape) {
    case "gateway":
      return [about, svg("path", { d: `M${cx} ${y}L${x + width} ${cy}L${cx} ${y + height}L${x} ${cy}z`, class: "outline" }), sign, below];
    case "event":
    case "place": {
      const ring = /^(intermediate|boundary)/.test(a.tag) && svg("circle", { cx, cy, r: Math.max(r - 3, 0), class: "ring" });
      return [about, svg("circle", { cx, cy, r, class: "outline" }), ring, sign, below];
    }
    case "graph":
      if (a.parent === 0) return [about, ...band(a.name, box)];
      return [about, svg("rect", { x, y, width, height, rx: 8, class: "outline" }), wrapped(a.name, box, height > 110 ? "top" : "")];
    default:
      return [about, svg("rect", { x, y, width, height, rx: language === "net" ? 0 : 8, class: "outline" }), language === "net" ? below : wrapped(a.name, box, "")];
  }
}

/**
 * Where the line from the centre of a box towards a point leaves the box.
 * @param {Box} box
 * @param {Point} point
 * @returns {Point}
 */
function border([x, y, width, height], [px, py]) {
  const [cx, cy] = [x + width / 2, y + height / 2];
  const share = Math.min(width / 2 / Math.abs(px - cx), height / 2 / Math.abs(py - cy), 1) || 0;
  return [cx + (px - cx) * share, cy + (py - cy) * share];
}

/**
 * @param {Edge} edge
 * @param {number} index
 * @param {Activity[]} activities
 */
function savedArrow(edge, index, activities) {
  const [from, to] = [activities[edge.from].box, activities[edge.to].box];
  if (!from || !to || (activities[edge.to].tag === "boundaryEvent" && !edge.points)) return [];
  const centre = (/** @type {Box} */ [x, y, width, height]) => /** @type {Point} */ ([x + width / 2, y + height / 2]);
  const points = edge.points && edge.points.length > 1 ? [...edge.points] : [centre(from), centre(to)];
  const atCentre = (/** @type {Point} */ p, /** @type {Box} */ box) => Math.hypot(p[0] - centre(box)[0], p[1] - centre(box)[1]) < 3;
  const last = points.length - 1;
  const [start, end] = [border(from, points[1]), border(to, points[last - 1])];
  if (atCentre(points[0], from)) points[0] = start;
  if (atCentre(points[last], to)) points[last] = end;
  const [a, b] = points.slice(Math.floor((last - 1) / 2));
  const label = (edge.label?.length ?? 0) <= 40 && wrapped(edge.label, labelBox(edge.caption, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]), "below");
  return [arrowOf(edge, index, `M${points.join("L")}`), label];
}
