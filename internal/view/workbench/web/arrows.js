import { svg } from "./dom.js";

/**
 * One arrow of a picture, with its head at the end of the path.
 * @param {Edge} edge
 * @param {number} index of the edge
 * @param {string} path
 */
export function arrowOf(edge, index, path) {
  const about = [edge.label, edge.name].find(Boolean);
  const attributes = { d: path, class: edge.message ? "arrow message" : "arrow", "data-edge": index, "data-id": edge.flow };
  return svg("path", { ...attributes, "marker-end": "url(#head)" }, [about && svg("title", {}, [about])]);
}

export function arrowHead() {
  const shape = { id: "head", viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" };
  return svg("defs", {}, [svg("marker", shape, [svg("path", { d: "M0 0L10 5L0 10z", class: "head" })])]);
}

/**
 * A path through points. It runs straight where x stays the same, and otherwise
 * bends so as to leave and arrive upright.
 * @param {Point[]} points
 */
export function uprightPath(points) {
  return points.map(([x, y], i) => {
    if (i === 0) return `M${x} ${y}`;
    const [px, py] = points[i - 1];
    return px === x && py === y ? "" : `C${px} ${(py + y) / 2} ${x} ${(py + y) / 2} ${x} ${y}`;
  }).join("");
}

/**
 * A curve between the facing sides of two boxes.
 * @param {Box} from
 * @param {Box} to
 */
export function sidewaysPath([fx, fy, fw, fh], [tx, ty, tw, th]) {
  const [x1, x2] = fx < tx ? [fx + fw, tx] : [fx, tx + tw];
  const [y1, y2] = [fy + Math.min(fh, 40) / 2, ty + Math.min(th, 40) / 2];
  return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
}
