import { h } from "./dom.js";

/** A longer run is listed only this far around the current step. */
const stepsAround = 150;

/**
 * Returns the name of the process that an activity belongs to.
 * @param {Detail} detail
 * @param {number} id
 */
export function processOf(detail, id) {
  while (id >= 0 && !detail.activities[id].process) id = detail.activities[id].parent;
  return detail.activities[id]?.process ?? "";
}

/**
 * The steps of a run as a table. Where it visits several processes, each has a lane.
 * @param {Scene} run
 * @param {number} index of the current step
 * @param {Detail} detail
 * @param {(index: number) => void} go
 */
export function stepList(run, index, detail, go) {
  const from = Math.max(0, index - stepsAround);
  const steps = run.frames.slice(from, index + stepsAround);
  const owners = steps.map((step) => processOf(detail, step.at));
  const lanes = [...new Set(owners.filter(Boolean))];
  const rows = steps.flatMap((step, offset) => {
    const i = from + offset;
    const tones = [step.kind, i === index && "now", i > index && "later", i === run.decisive && "decisive", step.matches && "named"];
    const marks = lanes.length < 2 ? [] : lanes.map((lane) => h("td", { class: "lane", title: lane }, [lane === owners[offset] && "●"]));
    const remark = step.remark ?? (step.matches && `this is ${step.matches.join(", ")}`);
    const what = h("td", {}, [step.actor && h("strong", {}, [`${step.actor} `]), step.text, remark && h("div", { class: "remark" }, [remark])]);
    const row = h("tr", { class: tones.filter(Boolean).join(" "), onclick: () => go(i) }, [h("td", { class: "number" }, [String(i + 1)]), ...marks, what]);
    return i === run.loop ? [h("tr", {}, [h("td", { colspan: marks.length + 2, class: "loop" }, ["From here the steps repeat for ever."])]), row] : [row];
  });
  const head = lanes.length > 1 && h("thead", {}, [h("tr", {}, [h("th"), ...lanes.map((lane) => h("th", { title: lane }, [h("span", {}, [lane])])), h("th")])]);
  return h("table", {}, [head, h("tbody", {}, rows)]);
}
