import { currentPlace, moveTo } from "./address.js";
import { casesView } from "./cases.js";
import { runDebugger } from "./debugger.js";
import { badge, h, put, select } from "./dom.js";

/**
 * A verdict with its findings, each of which can be stepped through.
 * @param {Result} result
 * @param {Stage} stage
 * @param {boolean} addressed says that the address holds the finding and the step
 */
export function resultView(result, stage, addressed = false) {
  const { log, file } = stage.detail;
  const findings = result.findings ?? [];
  const holder = h("div", { class: "grow" });
  /** A finding goes by its fingerprint where that is its own, and always by its number. */
  const keys = findings.map((f, i) => (f.fingerprint && findings.findIndex((g) => g.fingerprint === f.fingerprint) === i ? f.fingerprint : String(i + 1)));

  /** @param {Place} place */
  function show(place) {
    const index = keys.includes(place.finding ?? "") ? keys.indexOf(place.finding ?? "") : Number(place.finding || 1) - 1;
    const variant = result.cases?.variants.find((v) => v.example === place.case);
    /** @type {Finding | undefined} */
    const finding = place.case ? variant && { message: `Case ${variant.example}`, file, line: 0, scene: variant.scene } : findings[index];
    const missing = !finding && (place.finding || place.case);
    const scene = missing ? undefined : (finding?.scene ?? result.witness);
    const run = scene && scene.frames.length > 0 && scene;
    const stepped = (step = 0) => addressed && moveTo({ rule: result.rule, finding: place.case ? "" : keys[index], step: String(step + 1) });
    stage.play(scene);
    choice.selectedIndex = finding && !place.case ? index : -1;
    put(holder, [
      h("p", { id: "message", class: finding || missing ? "problem" : "" }, [missing ? "The link is to a finding that this result does not have." : (finding?.message ?? result.message)]),
      finding?.accepted && h("p", { id: "accepted" }, [`Accepted: ${finding.accepted}`]),
      finding && !run && h("p", { class: "quiet" }, [`${finding.file}, line ${finding.line}`]),
      run && !finding && h("p", { class: "quiet" }, ["A run that keeps the rule:"]),
      run && runDebugger(run, stage, Number(place.step) - 1, stepped),
    ]);
  }

  /** @param {Place} place */
  function visit(place) {
    if (addressed) moveTo({ rule: result.rule, finding: "", case: "", step: "", ...place }, true);
    show(place);
  }

  /** @type {[string, string][]} */
  const options = findings.map((f, i) => [keys[i], `${i + 1} of ${findings.length}${log ? "" : `, line ${f.line}`}${f.accepted ? ", accepted" : ""}: ${f.message.slice(0, 120)}`]);
  const choice = select(options, "", (finding) => visit({ finding }), { id: "finding", "aria-label": "Finding" });
  show(addressed ? currentPlace() : {});
  if (log && result.cases) put(stage.cases, casesView(log, result.cases, ({ example }) => visit({ case: example })));
  return h("div", { class: "grow" }, [
    h("p", {}, [badge(result), " ", result.rule.length > 30 && result.sentence && h("strong", {}, [`${result.rule} `]), result.description]),
    result.sentence && h("p", { id: "sentence-of-rule" }, [h("code", {}, [result.sentence])]),
    h("p", { class: "english" }, [result.english]),
    result.limit && h("p", { class: "quiet" }, [`There may be more findings: ${result.limit}.`]),
    result.cases && findings.length > 1 && h("p", { id: "share" }, [`Cases at fault: ${result.cases.violating} (${result.share}), in ${findings.length} ways.`]),
    result.assumes && h("div", { id: "assumes", class: "quiet" }, ["This assumes:", h("ul", {}, result.assumes.map((item) => h("li", {}, [item])))]),
    (findings.length > 1 || (findings.length > 0 && choice.selectedIndex < 0)) && choice,
    holder,
  ]);
}
