import { ask, messageOf } from "./data.js";
import { button, h, put } from "./dom.js";

/**
 * Lists the saved rules, of all processes, to edit or remove them.
 * @param {ReturnType<typeof import("./drafts.js").draftsOf>} drafts
 * @param {() => void} openBuilder
 * @returns {Panel}
 */
export function savedPanel(drafts, openBuilder) {
  const notice = h("p", { class: "notice", role: "status" });
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the rules", oninput: draw });
  const list = h("ul", { class: "saved" });
  /** @type {SavedRule[]} */
  let rules = [];
  let turn = 0;

  async function load(recheck = false) {
    const mine = ++turn;
    try {
      const fresh = await ask("list", {});
      if (mine !== turn || (recheck && JSON.stringify(fresh) === JSON.stringify(rules))) return;
      rules = fresh;
      draw();
    } catch (error) {
      notice.textContent = messageOf(error);
    }
  }

  /** @param {SavedRule} rule */
  async function remove({ origin }) {
    if (!confirm(`Remove the rule “${origin.name}” from ${origin.file}?`)) return;
    notice.textContent = await ask("remove", origin).then((name) => `Removed the rule “${name}”.`, messageOf);
    await load();
  }

  /** @param {SavedRule} rule */
  function item(rule) {
    const { origin, form, locked, processes } = rule;
    const counts = Object.entries(processes).map(([status, n]) => `${status} in ${n}`).join(", ");
    const reach = form.settings["applies-to"];
    return h("li", {}, [
      form.name && h("strong", {}, [form.name]), h("pre", {}, [form.text]),
      h("div", { class: "quiet" }, [[origin.file, reach && `only ${reach.replaceAll("\n", ", ")}`, counts || "judged on no process here"].filter(Boolean).join(" · ")]),
      h("div", { class: "bar" }, locked ? [locked] : [button("Edit", () => { drafts.edit(rule); openBuilder(); }), button("Remove", () => remove(rule))]),
    ]);
  }

  function draw() {
    const wanted = rules.filter(({ form }) => `${form.name} ${form.text} ${form.description}`.toLowerCase().includes(filter.value.toLowerCase()));
    put(list, [
      ...drafts.edits().map((draft) => h("li", {}, [`Still being edited: ${draft.origin?.name ?? draft.name} `, button("Continue", () => { drafts.open(draft); openBuilder(); })])),
      ...wanted.map(item),
      wanted.length === 0 && h("li", { class: "quiet" }, [rules.length > 0 ? "Nothing matches." : "No rule is saved yet."]),
    ]);
  }

  const bar = h("div", { class: "bar" }, [filter, button("New rule", () => { drafts.open(); openBuilder(); })]);
  return { element: h("div", { class: "panel" }, [bar, notice, list]), show: (_, recheck) => load(recheck), hide: () => put(notice, []) };
}
