import { keep, recall } from "./kept.js";
import { newPart } from "./sentence.js";

/** @returns {Draft} */
function newDraft() {
  return { mode: "form", parts: [newPart()], sentence: "", ctl: "", name: "", description: "", severity: "error", reach: "here", settings: {} };
}

/** @param {Origin} origin */
function keyOf({ file, name }) {
  return JSON.stringify([file, name]);
}

/**
 * The drafts of a workbench: one of a new rule, and one for each saved rule that is being edited.
 * They belong to no process, and so outlast any.
 * @param {string} folder
 */
export function draftsOf(folder) {
  const key = `drafts ${folder}`;
  /** @type {{open: string, all: Record<string, Draft>}} */
  const state = recall(key) ?? { open: "", all: {} };
  const store = () => keep(key, state);
  return {
    store,
    current: () => (state.all[state.open] ??= newDraft()),
    edits: () => Object.keys(state.all).filter(Boolean).map((name) => state.all[name]),
    /** @param {Draft} [draft] without one, the new rule */
    open(draft) {
      state.open = Object.keys(state.all).find((name) => state.all[name] === draft) ?? "";
      store();
    },
    /** @param {SavedRule} rule */
    edit({ origin, form: { text, ctl, ...rest } }) {
      const mode = ctl ? "ctl" : "sentence";
      state.open = keyOf(origin);
      state.all[state.open] ??= { ...newDraft(), ...rest, settings: { ...rest.settings }, mode, [mode]: text, reach: rest.settings["applies-to"] ? "listed" : "all", origin };
      store();
    },
    /** @param {Draft} draft */
    discard(draft) {
      for (const name of Object.keys(state.all)) if (state.all[name] === draft) delete state.all[name];
      if (!state.all[state.open]) state.open = "";
      store();
    },
  };
}
