import { addressOf } from "./address.js";

/**
 * Returns what was kept under a key. Each browser tab has its own copy, so that no
 * other can overwrite it. A new one starts from what was kept last in any.
 * @param {string} key
 */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null; // the browser allows no storage
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, JSON.stringify(value));
  } catch {
    // Without storage it lasts as long as the page.
  }
}

/**
 * Points the address at the new file of the open process, if that has been renamed or moved.
 * @param {Detail | undefined} detail
 * @param {Overview | undefined} before
 * @param {Overview} now
 */
export function followRename(detail, before, now) {
  if (!detail || now.processes.some((p) => p.file === detail.file)) return;
  const heirs = now.processes.filter((p) => p.name === detail.name && !before?.processes.some((old) => old.file === p.file));
  if (heirs.length !== 1) return;
  detail.file = heirs[0].file;
  history.replaceState(history.state, "", addressOf(detail.file));
}
