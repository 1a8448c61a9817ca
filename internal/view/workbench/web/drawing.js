import { blockDrawing } from "./blocks.js";
import { savedDrawing } from "./canvas.js";
import { h } from "./dom.js";
import { spacedNet } from "./spacing.js";

/**
 * Draws a process in its saved layout if that can be read, and otherwise as blocks. What it
 * calls in other files has no place in that layout, and stands below it as blocks.
 * @param {Detail} detail
 * @param {() => void} changed is called when a block has been folded or unfolded
 * @returns {Drawing}
 */
export function drawingOf(detail, changed) {
  const laidOut = detail.language === "net" ? spacedNet(detail) : detail;
  const saved = laidOut && savedDrawing(laidOut);
  if (!saved) return blockDrawing(detail, changed);
  const called = (id = 0) => Boolean(detail.activities[id].called);
  if (!detail.activities.some((_, id) => called(id))) return saved;
  const blocks = blockDrawing(detail, changed, called);
  return {
    element: h("div", { class: "with-callees" }, [saved.element, blocks.element]),
    connect: blocks.connect,
    reveal: (id) => (called(id) ? blocks : saved).reveal(id),
  };
}
