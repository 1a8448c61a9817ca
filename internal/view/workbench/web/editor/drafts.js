// The nets in the editor, and their history. A draft is never changed, only replaced.
import { ask } from "../data.js";
import { keep, recall } from "../kept.js";
import { setPosition } from "./edits.js";
import { layOut } from "./layout.js";
import { readNet } from "./pnml.js";
import { parseXML, writeXML } from "./xml.js";

const undoDepth = 200;

/** @type {WeakMap<NetDraft, Net>} */
const readings = new WeakMap();

/** @param {NetDraft} draft */
export function netOf(draft) {
  const net = readings.get(draft) ?? layOut(readNet(draft.text));
  readings.set(draft, net);
  return net;
}

/**
 * @param {string} file
 * @returns {Promise<NetDraft>}
 */
export async function fetchDraft(file) {
  const opened = await ask("nets/open", { file });
  const text = writeXML(parseXML(opened.text)); // so that it declares the encoding that it would be saved in
  return { file, text, version: opened.version, saved: text };
}

/** @param {NetDraft} draft */
export function isUnsaved(draft) {
  return draft.text !== draft.saved;
}

export class Drafts {
  /**
   * @param {string} key under which the browser keeps them
   * @param {() => void} changed
   */
  constructor(key, changed) {
    this.key = key;
    this.changed = changed;
    /** @type {NetDraft[][]} */
    this.history = [recall(key) ?? []];
    this.at = 0;
  }

  get all() {
    return this.history[this.at];
  }

  /** Says whether a reload would lose work, because the browser's storage is full or off. */
  get atRisk() {
    return this.all.some(isUnsaved) && JSON.stringify(recall(this.key)) !== JSON.stringify(this.all);
  }

  /** Reads again the files in which there is nothing to lose, and closes those that are gone. */
  async refresh() {
    const before = this.all;
    const fresh = await Promise.all(before.map((draft) => isUnsaved(draft) ? draft : fetchDraft(draft.file).catch(() => [])));
    if (this.all === before) this.history[this.at] = fresh.flat();
    this.go(0);
  }

  /** @param {number} steps through the history: -1 undoes */
  go(steps) {
    if (this.history[this.at + steps]) this.at += steps;
    keep(this.key, this.all);
    this.changed();
  }

  /**
   * Replaces, adds or removes the draft of a file.
   * @param {string} file
   * @param {NetDraft} [draft]
   */
  set(file, draft) {
    if (draft && draft.file !== file && this.all.some((d) => d.file === draft.file)) throw new Error(`${draft.file} is open already.`);
    const index = this.all.findIndex((d) => d.file === file);
    const next = this.all.toSpliced(index < 0 ? this.all.length : index, 1, ...draft ? [draft] : []);
    this.history = [...this.history.slice(Math.max(0, this.at - undoDepth), this.at + 1), next];
    this.at = this.history.length - 1;
    this.go(0);
  }

  /**
   * Edits a copy of a document, so an edit that throws leaves no trace.
   * @template T
   * @param {string} file
   * @param {(net: Net) => T} change
   */
  edit(file, change) {
    const draft = this.all.find((d) => d.file === file);
    if (!draft) return undefined;
    const net = layOut(readNet(draft.text));
    for (const node of net.nodes.values()) if (!node.placed) setPosition(net, node.element, node); // or they would jump with each arc
    const outcome = change(net);
    this.set(file, { ...draft, text: writeXML(net.document) });
    return outcome;
  }

  /** @param {NetDraft} draft */
  async save({ file, text, version }) {
    const fresh = await ask("nets/save", { file, text, version });
    // Only what came from the same version may replace this one. A draft from before a revert may not.
    this.history = this.history.map((all) => all.map((d) => d.file === file && d.version === version ? { ...d, version: fresh, saved: text } : d));
    this.go(0);
  }
}
