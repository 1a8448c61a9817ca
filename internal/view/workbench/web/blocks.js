import { arrowHead, arrowOf, sidewaysPath, uprightPath } from "./arrows.js";
import { button, h, put, svg } from "./dom.js";
import { groupBy, layers } from "./layers.js";

/** Browsers cannot nest without limit, so a deeper process is drawn from further down. */
const blocksDeep = 80;

/**
 * Draws a process as nested blocks, which the browser keeps from overlapping.
 * The children of a block with links stand in rows, and arrows are laid over them.
 * @param {Detail} detail
 * @param {() => void} changed is called when a block has been folded or unfolded
 * @param {(id: number) => boolean} wanted says which activities to draw
 * @returns {Drawing}
 */
export function blockDrawing(detail, changed, wanted = () => true) {
  const { activities } = detail;
  const drawn = activities.map((_, id) => id).filter(wanted).filter((id) => activities[id].shape !== "place" || detail.language !== "bpmn");
  const children = groupBy(drawn, (id) => activities[id].parent);
  const links = linksByBlock(detail);
  const folded = new Set(drawn.filter((id) => activities[id].folded));
  const element = h("div", { class: "blocks" });
  const overlay = svg("svg", { class: "overlay" });
  /** @type {Map<number | string, HTMLElement>} */
  const shown = new Map();
  /** @type {Map<Edge, {stops: (number | string)[], backwards: boolean}>} */
  const routes = new Map();
  let top = 0;
  let stale = true;

  function draw() {
    shown.clear();
    routes.clear();
    put(element, [block(top, 0), overlay]);
    stale = true;
  }

  /**
   * @param {number} id
   * @param {number} depth
   * @returns {HTMLElement}
   */
  function block(id, depth) {
    const a = activities[id];
    const inner = children.get(id) ?? [];
    const open = inner.length > 0 && !folded.has(id) && depth < blocksDeep;
    const toggle = () => { if (!folded.delete(id)) folded.add(id); draw(); changed(); };
    const fold = inner.length > 0 && button(open ? "▾" : "▸", toggle, { class: "fold", "aria-expanded": String(open), "aria-label": "Fold or unfold" });
    const kinds = ["block", inner.length > 0 ? a.shape : `leaf ${a.shape}`, `tag-${a.tag.replace(/\W/g, "")}`, a.implied && "implied", inner.length > 0 && !open && "folded"];
    const node = h("div", { class: kinds.filter(Boolean).join(" "), "data-id": id }, [caption(a, fold), open && contents(id, inner, depth + 1)]);
    shown.set(id, node);
    return node;
  }

  /**
   * @param {number} id
   * @param {number[]} inner
   * @param {number} depth
   */
  function contents(id, inner, depth) {
    const own = links.get(id);
    if (!own || activities[id].shape === "sequence") return h("div", { class: "contents" }, inner.map((child) => block(child, depth)));
    const layout = layers(inner, own);
    own.forEach(({ edge, from, to }, i) => {
      const { gaps, backwards } = layout.routes[i];
      routes.set(edge, { stops: (backwards ? [to, ...gaps, from] : [from, ...gaps, to]).map((s) => (typeof s === "string" ? `${id}:${s}` : s)), backwards });
    });
    return h("div", { class: "layers" }, layout.rows.map((row) => h("div", { class: "layer" }, row.map((item) => {
      if (typeof item === "number") return block(item, depth);
      const gap = h("div", { class: "gap" });
      shown.set(`${id}:${item}`, gap);
      return gap;
    }))));
  }

  /** @param {number} id */
  function standIn(id) {
    while (id >= 0 && !shown.has(id)) id = activities[id].parent;
    return shown.get(id);
  }

  function connect() {
    if (!stale || !element.isConnected) return;
    stale = false;
    const frame = element.getBoundingClientRect();
    const unit = frame.width / element.offsetWidth;
    /** @type {(node: Element | null | undefined) => Box} */
    const boxOf = (node) => {
      const r = (node ?? element).getBoundingClientRect();
      return [(r.left - frame.left) / unit, (r.top - frame.top) / unit, r.width / unit, r.height / unit];
    };
    put(overlay, [arrowHead(), ...(detail.edges ?? []).map((edge, index) => {
      const [from, to] = [standIn(edge.from), standIn(edge.to)];
      const route = routes.get(edge);
      if (!from || !to || from.contains(to) || to.contains(from)) return null;
      if (!route) return arrowOf(edge, index, sidewaysPath(boxOf(from), boxOf(to)));
      const ends = route.backwards ? [to, from] : [from, to];
      const stops = route.stops.map((stop) => shown.get(stop));
      const points = stops.flatMap((stop, i) => {
        const [x, y, width, height] = boxOf(i === 0 ? ends[0] : i === stops.length - 1 ? ends[1] : stop);
        const [, rowTop, , rowHeight] = boxOf(stop?.parentElement);
        const heights = [i === 0 ? y + height : rowTop, i === stops.length - 1 ? y : rowTop + rowHeight];
        return heights.map((at) => /** @type {Point} */ ([x + width / 2 + (route.backwards ? 8 : 0), at]));
      });
      return arrowOf(edge, index, uprightPath(route.backwards ? points.reverse() : points));
    })]);
  }

  draw();
  return {
    element,
    connect,
    reveal(id) {
      if (!shown.has(id)) {
        const above = [];
        for (let up = activities[id].parent; up >= 0; up = activities[up].parent) above.push(up);
        for (const up of above) folded.delete(up);
        top = above.length < blocksDeep ? 0 : above[blocksDeep / 2];
        draw();
      }
      return standIn(id);
    },
    fold(all) {
      folded.clear();
      for (const id of children.keys()) if (all && id > 0) folded.add(id);
      top = 0;
      draw();
    },
  };
}

/**
 * @param {Activity} a
 * @param {HTMLElement | false} fold
 */
function caption(a, fold) {
  const kind = a.implied ? "nothing" : a.tag.replace(/^bw\./, "");
  const name = a.name ?? (a.parent === 0 && a.shape === "graph" ? a.process : undefined);
  const notes = [a.target, a.label].filter((text) => typeof text === "string");
  return h("div", { class: "caption", title: [a.tag, a.name, ...notes].filter(Boolean).join("\n") }, [
    h("div", {}, [fold, h("span", { class: "kind" }, [kind]), name && h("strong", {}, [` ${name}`])]),
    ...notes.map((text) => h("div", { class: "note" }, [text])),
  ]);
}

/**
 * Gives each link to the innermost block around both its ends, as an arrow between two children of it.
 * @param {Detail} detail
 */
function linksByBlock({ activities, edges = [] }) {
  const lifted = edges.filter((edge) => !edge.message).map((edge) => {
    let { from, to } = edge;
    while (activities[from].parent !== activities[to].parent) {
      if (activities[from].parent > activities[to].parent) from = activities[from].parent;
      else to = activities[to].parent;
    }
    return { edge, from, to };
  });
  return groupBy(lifted.filter((link) => link.from !== link.to), (link) => activities[link.from].parent);
}
