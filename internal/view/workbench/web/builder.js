import { ask, messageOf } from "./data.js";
import { resultView } from "./debugger.js";
import { button, h, put, select } from "./dom.js";
import { partsForm } from "./parts.js";
import { newPart, sentenceOf } from "./sentence.js";

const typingPause = 150;

function newDraft(file = "", notice = "") {
  return { file, parts: [newPart()], ctl: false, text: "", name: "", description: "", severity: "error", onlyHere: true, revision: "", notice };
}

/** The draft outlives the page, which is made again whenever a file changes. */
const draft = newDraft();

/**
 * Builds a rule, shows what it means and how the process fares, and saves it.
 * @param {Stage} stage
 */
export function builderPanel(stage) {
  if (draft.file !== stage.detail.file) Object.assign(draft, newDraft(stage.detail.file));
  const form = h("div");
  const preview = h("div", { id: "preview", class: "grow", "aria-live": "polite" });
  const notice = h("p", { id: "notice", role: "status" }, [draft.notice]);
  const save = button("Save the rule", store, { id: "save", class: "primary", disabled: true });
  const text = h("textarea", { id: "sentence", rows: 2, spellcheck: "false", "aria-label": "The rule", oninput: (event) => edit(event.target.value) });
  let pending = new AbortController();

  /** @param {string} sentence */
  function edit(sentence) {
    text.value = draft.text = sentence;
    pending.abort();
    const { signal } = (pending = new AbortController());
    save.disabled = true;
    if (!sentence.trim()) put(preview, []);
    else setTimeout(() => signal.aborted || look(signal), typingPause);
  }

  /** @param {AbortSignal} signal */
  async function look(signal) {
    try {
      /** @type {Preview} */
      const answer = await ask("try", draft, signal);
      if (!preview.isConnected) return;
      draft.revision ||= answer.revision;
      save.disabled = Boolean(answer.mistakes);
      save.title = `Adds it to ${answer.rulesFile}`;
      put(preview, previewOf(answer, stage));
    } catch (error) {
      if (!signal.aborted) put(preview, [h("p", { class: "problem" }, [messageOf(error)])]);
    }
  }

  async function store() {
    try {
      Object.assign(draft, newDraft(draft.file, `Saved the rule “${await ask("save", draft)}”.`));
    } catch (error) {
      Object.assign(draft, { revision: "", notice: messageOf(error) });
    }
    notice.textContent = draft.notice;
    drawForm();
  }

  /**
   * @param {"name" | "description"} key
   * @param {string} placeholder
   */
  function field(key, placeholder) {
    const input = h("input", { id: key, value: draft[key], placeholder, "aria-label": key, oninput: () => { draft[key] = input.value; edit(draft.text); } });
    return input;
  }

  function drawForm() {
    const fromParts = () => edit(sentenceOf(draft.parts));
    const kind = select([["", "A rule about the order of events"], ["ctl", "A CTL formula"]], draft.ctl ? "ctl" : "", (value) => {
      Object.assign(draft, { ctl: Boolean(value), text: value ? "" : sentenceOf(draft.parts) });
      drawForm();
    }, { id: "kind", "aria-label": "Kind of rule" });
    const here = h("input", { type: "checkbox", checked: draft.onlyHere, onchange: () => { draft.onlyHere = here.checked; edit(draft.text); } });
    const severity = select([["error", "error"], ["warning", "warning"], ["note", "note"]], draft.severity, (value) => { draft.severity = value; edit(draft.text); }, { "aria-label": "Severity" });
    text.placeholder = draft.ctl ? "AG (bank.deposit -> EF end:completed)" : "The sentence appears here, and can be edited.";
    stage.onPick = (id) => {
      text.setRangeText(stage.detail.activities[id].names?.[0] ?? "", text.selectionStart, text.selectionEnd, "end");
      edit(text.value);
    };
    put(form, [
      kind, !draft.ctl && partsForm(draft.parts, stage, fromParts), text,
      h("div", { class: "bar" }, [field("name", "Name (optional)"), field("description", "Why it matters (optional)")]),
      h("div", { class: "bar" }, [severity, h("label", {}, [here, " only this process"]), save]),
    ]);
    edit(draft.text);
  }

  drawForm();
  return h("div", { class: "builder" }, [form, notice, preview]);
}

/**
 * @param {Preview} answer
 * @param {Stage} stage
 */
function previewOf(answer, stage) {
  const { column, mistakes = [], warnings = [], english, result } = answer;
  /** @type {(id: string, title: string, steps: string[] | undefined) => HTMLElement} */
  const sample = (id, title, steps) => h("p", { id }, [h("strong", {}, [title]), steps ? steps.join(" → ") : "there is none"]);
  const examples = english && !answer.noRuns ? [sample("keeps", "A run that keeps it: ", answer.keeps), sample("breaks", "A run that breaks it: ", answer.breaks)] : [];
  return [
    ...mistakes.map((mistake) => h("p", { class: "problem mistake" }, [mistake])),
    column ? h("pre", {}, [draft.text.slice(0, column - 1), h("mark", {}, [draft.text.slice(column - 1, column) || " "]), draft.text.slice(column)]) : null,
    ...warnings.map((warning) => h("p", { class: "quiet" }, [warning])),
    ...examples,
    result ? resultView(result, stage) : english && h("p", { class: "english" }, [english]),
  ];
}
