import { casesView } from "./cases.js";
import { badge, bringIntoView, button, h, put, select } from "./dom.js";
import { stepList } from "./steps.js";

/**
 * A verdict with its findings, each of which can be stepped through.
 * @param {Result} result
 * @param {Stage} stage
 */
export function resultView(result, stage) {
  const findings = result.findings ?? [];
  const holder = h("div", { class: "grow" });

  /** @param {Finding | undefined} finding */
  function show(finding) {
    const scene = finding ? finding.scene : result.witness;
    const run = scene && scene.frames.length > 0 && scene;
    stage.play(scene);
    put(holder, [
      h("p", { id: "message", class: finding ? "problem" : "" }, [finding?.message ?? result.message]),
      finding?.accepted && h("p", { class: "quiet" }, [`Accepted: ${finding.accepted}`]),
      finding && !run && h("p", { class: "quiet" }, [`${finding.file}, line ${finding.line}`]),
      run && !finding && h("p", { class: "quiet" }, ["A run that keeps the rule:"]),
      run && runDebugger(run, stage),
    ]);
  }

  show(findings[0]);
  const { log, file } = stage.detail;
  if (log && result.cases) {
    put(stage.cases, casesView(log, result.cases, ({ example, scene }) => show({ message: `Case ${example}`, file, line: 0, scene })));
  }
  const options = findings.map((f, i) => /** @type {[string, string]} */ ([String(i), `${i + 1} of ${findings.length}${log ? "" : `, line ${f.line}`}: ${f.message}`]));
  return h("div", { class: "grow" }, [
    h("p", {}, [badge(result), " ", result.description]),
    h("p", { class: "english" }, [result.english]),
    result.cases && findings.length > 1 && h("p", { id: "share" }, [`${result.cases.violating} cases (${result.share}) are at fault, in ${findings.length} ways:`]),
    result.assumes && h("div", { id: "assumes", class: "quiet" }, ["This assumes:", h("ul", {}, result.assumes.map((item) => h("li", {}, [item])))]),
    findings.length > 1 && select(options, "0", (i) => show(findings[Number(i)]), { "aria-label": "Finding" }),
    holder,
  ]);
}

/** The arrow keys steer the debugger that was shown last. */
let keyListener = (/** @type {KeyboardEvent} */ _) => {};

/**
 * Opens at the decisive step.
 * @param {Scene} run
 * @param {Stage} stage
 */
function runDebugger(run, stage) {
  const last = run.frames.length - 1;
  const decisive = run.opening;
  const position = h("span", { id: "position", "aria-live": "polite" });
  const state = h("div", { class: "state" });
  const list = h("div", { class: "steps" });
  let index = decisive;

  /** @param {number} to */
  function go(to) {
    index = Math.max(0, Math.min(last, to));
    position.textContent = `Step ${index + 1} of ${last + 1}`;
    put(state, stateAt(run, index));
    put(list, [stepList(run, index, stage.detail, go)]);
    stage.play(run, index);
    requestAnimationFrame(() => {
      const row = list.querySelector(".now");
      if (row) bringIntoView(list, row);
    });
  }

  const element = h("div", { class: "grow" }, [
    h("div", { class: "bar" }, [
      button("Start", () => go(0), { id: "first", title: "Home" }),
      button("◀ Back", () => go(index - 1), { id: "back", title: "Left arrow" }),
      button("Next ▶", () => go(index + 1), { id: "next", title: "Right arrow" }),
      run.decisive >= 0 && button("The violation", () => go(decisive), { title: "V" }),
      position,
    ]),
    list,
    state,
  ]);
  removeEventListener("keydown", keyListener);
  keyListener = (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
    const targets = { ArrowRight: index + 1, ArrowDown: index + 1, ArrowLeft: index - 1, ArrowUp: index - 1, Home: 0, End: last, v: decisive };
    const target = new Map(Object.entries(targets)).get(event.key);
    if (target === undefined || typing || !element.isConnected || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(target);
  };
  addEventListener("keydown", keyListener);
  go(index);
  return element;
}

/**
 * What the rule waits for after a step, and what is known of the data.
 * @param {Scene} run
 * @param {number} index
 */
function stateAt(run, index) {
  const past = run.frames.slice(0, index + 1);
  const waiting = past.findLast((step) => step.waiting)?.waiting ?? [];
  const values = [...new Map(past.flatMap((step) => step.values ?? []))].map(([name, value]) => `${name} = ${value}`);
  const notes = run.needsFault ? ["This run needs an activity to fail."] : [];
  /** @type {[string, string, string[]][]} */
  const sections = [["waiting", "The rule now", waiting], ["values", "Data", values], ["assumed", "Assumed", [...(run.assumed ?? []), ...notes]]];
  return sections.map(([id, title, items]) => items.length > 0 && h("div", { id }, [h("h4", {}, [title]), h("ul", {}, items.map((item) => h("li", {}, [item])))]));
}
