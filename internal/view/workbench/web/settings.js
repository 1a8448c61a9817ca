import { h, select } from "./dom.js";

/** @type {[key: string, meaning: string, example: string][]} */
const settingFields = [
  ["for-each", "variables, one a line, to use as ${w}", "w: kind:write"],
  ["never-fails", "calls that always succeed, one a line", "errors.report"],
  ["assume", "conditions that are always true, one a line", "$logging = 'on'"],
  ["durations", "the longest that calls take, one a line", "bank.*: 30s"],
  ["given", "only runs whose input is like this", "$order.amount > 1000"],
  ["unless", "only runs without this event", "Cancel"],
  ["outcomes", "only runs that end like this", "completed, handled"],
  ["applies-if", "only processes with this event", "bank.pay"],
  ["faults", "that can happen ", ""],
];

/**
 * The fields for all of a rule but its sentence.
 * @param {Draft} draft which they change in place
 * @param {() => void} changed
 */
export function settingsForm(draft, changed) {
  const { settings } = draft;
  /** @type {<T extends object>(record: T, key: keyof T) => (value: string) => void} */
  const setter = (record, key) => (value) => { Object.assign(record, { [key]: value }); changed(); };
  /** @type {(key: "name" | "description", placeholder: string) => HTMLElement} */
  const line = (key, placeholder) => h("input", { id: key, value: draft[key], placeholder, "aria-label": key, oninput: (event) => setter(draft, key)(event.target.value) });
  /** @type {(key: string, example: string) => HTMLElement} */
  const lines = (key, example) => h("textarea", {
    id: key, rows: 1, spellcheck: "false", placeholder: `such as ${example}`, "aria-label": key, oninput: (event) => setter(settings, key)(event.target.value),
  }, [settings[key]]);
  /** @type {(words: string[]) => [string, string][]} */
  const plain = (words) => words.map((word) => [word, word]);

  const listed = lines("applies-to", "orders/**, or the name of a process; one a line");
  listed.hidden = draft.reach !== "listed";
  const reach = select([["here", "only this process"], ["all", "every process"], ["listed", "these processes:"]], draft.reach, (value) => {
    listed.hidden = value !== "listed";
    setter(draft, "reach")(value);
  }, { id: "applies", "aria-label": "Applies to" });
  const faults = select([["", "as the file says"], ...plain(["auto", "none", "expected", "all"])], settings.faults ?? "", setter(settings, "faults"), { id: "faults" });
  const fields = (filled = false) => settingFields.filter(([key]) => Boolean(settings[key]) === filled).map(([key, meaning, example]) => (
    h("label", { class: "setting" }, [h("strong", {}, [key]), ` ${meaning}`, key === "faults" ? faults : lines(key, example)])));
  return h("div", {}, [
    h("div", { class: "bar" }, [line("name", "Name (optional)"), line("description", "Why it matters (optional)")]),
    h("div", { class: "bar" }, [select(plain(["error", "warning", "note"]), draft.severity, setter(draft, "severity"), { "aria-label": "Severity" }), "in", reach]),
    listed,
    ...fields(true),
    h("details", {}, [h("summary", {}, ["Variables, assumptions, and which runs count"]), ...fields(false)]),
  ]);
}
