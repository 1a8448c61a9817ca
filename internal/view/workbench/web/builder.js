import { ask, messageOf } from "./data.js";
import { button, h, put, select } from "./dom.js";
import { partsForm, pickHint } from "./parts.js";
import { previewOf } from "./preview.js";
import { sentenceOf } from "./sentence.js";
import { settingsForm } from "./settings.js";

const typingPause = 150;

/**
 * Builds or edits a rule, shows what it means and how the processes fare, and saves it.
 * @param {ReturnType<typeof import("./drafts.js").draftsOf>} drafts
 * @returns {Panel}
 */
export function builderPanel(drafts) {
  const form = h("div");
  const parts = h("div");
  const hint = h("p", { id: "hint", class: "quiet" });
  const preview = h("div", { id: "preview", class: "grow", "aria-live": "polite" });
  const notice = h("p", { id: "notice", class: "notice", role: "status" });
  const save = button("Save the rule", store, { id: "save", class: "primary", disabled: true });
  const text = h("textarea", { id: "sentence", rows: 2, spellcheck: "false", "aria-label": "The rule", oninput: typed });
  const kind = select([["form", "Build it from parts"], ["sentence", "Type a sentence"], ["ctl", "Type a CTL formula"]], "", (value) => {
    if (value === "sentence") draft.sentence ||= sentenceOf(draft.parts, stage.detail);
    Object.assign(draft, { mode: value });
    drawMode();
    changed();
  }, { id: "kind", "aria-label": "How to write the rule" });
  let draft = drafts.current();
  /** @type {Stage} */
  let stage;
  /** @type {ReturnType<typeof partsForm> | undefined} */
  let slots;
  let pending = new AbortController();
  let saving = false;
  let shown = "";

  function request() {
    const { mode, name, description, severity, reach, origin } = draft;
    const settings = { ...draft.settings, "applies-to": reach === "listed" ? draft.settings["applies-to"] : "" };
    return { file: stage.detail.file, text: text.value, ctl: mode === "ctl", name, description, severity, settings, onlyHere: reach === "here", origin };
  }

  /** What is typed by hand is never written over by the parts, so they make way for it. */
  function typed() {
    const mode = draft.mode === "ctl" ? "ctl" : "sentence";
    const switches = mode !== draft.mode;
    Object.assign(draft, { mode, [mode]: text.value });
    if (switches) drawMode();
    changed();
  }

  function changed() {
    if (draft.mode === "form") text.value = sentenceOf(draft.parts, stage.detail);
    drafts.store();
    put(notice, []);
    save.disabled = true;
    judge();
  }

  function judge(recheck = false) {
    pending.abort();
    const { signal } = (pending = new AbortController());
    preview.setAttribute("aria-busy", String(Boolean(text.value.trim())));
    if (text.value.trim()) setTimeout(() => signal.aborted || look(signal, recheck), typingPause);
    else showAnswer({ rulesFile: "" });
  }

  /**
   * Shows this process first, but allows saving only once all have been judged.
   * @param {AbortSignal} signal
   * @param {boolean} recheck
   */
  async function look(signal, recheck) {
    /** @type {(quick: boolean) => Promise<Preview>} */
    const attempt = (quick) => ask("try", { ...request(), quick }, signal).catch((error) => ({ mistakes: [messageOf(error)] }));
    const first = !recheck && draft.reach !== "here" && await attempt(true);
    if (first && !signal.aborted) showAnswer(first);
    const answer = await attempt(false);
    if (signal.aborted) return;
    preview.setAttribute("aria-busy", "false");
    save.disabled = saving || Boolean(answer.mistakes);
    save.title = answer.rulesFile ? `Saves it in ${answer.rulesFile}` : "";
    showAnswer(answer);
  }

  /** @param {Preview} answer */
  function showAnswer(answer) {
    const now = JSON.stringify([answer, text.value]);
    if (now === shown) return;
    shown = now;
    stage.play();
    put(preview, [...previewOf(answer, text.value, stage), answer.conflict && conflictView(answer.conflict)]);
  }

  /** @param {NonNullable<Preview["conflict"]>} conflict */
  function conflictView({ revision, text: theirs }) {
    const accept = () => {
      draft.origin = revision && draft.origin ? { ...draft.origin, revision } : undefined;
      changed();
    };
    return h("div", {}, [theirs && h("pre", {}, [theirs]), button(revision ? "Let my version replace this" : "Make it a new rule", accept, { id: "accept" })]);
  }

  async function store() {
    const [stored, sent] = [draft, JSON.stringify(draft)];
    pending.abort();
    save.disabled = saving = true;
    notice.textContent = "Saving …";
    const message = await ask("save", request()).then((name) => {
      if (JSON.stringify(stored) === sent) drafts.discard(stored); // or else it was typed in meanwhile
      return `Saved the rule “${name}”.`;
    }, messageOf);
    saving = false;
    if (drafts.current() !== draft) drawForm();
    notice.textContent = message;
    if (!element.hidden) judge();
  }

  /** @param {number} id */
  function pick(id) {
    const picks = stage.detail.offer.picks[id];
    if (slots) return put(hint, slots.pick(picks));
    // At the cursor, and beside a selection rather than over it.
    const insert = (selector = "") => {
      const at = text.selectionEnd;
      text.setRangeText(`${/[^\s(]$/.test(text.value.slice(0, at)) ? " " : ""}${selector} `, at, at, "end");
      typed();
    };
    if (picks.length > 0) insert(picks[0].selector);
    put(hint, pickHint(picks, insert));
  }

  function drawMode() {
    const { mode } = draft;
    kind.value = mode;
    slots = mode === "form" ? partsForm(draft, () => stage.detail, changed) : undefined;
    put(parts, [slots?.element]);
    const value = mode === "form" ? sentenceOf(draft.parts, stage.detail) : draft[mode];
    if (text.value !== value) text.value = value;
    text.placeholder = { form: "The sentence appears here, and can be edited.", sentence: "Approve Precedes Pay", ctl: "AG (bank.deposit -> EF end:completed)" }[mode];
    hint.textContent = slots ? "Click activities in the diagram to fill the marked field, or type their names." : "A click in the diagram adds the activity at the cursor.";
  }

  function drawForm() {
    draft = drafts.current();
    const discard = button(draft.origin ? "Cancel" : "Clear", () => {
      if (!confirm("Throw away what is not saved?")) return;
      drafts.discard(draft);
      drawForm();
      changed();
    });
    drawMode();
    save.disabled = true;
    put(form, [
      draft.origin && h("p", { id: "editing" }, ["Editing ", h("strong", {}, [draft.origin.name]), ` in ${draft.origin.file}`]),
      kind, parts, hint, text, settingsForm(draft, changed), h("div", { class: "bar" }, [discard, save]),
    ]);
  }

  const element = h("div", { class: "panel builder" }, [form, notice, preview]);
  return {
    element,
    show(fresh, recheck) {
      if (fresh !== stage || !recheck) shown = "";
      stage = fresh;
      stage.onPick = pick;
      if (!form.hasChildNodes() || drafts.current() !== draft) drawForm();
      judge(recheck);
    },
    hide() {
      pending.abort();
      put(preview, []);
      put(notice, []);
    },
  };
}
