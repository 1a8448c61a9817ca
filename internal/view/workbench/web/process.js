import { resultView } from "./debugger.js";
import { addressOf } from "./data.js";
import { h, put, select, verdictOf } from "./dom.js";
import { stageOf } from "./stage.js";
import { tabsOf } from "./tabs.js";

/**
 * One process: a panel on the left, its diagram and source on the right.
 * @param {HTMLElement} page
 * @param {Detail} detail
 * @param {boolean} live
 * @returns {(fresh: Detail) => void} takes in a new check, and leaves alone what that has not changed
 */
export function processPage(page, detail, live) {
  let stage = stageOf(detail);
  const results = () => resultsPanel(stage, new URLSearchParams(location.hash.slice(1)).get("rule"));
  const side = h("section", { class: "side" });
  put(page, [h("div", { class: "process" }, [side, stage.element])]);
  stage.mounted();
  const tabs = live ? tabsOf(side, results) : undefined;
  if (tabs) tabs(stage);
  else put(side, [h("div", { class: "panel" }, [results()])]);

  /** @param {Detail} d */
  const picture = (d) => JSON.stringify([d.activities, d.edges, d.lanes, d.sources]);
  return (fresh) => {
    if (picture(fresh) === picture(stage.detail)) Object.assign(stage.detail, fresh);
    else {
      const old = stage.element;
      stage = stageOf(fresh);
      old.replaceWith(stage.element);
      stage.mounted();
    }
    tabs?.(stage);
  };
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
