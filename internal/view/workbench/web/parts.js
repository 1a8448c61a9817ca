import { button, h, put, select } from "./dom.js";
import { isCounted, joinChoices, newPart, patternChoices, scopeChoices, slotsOf } from "./sentence.js";

/** @typedef {import("./sentence.js").Part} Part */

/**
 * The form for the parts of a rule. A click in the diagram fills the slot that
 * is marked, and the mark moves on to the next empty one.
 * @param {Part[]} parts which it changes in place
 * @param {Stage} stage
 * @param {() => void} changed
 */
export function partsForm(parts, stage, changed) {
  const { activities } = stage.detail;
  const names = [...new Set([...activities.flatMap((a) => a.names ?? []), "end:completed", "end:handled", "end:faulted", "end:exited"])];
  const suggestions = h("datalist", { id: "names" }, names.slice(0, 2000).map((value) => h("option", { value })));
  const hint = h("p", { class: "quiet" }, ["Click activities in the diagram to fill the marked field, or type their names."]);
  const rows = h("div");
  const allSlots = () => parts.flatMap((part) => slotsOf(part).map((slot) => ({ part, slot })));
  const firstEmpty = () => allSlots().find(({ part, slot }) => !part.slots[slot]);
  let marked = firstEmpty() ?? allSlots()[0];

  /** @param {() => unknown} edit */
  function update(edit) {
    edit();
    marked = firstEmpty() ?? allSlots().find(({ part, slot }) => part === marked.part && slot === marked.slot) ?? allSlots()[0];
    put(rows, parts.map(partRow));
    changed();
  }

  /**
   * @param {Part} part
   * @param {string} slot
   */
  function slotField(part, slot) {
    const field = h("input", {
      class: marked.part === part && marked.slot === slot ? "slot marked" : "slot", list: "names", value: part.slots[slot] ?? "",
      placeholder: "pick an activity", "aria-label": `${slot} event`,
      oninput: () => { part.slots[slot] = field.value; changed(); },
      onfocus: () => {
        marked = { part, slot };
        for (const other of rows.querySelectorAll(".slot")) other.classList.toggle("marked", other === field);
      },
    });
    return field;
  }

  /**
   * @param {Part} part
   * @param {number} i
   */
  function partRow(part, i) {
    /** @type {(key: "join" | "pattern" | "scope", choices: [string, string][]) => HTMLElement} */
    const choose = (key, choices) => select(choices, part[key], (value) => update(() => (part[key] = value)), { class: key, "aria-label": key });
    const field = (slot = "") => slotsOf(part).includes(slot) && slotField(part, slot);
    const count = h("input", { type: "number", min: 0, value: part.count, "aria-label": "count", oninput: () => { part.count = Number(count.value); changed(); } });
    const negated = h("input", { type: "checkbox", checked: part.negated, onchange: (event) => update(() => (part.negated = event.target.checked)) });
    return h("div", {}, [i > 0 && choose("join", joinChoices), h("div", { class: "part" }, [
      field("first"), choose("pattern", patternChoices), isCounted(part) && h("label", {}, [count, " times"]), field("second"),
      choose("scope", scopeChoices), field("open"), field("close"),
      h("label", {}, [negated, " the opposite"]), parts.length > 1 && button("Remove", () => update(() => parts.splice(i, 1))),
    ])]);
  }

  stage.onPick = (id) => {
    const [name, ...others] = activities[id].names ?? [];
    const { part, slot } = marked;
    const fill = (value = "") => update(() => (part.slots[slot] = value));
    if (name) fill(name);
    put(hint, name ? ["Other events there: ", ...others.map((other) => button(other, () => fill(other), { class: "chip" }))] : ["That has no name for a rule to use."]);
  };
  put(rows, parts.map(partRow));
  return h("div", {}, [suggestions, rows, button("Add a part", () => update(() => parts.push(newPart())), { id: "add" }), hint]);
}
