import { builderPanel } from "./builder.js";
import { button, h, put } from "./dom.js";
import { draftsOf } from "./drafts.js";
import { savedPanel } from "./saved.js";
import { simulatorPanel } from "./simulator.js";

/**
 * Fills the side of the served page.
 * @param {HTMLElement} side
 * @param {() => HTMLElement} results
 * @returns {(stage: Stage) => void} is called at first, and after each check
 */
export function tabsOf(side, results) {
  /** @type {Stage} */
  let stage;
  /** @type {Record<string, Panel>} */
  let panels;
  let current = "Results";
  const tabs = h("nav", { role: "tablist", class: "tabs" });

  /** @param {string} name */
  function open(name) {
    panels[current].hide?.();
    current = name;
    history.replaceState({ tab: name }, "");
    for (const tab of tabs.children) tab.setAttribute("aria-selected", String(tab.textContent === name));
    for (const [tab, { element }] of Object.entries(panels)) element.hidden = tab !== name;
    stage.onPick = undefined;
    stage.play();
    panels[name].show(stage, false);
  }

  return (fresh) => {
    stage = fresh;
    if (panels) return panels[current].show(stage, true);
    const drafts = draftsOf(stage.detail.folder);
    panels = {
      Results: resultsTab(results), Rules: savedPanel(drafts, () => open("Build a rule")),
      "Build a rule": builderPanel(drafts), Simulate: simulatorPanel(),
    };
    put(tabs, Object.keys(panels).map((tab) => button(tab, () => open(tab), { role: "tab" })));
    put(side, [tabs, ...Object.values(panels).map((panel) => panel.element)]);
    open(history.state?.tab ?? current);
  };
}

/**
 * Is drawn again only if a check has changed something that it shows.
 * @param {() => HTMLElement} results
 * @returns {Panel}
 */
function resultsTab(results) {
  const element = h("div", { class: "panel" });
  /** @type {Stage | undefined} */
  let shownOn;
  let shown = "";
  return {
    element,
    show(stage, recheck) {
      const now = JSON.stringify(stage.detail.results);
      if (!recheck || stage !== shownOn || now !== shown) put(element, [results()]);
      [shownOn, shown] = [stage, now];
    },
    hide: () => put(element, []),
  };
}
