import { currentPlace, moveTo } from "./address.js";
import { resultView } from "./result.js";
import { h, put, select, shortNames, verdictOf } from "./dom.js";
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
  const results = () => resultsPanel(stage);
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
 * Shows the result that the address names or, if it names none, the gravest.
 * @param {Stage} stage
 */
function resultsPanel(stage) {
  const { results, wiring } = stage.detail;
  const first = ["error", "warning", "undecided", "note"].map((tone) => results.find((r) => verdictOf(r).tone === tone)).find(Boolean) ?? results[0];
  const rule = currentPlace().rule ?? first?.rule;
  if (!rule) return h("p", { class: "quiet" }, ["No rule or check applies to this process."]);
  const holder = h("div", { class: "grow" });

  /** @param {string} name */
  function show(name) {
    const result = results.find((r) => r.rule === name);
    if (!result) stage.play();
    put(holder, [result ? resultView(result, stage, true) : h("p", { id: "message", class: "problem" }, [`The link is to the rule “${name}”, of which this process has no result.`])]);
  }

  show(rule);
  const short = shortNames(results.map((r) => r.rule), 32);
  /** @type {[string, string][]} */
  const options = results.map((r) => [r.rule, `${verdictOf(r).sign} ${short.get(r.rule)}`]);
  if (!short.has(rule)) options.unshift([rule, "Choose a rule"]);
  const choice = select(options, rule, (name) => {
    moveTo({ rule: name, finding: "", case: "", step: "" }, true);
    show(name);
  }, { id: "rule", "aria-label": "Rule" });
  const wires = wiring && h("details", {}, [h("summary", {}, ["Wiring"]), h("ul", {}, wiring.map((wire) => h("li", {}, [wire])))]);
  return h("div", { class: "grow" }, [choice, wires, holder]);
}
