/** @type {[keyword: string, words: string][]} */
export const patternChoices = [
  ["Precedes", "must come before"], ["LeadsTo", "must be followed by"], ["PLeadsTo", "must come before, and be followed by"],
  ["Exists", "must happen"], ["IsAbsent", "must never happen"], ["IsUniversal", "must be the only request"],
  ["at least", "must happen at least"], ["at most", "may happen at most"], ["exactly", "must happen exactly"],
  ["SeparateFrom", "must be done by somebody other than"],
];

/** @type {[form: string, words: string][]} */
export const scopeChoices = [
  ["", "in the whole run"], ["Before close", "before …"], ["After open", "after …"],
  ["Between open And close", "between … and …"], ["After open Until close", "after … until …"],
];

/** @type {[keyword: string, words: string][]} */
export const joinChoices = [["And", "and also"], ["Or", "or else"], ["Xor", "or else, but not both"], ["Imply", "and if all that is so, then"]];

/** @type {[operator: string, words: string][]} */
export const eventOperators = [["|", "or …"], ["&", "that is also …"], ["Except", "except …"], ["Then", "and then …"]];

/** @returns {Part} */
export function newPart() {
  return { join: "And", negated: false, pattern: "Precedes", count: 1, within: "", scope: "", slots: {}, picked: {} };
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
  const binary = /Precedes|LeadsTo|SeparateFrom/.test(part.pattern);
  return ["first", ...(binary ? ["second"] : []), ...(scopeOf(part).match(/open|close/g) ?? [])];
}

/** @param {Part} part */
function scopeOf(part) {
  return part.pattern === "SeparateFrom" ? "" : part.scope;
}

/** Reports whether a slot is empty, or ends in an operator. */
export function lacksName(slot = "") {
  return /(^|\||\s(&|Except|Then))\s*$/.test(slot);
}

const selectorKind = /^(?:[^\s:]+\/)?(?:receive|reply(?:-ok|-fault)?|invoke|response|call|activity|started|done|failed|fault|alarm|link|when|end|catch|kind|lane):\s*/i;
const needsQuotes = /[\s()|:"“”„]|^(?:Precedes|P?LeadsTo|RespondsTo|Exists|IsAbsent|IsUniversal|Globally|Before|After|Between|And|X?Or|Imply|Not|Then|Until)$/i;

/**
 * Spells what was typed in a slot as it has to stand in a sentence. A label of the
 * process is one name whatever it holds, and what has quotes or brackets of its own is left alone.
 * @param {string} typed
 * @param {Detail} detail
 */
function eventOf(typed, detail) {
  const fold = (name = "") => name.replace(/\s+/g, "").toLowerCase();
  /** @type {(text: string) => string} */
  const spell = (text) => {
    const kind = selectorKind.exec(text)?.[0] ?? "";
    const name = text.slice(kind.length);
    const quoted = kind.trim() + (needsQuotes.test(name) ? `"${name.replace(/["\\]/g, "\\$&")}"` : name);
    if (detail.activities.some((a) => fold(a.name) === fold(name))) return quoted;
    const [, first, operator, rest] = /^((?:"(?:\\.|[^"\\])*"|[^"])*?)(\s*\|\s*|\s+(?:&|Except|Then)\s+)(.*)$/.exec(text) ?? [];
    if (operator) return `${spell(first)} ${operator.trim()} ${spell(rest)}`;
    return /^\(|["“”„]/.test(name) || (name.endsWith(")") && !name.includes("(")) ? text : quoted;
  };
  return spell(typed.trim());
}

/**
 * Returns the sentence, or nothing while a name is missing. Each part joins all that stands above it.
 * @param {Part[]} parts
 * @param {Detail} detail
 */
export function sentenceOf(parts, detail) {
  if (parts.some((part) => slotsOf(part).some((slot) => lacksName(part.slots[slot])))) return "";
  return parts.reduce((before, part, i) => {
    const event = (slot = "") => eventOf(part.slots[slot], detail);
    const pattern = isCounted(part) ? `Exists ${part.pattern} ${part.count} times` : part.pattern;
    const second = slotsOf(part).includes("second") && event("second");
    const within = part.pattern === "LeadsTo" && part.within.trim() && `Within ${part.within.replace(/\s/g, "")}`;
    const text = [event("first"), pattern, second, within, scopeOf(part).replace(/open|close/g, event)].filter(Boolean).join(" ");
    const whole = part.negated ? `Not (${text})` : text;
    if (i === 0) return whole;
    const regroup = i > 1 && (part.join !== parts[i - 1].join || part.join === "Imply");
    return `${regroup ? `(${before})` : before} ${part.join} ${whole}`;
  }, "");
}
