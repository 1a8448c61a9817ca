import { bringIntoView, button, h, put } from "./dom.js";
import { drawingOf } from "./drawing.js";
import { markings, marksAt } from "./marks.js";
import { sourceView } from "./source.js";

/** A picture is not made smaller than this to fit, or its text could not be read. */
const leastFit = 0.75;

/** So many pixels fit across a sheet of A4. */
const printWidth = 680;

/**
 * The diagram and the source of a process, which follow a run.
 * @param {Detail} detail
 * @returns {Stage}
 */
export function stageOf(detail) {
  const cases = h("section", { class: "cases" });
  if (detail.log && !detail.log.model) return { detail, cases, element: cases, play() {}, mounted() {} };
  const drawing = drawingOf(detail, () => paint());
  const source = sourceView(detail);
  const marks = h("div", { class: "marks" });
  const sheet = h("div", { class: "sheet" }, [drawing.element, marks]);
  const pane = h("div", { class: "pane", tabindex: 0, onclick: pick }, [sheet]);
  /** @type {Frame[]} */
  let past = [];
  let current = -1;
  let zoom = 1;

  /** @param {MouseEvent} event */
  function pick(event) {
    const node = event.target instanceof Element && !event.target.closest("button") && event.target.closest("[data-id]");
    if (!node) return;
    const id = Number(node.getAttribute("data-id"));
    source.show(detail.activities[id]);
    stage.onPick?.(id);
  }

  function paint() {
    drawing.connect();
    const tones = new Map(past.flatMap((frame) => Object.entries(frame.lit ?? {})));
    const taken = new Set(past.flatMap((frame) => frame.edges ?? []));
    for (const node of sheet.querySelectorAll("[data-id]")) {
      const id = node.getAttribute("data-id") ?? "";
      node.setAttribute("data-tone", tones.get(id) ?? "idle");
      node.classList.toggle("visited", tones.has(id));
      node.classList.toggle("current", Number(id) === current);
    }
    for (const arrow of sheet.querySelectorAll("[data-edge]")) {
      const index = Number(arrow.getAttribute("data-edge"));
      const { from, to } = (detail.edges ?? [])[index];
      arrow.classList.toggle("visited", taken.has(index));
      arrow.classList.toggle("near", from === current || to === current);
    }
    put(marks, markings(sheet, marksAt(past), detail.activities));
  }

  /** @param {number} id */
  function light(id) {
    current = id;
    for (const [waiter] of marksAt(past).waits) drawing.reveal(waiter);
    const node = id >= 0 ? drawing.reveal(id) : undefined;
    paint();
    if (node) bringIntoView(pane, sheet.querySelector(".arrow.current") ?? node);
    if (id >= 0 || past.length <= 1) source.show(detail.activities[id]);
  }

  /** @param {number} factor */
  function scale(factor) {
    zoom = Math.max(0.1, Math.min(2, factor));
    sheet.style.setProperty("zoom", String(zoom));
    light(current);
  }

  /** @param {number} least */
  const fit = (least) => scale(Math.max(least, Math.min(1, (zoom * (pane.clientWidth - 4)) / sheet.getBoundingClientRect().width)));
  const tools = h("div", { class: "bar" }, [
    button("−", () => scale(zoom / 1.25), { "aria-label": "Zoom out" }),
    button("+", () => scale(zoom * 1.25), { "aria-label": "Zoom in" }),
    button("Fit", () => fit(0)),
    drawing.fold && button("Fold all", () => { drawing.fold?.(true); light(current); }),
    drawing.fold && button("Unfold all", () => { drawing.fold?.(false); light(current); }),
  ]);

  /** @type {Stage} */
  const stage = {
    detail,
    cases,
    element: h("div", { class: detail.log ? "stage of-log" : "stage" }, [h("section", { class: "diagram" }, [tools, pane]), detail.log ? cases : source.element]),
    play(scene, index = -1) {
      past = scene ? [scene.start, ...scene.frames.slice(0, index + 1)] : [];
      const last = past.findLast((frame) => frame.focus >= 0)?.focus ?? -1;
      light(last);
      if (last >= 0 && past.at(-1)?.focus === -1) light(-1); // the end is at no activity, so the view stays at the last one
    },
    mounted() {
      fit(leastFit);
      sheet.style.setProperty("--print-zoom", String(Math.min(1, printWidth / sheet.offsetWidth)));
      pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) * (drawing.fold ? 0.5 : 0);
    },
  };
  return stage;
}
