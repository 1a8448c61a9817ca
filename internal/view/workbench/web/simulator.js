import { ask, messageOf } from "./data.js";
import { button, h, put } from "./dom.js";
import { keep, recall } from "./kept.js";
import { processOf, stepList } from "./steps.js";

/**
 * Walks the process one chosen step at a time, and shows how each rule stands.
 * @returns {Panel}
 */
export function simulatorPanel() {
  const problem = h("div");
  const body = h("div", { class: "grow" });
  /** @type {Stage} */
  let stage;
  /** @type {string[] | undefined} all that were chosen, even those that a change has made impossible */
  let chosen;
  let turn = 0;
  let shown = "";

  /** A walk is kept by its file, and by the name of the process for when the file is renamed. */
  const keys = () => [stage.detail.file, stage.detail.name].map((name) => `walk ${stage.detail.folder} ${name}`);

  /**
   * @param {string[]} moves
   * @param {boolean} guessed whether they may be those of another process of this name
   */
  async function go(moves, guessed = false) {
    const mine = ++turn;
    chosen = moves;
    for (const key of keys().slice(0, moves.length > 0 ? 2 : 1)) keep(key, moves);
    try {
      const walk = await ask("walk", { file: stage.detail.file, moves });
      if (mine !== turn) return;
      if (guessed && moves.length > 0 && walk.taken === 0) return void go([]);
      put(problem, []);
      if (JSON.stringify([moves, walk]) !== shown) draw(moves.slice(0, walk.taken), moves.length - walk.taken, walk);
      shown = JSON.stringify([moves, walk]);
    } catch (error) {
      if (mine === turn) put(problem, [h("p", { class: "problem" }, [messageOf(error)])]);
    }
  }

  /**
   * @param {string[]} moves
   * @param {number} lost how many more were chosen
   * @param {Walk} walk
   */
  function draw(moves, lost, { scene, choices, rules, incomplete }) {
    const last = scene.frames.length - 1;
    const list = h("div", { class: "steps" }, [stepList(scene, last, stage.detail, (i) => go(moves.slice(0, i + 1)))]);
    // The agents of a Rybu4WS system run the same code, so only their names tell their steps apart.
    const agent = (/** @type {number} */ at) => stage.detail.language === "rybu" && processOf(stage.detail, at);
    const caption = (/** @type {Walk["choices"][number]["step"]} */ step) => [...new Set([agent(step.at), step.actor, step.text])].filter(Boolean).join(": ");
    stage.play(scene, last);
    stage.onPick = (id) => {
      const there = choices.filter(({ step }) => step.at === id || step.focus === id);
      const plain = there.length > 1 ? there.filter(({ step }) => step.kind !== "fault") : there;
      if (plain.length === 1 && lost === 0) go([...moves, plain[0].move]);
    };
    put(body, [
      h("div", { class: "bar" }, [button("Start again", () => go([])), button("◀ Undo", () => go(moves.slice(0, -1)), { disabled: moves.length === 0 })]),
      lost > 0 && h("p", { id: "lost", class: "notice" }, [`After a change, step ${moves.length + 1} of your ${moves.length + lost} is not possible. The rest is kept until you choose another.`]),
      h("h4", {}, [choices.length > 0 ? "What happens next?" : "The run is over."]),
      h("div", { class: "choices" }, choices.map(({ move, step }) => button(caption(step), () => go([...moves, move]), { class: step.kind }))),
      incomplete && h("p", { class: "quiet" }, ["A bound of the model may have hidden some choices."]),
      rules.length > 0 && h("h4", {}, ["Rules"]),
      h("ul", { class: "rule-states" }, rules.map(({ rule, state, notes = [] }) => h("li", {}, [
        h("span", { class: `badge ${state.replaceAll(" ", "-")}` }, [state]), ` ${rule}`, h("div", { class: "quiet" }, [notes.join("; ")]),
      ]))),
      dataOf(scene),
      h("h4", {}, ["So far"]),
      list,
    ]);
    list.scrollTop = list.scrollHeight;
  }

  return {
    element: h("div", { class: "panel" }, [problem, body]),
    show(fresh, recheck) {
      if (fresh !== stage || !recheck) shown = "";
      stage = fresh;
      const [byFile, byName] = keys().map(recall);
      go(chosen ?? byFile ?? byName ?? [], !chosen && !byFile);
    },
    hide() {
      turn++;
      put(body, []);
    },
  };
}

/**
 * The latest value of each variable, if the walk knows any.
 * @param {Scene} scene
 */
function dataOf(scene) {
  const values = [...new Map(scene.frames.flatMap((step) => step.values ?? []))].map(([name, value]) => h("li", {}, [`${name} = ${value}`]));
  return values.length > 0 && h("div", { class: "values" }, [h("h4", {}, ["Data"]), h("ul", {}, values)]);
}
