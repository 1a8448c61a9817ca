import { h } from "./dom.js";
import { processOf } from "./steps.js";

/**
 * Where tokens lie after some frames, and who is blocked, by the IDs of activities.
 * @param {Frame[]} frames
 */
export function marksAt(frames) {
  /** @type {<T>(changes: (Record<string, T> | undefined)[]) => [number, T][]} */
  const latest = (changes) => [...new Map(changes.flatMap((change) => Object.entries(change ?? {})))].flatMap(([id, value]) => (value ? [[Number(id), value]] : []));
  return { tokens: latest(frames.map((frame) => frame.tokens)), waits: latest(frames.map((frame) => frame.waits)) };
}

/**
 * Names an activity, and a flow by where it leads.
 * @param {Detail} detail
 * @param {number} id
 * @returns {string}
 */
export function nameOf(detail, id) {
  const { name, target, tag } = detail.activities[id];
  const edge = tag.endsWith("Flow") && detail.edges?.find((e) => e.flow === id);
  if (edge) return `the flow to ${nameOf(detail, edge.to)}`;
  return (name ?? target ?? tag) + (detail.language === "composition" ? ` of ${processOf(detail, id)}` : "");
}

/**
 * The tokens and waits, placed over a picture.
 * @param {HTMLElement} sheet
 * @param {ReturnType<typeof marksAt>} marks
 * @param {Activity[]} activities
 */
export function markings(sheet, { tokens, waits }, activities) {
  const frame = sheet.getBoundingClientRect();
  const unit = frame.width / sheet.offsetWidth || 1;
  const nodes = new Map([...sheet.querySelectorAll("[data-id]")].map((node) => [Number(node.getAttribute("data-id")), node]));

  /** @type {(id: number, kind: string, text: string) => HTMLElement | undefined} */
  const mark = (id, kind, text) => {
    const node = nodes.get(id);
    const r = node?.getBoundingClientRect();
    if (!node || !r || r.width + r.height === 0) return undefined;
    const box = node.querySelector(":scope > .outline") ?? node;
    const { left, top, width, height } = box.getBoundingClientRect();
    const above = kind === "waits" && node instanceof SVGElement; // a name stands below
    const corner = activities[id].shape === "place" && node instanceof SVGElement ? [0.5, 0.5] : [1, 0];
    const [x, y] = node instanceof SVGPathElement ? along(node) : kind === "waits" ? [0.5, above ? 0 : 1] : corner;
    const element = h("div", { class: above ? "waits above" : kind, "data-on": id }, [text]);
    element.style.left = `${(left + x * width - frame.left) / unit}px`;
    element.style.top = `${(top + y * height - frame.top) / unit}px`;
    return element;
  };
  return [...tokens.map(([id, count]) => mark(id, "token", count > 1 ? String(count) : "")), ...waits.map(([id, what]) => mark(id, "waits", `waits for ${what}`))];
}

/**
 * The middle of an arrow, in shares of its box.
 * @param {SVGPathElement} path
 */
function along(path) {
  const [box, point] = [path.getBBox(), path.getPointAtLength(path.getTotalLength() / 2)];
  return [box.width ? (point.x - box.x) / box.width : 0.5, box.height ? (point.y - box.y) / box.height : 0.5];
}
