import { button, h } from "./dom.js";

/** A variant is spelt out as far as so many activities. */
const variantLength = 30;

/**
 * What a rule finds in a log: when the violating cases started, which variants they are of, and their names.
 * @param {EventLog} log
 * @param {CaseCounts} cases
 * @param {(variant: Variant) => void} pick
 */
export function casesView(log, cases, pick) {
  const facts = [`${log.cases} cases`, log.open > 0 && `${log.open} still open`, `${log.events} events`, `${log.variants} variants`, log.first && `${log.first} to ${log.last}`];
  const unnamed = cases.violating - cases.names.length;
  return [
    h("p", { class: "quiet" }, [facts.filter(Boolean).join(" · ")]),
    log.periods.length > 0 && h("div", { id: "timeline" }, [h("h4", {}, ["Cases by when they started; the violating ones are red"]), timeline(log.periods, cases.byPeriod)]),
    cases.variants.length > 0 && h("div", { id: "variants" }, [h("h4", {}, ["The variants with the most violating cases"]), variantTable(cases.variants, pick)]),
    cases.violating > 0 && h("details", {}, [
      h("summary", {}, [`The violating cases (${cases.violating})`]),
      h("p", {}, [cases.names.join(", "), unnamed > 0 && ` and ${unnamed} more, which the JSON report names`]),
    ]),
  ];
}

/**
 * @param {EventLog["periods"]} periods
 * @param {number[]} violating
 */
function timeline(periods, violating) {
  const most = Math.max(1, ...periods.map((period) => period.cases));
  const bars = periods.map((period, i) => {
    const bad = h("div", { class: violating[i] > 0 && "bad" });
    const label = `${period.name}: ${violating[i]} of ${period.cases} cases`;
    const all = h("div", { title: label, role: "img", "aria-label": label }, [bad]);
    all.style.height = `${(100 * period.cases) / most}%`;
    bad.style.height = `${(100 * violating[i]) / Math.max(1, period.cases)}%`;
    return all;
  });
  const ends = [...new Set([periods[0], periods[periods.length - 1]])].map((period) => h("span", {}, [period.name]));
  return h("div", { class: "timeline" }, [h("span", { class: "quiet" }, [String(most)]), h("div", { class: "bars" }, bars), h("span"), h("div", { class: "axis quiet" }, ends)]);
}

/**
 * @param {Variant[]} variants
 * @param {(variant: Variant) => void} pick
 */
function variantTable(variants, pick) {
  const head = h("tr", {}, ["Violating", "Cases", "Example", "Activities"].map((title) => h("th", {}, [title])));
  const rows = variants.map((variant) => {
    const { frames, decisive } = variant.scene;
    const chips = frames.slice(0, variantLength).map((frame, i) =>
      h("span", { class: i === decisive ? "event decisive" : frame.matches ? "event named" : "event" }, [frame.actor ?? frame.text]));
    return h("tr", {}, [
      h("td", { class: "number" }, [String(variant.violating)]),
      h("td", { class: "number" }, [String(variant.cases)]),
      h("td", {}, [button(variant.example, () => pick(variant), { class: "chip", title: "Step through this case" })]),
      h("td", {}, [...chips, frames.length > variantLength && ` and ${frames.length - variantLength} more`]),
    ]);
  });
  return h("table", {}, [h("thead", {}, [head]), h("tbody", {}, rows)]);
}
