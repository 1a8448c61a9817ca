import { button, h, put, select } from "./dom.js";
import { eventOperators, isCounted, joinChoices, lacksName, newPart, patternChoices, scopeChoices, slotsOf } from "./sentence.js";

const mostSuggestions = 2000;

/**
 * Says what a click has meant, and offers the other events of that activity.
 * @param {Detail["offer"]["picks"][0]} picks
 * @param {(selector: string) => void} use
 * @param {boolean} taken whether the first has been used
 */
export function pickHint(picks, use, taken = true) {
  if (picks.length === 0) return ["That has no name for a rule to use."];
  const chips = picks.slice(taken ? 1 : 0).map(({ selector, shared }) => button(shared ? `${selector} (here and elsewhere)` : selector, () => use(selector), { class: "chip" }));
  const warning = `${picks[0].selector} also means other activities, and nothing in the process tells them apart. Give this one a name of its own. `;
  return [picks[0].shared && h("span", { class: "problem" }, [warning]), chips.length > 0 && (taken ? "Other events there: " : "To replace what you typed, choose: "), ...chips];
}

/**
 * The form for the parts of a rule. A click in the diagram fills the slot that
 * is marked, and the mark moves on to the next empty one.
 * @param {Draft} draft whose parts it changes in place
 * @param {() => Detail} detail
 * @param {() => void} changed
 */
export function partsForm(draft, detail, changed) {
  const { parts } = draft;
  const suggestions = h("datalist", { id: "names" });
  const rows = h("div");
  const allSlots = () => parts.flatMap((part) => slotsOf(part).map((slot) => ({ part, slot })));
  const firstEmpty = () => allSlots().find(({ part, slot }) => lacksName(part.slots[slot]));
  let marked = firstEmpty() ?? allSlots()[0];

  /** @param {() => unknown} edit */
  function update(edit) {
    edit();
    marked = firstEmpty() ?? allSlots().find(({ part, slot }) => part === marked.part && slot === marked.slot) ?? allSlots()[0];
    put(rows, parts.map(partRow));
    changed();
  }

  /** Suggests what can follow the last operator of a slot. */
  function suggest(value = "") {
    const { picks, general } = detail().offer;
    const start = /^.*(\||\s(&|Except|Then))\s+/.exec(value)?.[0] ?? "";
    const variables = (draft.settings["for-each"]?.match(/^[^\s:]+(?=:)/gm) ?? []).map((name) => `\${${name}}`);
    const names = [...new Set([...variables, ...general, ...picks.flat().map((pick) => pick.selector)])];
    put(suggestions, names.slice(0, mostSuggestions).map((name) => h("option", { value: start + name })));
  }

  /**
   * @param {Part} part
   * @param {string} slot
   */
  function slotField(part, slot) {
    const field = h("input", {
      class: marked.part === part && marked.slot === slot ? "slot marked" : "slot", list: "names", value: part.slots[slot] ?? "",
      placeholder: "pick an activity", "aria-label": `${slot} event`,
      oninput: () => {
        part.slots[slot] = field.value;
        if (lacksName(field.value)) suggest(field.value);
        changed();
      },
      onfocus: () => {
        marked = { part, slot };
        suggest(field.value);
        for (const other of rows.querySelectorAll(".slot")) other.classList.toggle("marked", other === field);
      },
    });
    const more = select([["", "+"], ...eventOperators], "", (operator) => {
      more.value = "";
      if (!lacksName(field.value)) field.value = part.slots[slot] = `${field.value.trim()} ${operator} `;
      field.focus();
      changed();
    }, { class: "more", "aria-label": `Combine the ${slot} event with another` });
    return h("div", { class: "event-field" }, [field, more]);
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
    const within = h("input", { class: "within", value: part.within, placeholder: "any time", title: "such as 90s, 15m, 4h or 30d", oninput: () => { part.within = within.value; changed(); } });
    const negated = h("input", { type: "checkbox", checked: part.negated, onchange: (event) => update(() => (part.negated = event.target.checked)) });
    return h("div", {}, [i > 0 && choose("join", joinChoices), h("div", { class: "part" }, [
      field("first"), choose("pattern", patternChoices), isCounted(part) && h("label", {}, [count, " times"]), field("second"),
      part.pattern === "LeadsTo" && h("label", {}, ["within ", within]),
      part.pattern !== "SeparateFrom" && choose("scope", scopeChoices), field("open"), field("close"),
      h("label", {}, [negated, " the opposite"]), parts.length > 1 && button("Remove", () => update(() => parts.splice(i, 1))),
    ])]);
  }

  /**
   * Completes the marked slot, or replaces what an earlier click put there, but never what was typed.
   * @param {Detail["offer"]["picks"][0]} picks
   */
  function pick(picks) {
    const { part, slot } = marked;
    const [value = "", picked] = [part.slots[slot], part.picked[slot]];
    const start = lacksName(value) ? value.replace(/\S$/, "$& ") : picked && value.endsWith(picked) ? value.slice(0, -picked.length) : undefined;
    const fill = (selector = "") => update(() => (part.slots[slot] = (start ?? "") + (part.picked[slot] = selector)));
    if (picks.length > 0 && start !== undefined) fill(picks[0].selector);
    return pickHint(picks, fill, start !== undefined);
  }

  put(rows, parts.map(partRow));
  return { pick, element: h("div", {}, [suggestions, rows, button("Add a part", () => update(() => parts.push(newPart())), { id: "add" })]) };
}
