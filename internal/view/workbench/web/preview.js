import { addressOf } from "./address.js";
import { resultView } from "./result.js";
import { badge, h, verdictOf } from "./dom.js";

/**
 * What a draft means, and how the processes fare under it.
 * @param {Preview} answer
 * @param {string} text of the rule
 * @param {Stage} stage
 */
export function previewOf(answer, text, stage) {
  const { column, mistakes = [], warnings = [], english, result, processes = [] } = answer;
  /** @type {(id: string, title: string, steps: string[] | undefined) => HTMLElement} */
  const sample = (id, title, steps) => h("p", { id }, [h("strong", {}, [title]), steps ? steps.join(" → ") : "there is none"]);
  const examples = english && !answer.noRuns ? [sample("keeps", "A run that keeps it: ", answer.keeps), sample("breaks", "A run that breaks it: ", answer.breaks)] : [];
  const others = processes.length > (result ? 1 : 0);
  return [
    ...mistakes.map((mistake) => h("p", { class: "problem mistake" }, [mistake])),
    column ? h("pre", {}, [text.slice(0, column - 1), h("mark", {}, [text.slice(column - 1, column) || " "]), text.slice(column)]) : null,
    others && reachOf(processes),
    ...warnings.map((warning) => h("p", { class: "quiet" }, [warning])),
    ...examples,
    others && result && h("h4", {}, ["In this process"]),
    result ? resultView(result, stage) : english && h("p", { class: "english" }, [english]),
  ];
}

/**
 * The verdicts of all the processes that the rule will apply to, the gravest first.
 * @param {NonNullable<Preview["processes"]>} processes
 */
function reachOf(processes) {
  const statuses = [...new Set(["violated", "undecided", ...processes.map((p) => p.status)])];
  const groups = statuses.map((status) => processes.filter((p) => p.status === status)).filter((group) => group.length > 0);
  const counts = groups.map((group) => h("span", { class: `badge ${verdictOf(group[0]).tone}` }, [`${group[0].status} in ${group.length}`]));
  const link = (file = "", name = "") => h("a", { href: addressOf(file), title: file, onclick: (event) => {
    event.preventDefault();
    history.pushState(history.state, "", addressOf(file)); // with the builder still open
    dispatchEvent(new HashChangeEvent("hashchange"));
  } }, [name]);
  return h("details", { id: "reach" }, [
    h("summary", {}, [`It applies to ${processes.length} process${processes.length > 1 ? "es" : ""}: `, ...counts]),
    h("ul", {}, groups.flat().map((p) => h("li", {}, [badge(p), " ", link(p.file, p.name)]))),
  ]);
}
