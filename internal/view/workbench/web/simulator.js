import { ask, messageOf } from "./data.js";
import { button, h, put } from "./dom.js";
import { stepList } from "./steps.js";

/**
 * Walks the process one chosen step at a time, and shows how each rule stands.
 * @param {Stage} stage
 */
export function simulatorPanel(stage) {
  const element = h("div", { class: "grow" });
  let turn = 0;

  /** @param {number[]} moves */
  async function go(moves) {
    const mine = ++turn;
    try {
      const walk = await ask("walk", { file: stage.detail.file, moves });
      if (mine === turn && element.isConnected) show(moves, walk);
    } catch (error) {
      put(element, [h("p", { class: "problem" }, [messageOf(error)]), button("Start again", () => go([]))]);
    }
  }

  /**
   * @param {number[]} moves
   * @param {Walk} walk
   */
  function show(moves, { scene, choices, rules, incomplete }) {
    const last = scene.frames.length - 1;
    const list = h("div", { class: "steps" }, [stepList(scene, last, stage.detail, (i) => go(moves.slice(0, i + 1)))]);
    stage.play(scene, last);
    stage.onPick = (id) => {
      const there = choices.filter(({ step }) => step.at === id || step.focus === id);
      if (there.length === 1) go([...moves, there[0].move]);
    };
    put(element, [
      h("div", { class: "bar" }, [button("Start again", () => go([])), button("◀ Undo", () => go(moves.slice(0, -1)), { disabled: moves.length === 0 })]),
      h("h4", {}, [choices.length > 0 ? "What happens next?" : "The run is over."]),
      h("div", { class: "choices" }, choices.map(({ move, step }) => button([step.actor, step.text].filter(Boolean).join(": "), () => go([...moves, move]), { class: step.kind }))),
      incomplete && h("p", { class: "quiet" }, ["A bound of the model may have hidden some choices."]),
      rules.length > 0 && h("h4", {}, ["Rules"]),
      h("ul", { class: "rule-states" }, rules.map(({ rule, state, notes = [] }) => h("li", {}, [
        h("span", { class: `badge ${state.replaceAll(" ", "-")}` }, [state]), ` ${rule}`, h("div", { class: "quiet" }, [notes.join("; ")]),
      ]))),
      h("h4", {}, ["So far"]),
      list,
    ]);
    list.scrollTop = list.scrollHeight;
  }

  go([]);
  return element;
}
