import { builderPanel } from "./builder.js";
import { resultView } from "./debugger.js";
import { addressOf } from "./data.js";
import { button, h, put, select, verdictOf } from "./dom.js";
import { simulatorPanel } from "./simulator.js";
import { stageOf } from "./stage.js";

/** The tab stays open when the files change and the page is made again. */
const openTab = { file: "", name: "" };

/**
 * One process: a panel on the left, its diagram and source on the right.
 * @param {HTMLElement} page
 * @param {Detail} detail
 * @param {string | null} rule
 * @param {boolean} live
 */
export function processPage(page, detail, rule, live) {
  const stage = stageOf(detail);
  const tabs = h("nav", { role: "tablist", class: "tabs" });
  const panel = h("div", { class: "panel" });
  /** @type {Record<string, () => HTMLElement>} */
  const panels = { Results: () => resultsPanel(stage, rule), "Build a rule": () => builderPanel(stage), Simulate: () => simulatorPanel(stage) };

  /** @param {string} name */
  function open(name) {
    Object.assign(openTab, { file: detail.file, name });
    put(tabs, Object.keys(panels).map((tab) => button(tab, () => open(tab), { role: "tab", "aria-selected": String(tab === name) })));
    stage.onPick = undefined;
    stage.play();
    put(panel, [panels[name]()]);
  }

  put(page, [h("div", { class: "process" }, [h("section", { class: "side" }, [live && tabs, panel]), stage.element])]);
  stage.mounted();
  open(live && openTab.file === detail.file ? openTab.name : "Results");
}

/**
 * @param {Stage} stage
 * @param {string | null} rule
 */
function resultsPanel(stage, rule) {
  const { results, file, wiring } = stage.detail;
  const first = ["error", "warning", "undecided"].map((tone) => results.find((r) => verdictOf(r).tone === tone)).find(Boolean);
  const chosen = results.find((r) => r.rule === rule) ?? first ?? results[0];
  if (!chosen) return h("p", { class: "quiet" }, ["No rule or check applies to this process."]);
  const holder = h("div", { class: "grow" }, [resultView(chosen, stage)]);
  const choice = select(results.map((r) => [r.rule, `${verdictOf(r).sign} ${r.rule}`]), chosen.rule, (name) => {
    history.replaceState(null, "", addressOf(file, name));
    put(holder, [resultView(results.find((r) => r.rule === name) ?? chosen, stage)]);
  }, { id: "rule", "aria-label": "Rule" });
  const wires = wiring && h("details", {}, [h("summary", {}, ["Wiring"]), h("ul", {}, wiring.map((wire) => h("li", {}, [wire])))]);
  return h("div", { class: "grow" }, [choice, wires, holder]);
}
