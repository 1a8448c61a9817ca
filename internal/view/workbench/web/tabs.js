import { builderPanel } from "./builder.js";
import { button, h, put } from "./dom.js";
import { simulatorPanel } from "./simulator.js";

/**
 * Fills the side of the served page.
 * @param {HTMLElement} side
 * @param {() => HTMLElement} results
 * @returns {(stage: Stage) => void} is called at first, and after each check
 */
export function tabsOf(side, results) {
  /** @type {Record<string, (stage: Stage) => HTMLElement>} */
  const panels = { Results: results, "Build a rule": builderPanel, Simulate: simulatorPanel };
  let current = "Results";
  return function open(stage) {
    const tabs = Object.keys(panels).map((tab) => button(tab, () => { current = tab; open(stage); }, { role: "tab", "aria-selected": String(tab === current) }));
    stage.onPick = undefined;
    stage.play();
    put(side, [h("nav", { role: "tablist", class: "tabs" }, tabs), h("div", { class: "panel" }, [panels[current](stage)])]);
  };
}
