import { ask, messageOf } from "../data.js";
import { button, h, put } from "../dom.js";
import { netOf } from "./drafts.js";
import { structureHints } from "./hints.js";

/** @type {Record<string, string>} */
const verdictWords = {
  sound: "✓ Sound", assuming: "✓* Sound, on the assumptions below", unsound: "✗ Not sound", undecided: "? Soundness is undecided",
  invalid: "✗ This cannot be checked", checking: "Checking…", empty: "",
  endless: "? There is no end to reach. Set the tokens at the end on a place of each net.",
};
const listedFindings = 50;

/** @param {() => void} redraw is called when another finding is to be shown on the nets */
export function verdictPane(redraw) {
  const pane = { element: h("div", { "aria-live": "polite" }), shown: /** @type {NetFinding | undefined} */ (undefined), check };
  let pending = new AbortController();
  let asked = "";

  /**
   * @param {Soundness} answer
   * @param {NetFinding[]} hints
   * @param {NetFinding} [shown]
   */
  function show(answer, hints, shown = answer.findings?.[0]) {
    const all = [...answer.findings?.slice(0, listedFindings) ?? [], ...hints.slice(0, listedFindings)];
    const more = (answer.findings?.length ?? 0) + hints.length - all.length;
    pane.shown = shown;
    put(pane.element, [
      h("p", { id: "verdict", class: `net-${answer.verdict}` }, [verdictWords[answer.verdict]]),
      ...all.map((finding) => h("div", { class: "net-finding" }, [
        button(`${finding.check}: ${finding.message}`, () => show(answer, hints, finding), { "aria-pressed": String(finding === shown) }),
        finding === shown && finding.run && h("p", {}, [`After ${finding.run.map((step) => step.name).join(" → ")}`]),
        finding === shown && finding.marking && h("p", { class: "quiet" }, ["The red numbers are the tokens at that moment."]),
      ])),
      more > 0 && h("p", { class: "quiet" }, [`and ${more} more`]),
    ]);
    redraw();
  }

  /** @param {NetDraft[]} drafts */
  async function check(drafts) {
    const nets = drafts.filter((draft) => netOf(draft).nodes.size).map(({ file, text }) => ({ file, text }));
    if (asked === JSON.stringify(nets)) return;
    asked = JSON.stringify(nets);
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    const hints = structureHints(drafts);
    show({ verdict: nets.length ? "checking" : "empty" }, hints);
    if (!nets.length) return;
    const answer = await ask("nets/check", { nets }, signal).catch((error) => ({ verdict: "invalid", findings: [{ check: "error", message: messageOf(error) }] }));
    if (!signal.aborted) show(answer, hints);
  }

  return pane;
}
