/**
 * One pattern of a rule that is being built. Its slots hold names of events.
 * @typedef {{join: string, negated: boolean, pattern: string, count: number, scope: string, slots: Record<string, string>}} Part
 */

/** @type {[keyword: string, words: string][]} */
export const patternChoices = [
  ["Precedes", "must come before"], ["LeadsTo", "must be followed by"], ["PLeadsTo", "must come before, and be followed by"],
  ["Exists", "must happen"], ["IsAbsent", "must never happen"], ["IsUniversal", "must be the only request"],
  ["at least", "must happen at least"], ["at most", "may happen at most"], ["exactly", "must happen exactly"],
];

/** @type {[form: string, words: string][]} */
export const scopeChoices = [
  ["", "in the whole run"], ["Before close", "before …"], ["After open", "after …"],
  ["Between open And close", "between … and …"], ["After open Until close", "after … until …"],
];

/** @type {[keyword: string, words: string][]} */
export const joinChoices = [["And", "and also"], ["Or", "or else"], ["Xor", "or else, but not both"], ["Imply", "and if all that is so, then"]];

/** @returns {Part} */
export function newPart() {
  return { join: "And", negated: false, pattern: "Precedes", count: 1, scope: "", slots: {} };
}

/** @param {Part} part */
export function isCounted(part) {
  return /^[a-z]/.test(part.pattern);
}

/**
 * Lists the slots that a part needs filled, in the order in which they are read.
 * @param {Part} part
 */
export function slotsOf(part) {
  const binary = /Precedes|LeadsTo/.test(part.pattern);
  return ["first", ...(binary ? ["second"] : []), ...(part.scope.match(/open|close/g) ?? [])];
}

/**
 * Returns the sentence, or nothing while a slot is empty. Each part joins all that stands above it.
 * @param {Part[]} parts
 */
export function sentenceOf(parts) {
  if (parts.some((part) => slotsOf(part).some((slot) => !part.slots[slot]?.trim()))) return "";
  return parts.reduce((before, part, i) => {
    const pattern = isCounted(part) ? `Exists ${part.pattern} ${part.count} times` : part.pattern;
    const second = slotsOf(part).includes("second") && part.slots.second;
    const text = [part.slots.first, pattern, second, part.scope.replace(/open|close/g, (slot) => part.slots[slot])].filter(Boolean).join(" ");
    const whole = part.negated ? `Not (${text})` : text;
    if (i === 0) return whole;
    const regroup = i > 1 && (part.join !== parts[i - 1].join || part.join === "Imply");
    return `${regroup ? `(${before})` : before} ${part.join} ${whole}`;
  }, "");
}
