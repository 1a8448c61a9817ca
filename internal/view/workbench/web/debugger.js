import { bringIntoView, button, h, put } from "./dom.js";
import { marksAt, nameOf } from "./marks.js";
import { stepList } from "./steps.js";

/** With the focus in one of these, the arrow keys, Home and End scroll it. */
const scrollers = ".pane, .code, .state, .cases, .problems";

/** The arrow keys steer the debugger that was shown last. */
let keyListener = (/** @type {KeyboardEvent} */ _) => {};

/**
 * Steps through a run.
 * @param {Scene} run
 * @param {Stage} stage
 * @param {number} first is the index of the step to open at. If it is no number, the decisive one is taken.
 * @param {(index: number) => void} stepped is told of each step that the reader goes to
 */
export function runDebugger(run, stage, first, stepped) {
  const last = run.frames.length - 1;
  const decisive = run.opening;
  const position = h("span", { id: "position", "aria-live": "polite" });
  const state = h("div", { class: "state", tabindex: 0 });
  const list = h("div", { class: "steps", tabindex: 0 });
  let index = decisive;

  /** @param {number} to */
  function go(to) {
    draw(to);
    stepped(index);
  }

  /** @param {number} to */
  function draw(to) {
    index = Math.max(0, Math.min(last, to));
    position.textContent = `Step ${index + 1} of ${last + 1}`;
    put(state, stateAt(run, index, stage.detail));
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
    const taken = event.target instanceof Element && event.target.closest(`input, textarea, select${event.key.length > 1 ? `, ${scrollers}` : ""}`);
    const targets = { ArrowRight: index + 1, ArrowDown: index + 1, ArrowLeft: index - 1, ArrowUp: index - 1, Home: 0, End: last, v: decisive, V: decisive };
    const target = new Map(Object.entries(targets)).get(event.key);
    if (target === undefined || taken || !element.isConnected || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(target);
  };
  addEventListener("keydown", keyListener);
  draw(Number.isInteger(first) ? first : decisive);
  return element;
}

/**
 * Who is blocked after a step, what the rule waits for, where the tokens are, and what is known of the data.
 * @param {Scene} run
 * @param {number} index
 * @param {Detail} detail
 */
function stateAt(run, index, detail) {
  const past = run.frames.slice(0, index + 1);
  const waiting = past.findLast((step) => step.waiting)?.waiting ?? [];
  const values = [...new Map(past.flatMap((step) => step.values ?? []))].map(([name, value]) => `${name} = ${value}`);
  const { tokens, waits } = marksAt([run.start, ...past]);
  const notes = run.needsFault ? ["This run needs an activity to fail."] : [];
  /** @type {[string, string, string[]][]} */
  const sections = [
    ["blocked", "Blocked", waits.map(([id, what]) => `${nameOf(detail, id)} waits for ${what}`)], ["waiting", "The rule now", waiting],
    ["tokens", "Tokens", tokens.map(([id, count]) => `${count} on ${nameOf(detail, id)}`)],
    ["values", "Data", values], ["assumed", "Assumed", [...(run.assumed ?? []), ...notes]],
  ];
  return sections.map(([id, title, items]) => items.length > 0 && h("div", { id }, [h("h4", {}, [title]), h("ul", {}, items.map((item) => h("li", {}, [item])))]));
}
