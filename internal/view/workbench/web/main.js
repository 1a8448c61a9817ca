import { addressWith, currentPlace } from "./address.js";
import { loadDetail, loadOverview, messageOf } from "./data.js";
import { h, put } from "./dom.js";
import { followRename } from "./kept.js";
import { overviewPage } from "./overview.js";
import { processPage } from "./process.js";

const pollInterval = 1000;

/** Shows the page that the address names and, when served, keeps it current. */
export async function main() {
  const notice = h("div", { id: "notice", role: "alert" });
  const mistakes = h("details", { hidden: true });
  const problems = h("div", { class: "problems" }, [notice, mistakes]);
  const summary = h("span", { id: "summary" });
  const rules = h("span", { id: "rules", class: "quiet" });
  const title = h("span", { class: "title" });
  const page = h("main");
  const home = h("a", { class: "home" }, ["bpelcheck"]);
  const attest = h("a", { id: "attest" });
  const editor = h("span");
  document.getElementById("app")?.append(h("header", {}, [home, title, rules, summary, attest, editor]), problems, page);

  /** @type {Overview | undefined} */
  let overview;
  let turn = 0;
  /** @type {Detail | undefined} */
  let detail;
  /** @type {((fresh: Detail) => void) | undefined} */
  let update;

  /** After a re-check the page stays, even if its process is gone, since somebody may be typing in it. */
  async function show(recheck = false) {
    if (!overview) return;
    const mine = ++turn;
    const { file, view } = currentPlace();
    const stays = recheck && detail && detail.file === file;
    const index = overview.processes.findIndex((p) => p.file === file);
    const fresh = index < 0 ? undefined : await loadDetail(overview, index);
    if (mine !== turn) return;
    detail = fresh ?? (stays ? detail : undefined);
    const gone = stays ? `${file} is gone, or cannot be read. This is how it last looked; your draft and your walk are kept.` : `The link is to ${file}, which has no results here.`;
    const attesting = view === "attestation" && Boolean(overview.date);
    document.body.classList.toggle("attesting", attesting);
    summary.textContent = overview.summary;
    rules.textContent = rules.title = overview.rules;
    summary.className = overview.status === 0 ? "passed" : "failed";
    put(notice, [file && !fresh && h("pre", {}, [gone])]);
    listProblems(mistakes, overview);
    put(editor, [overview.live && h("a", { id: "editor", href: `/nets${location.search}` }, ["Net editor"])]);
    put(attest, [overview.date && `Attestation of ${overview.date.slice(0, 10)}`]);
    const all = h("a", { id: "all" }, ["All processes"]);
    [home.href, all.href, attest.href] = [addressWith({}), addressWith({}), addressWith({ view: "attestation" })];
    put(title, detail ? [all, " › ", h("strong", {}, [detail.name]), ` ${detail.file}`] : [attesting && all]);
    if (attesting) put(page, []);
    else if (!detail) overviewPage(page, overview, recheck);
    else if (stays) update?.(detail);
    else update = processPage(page, detail, overview.live ?? false);
  }

  /** @param {unknown} error */
  function complain(error) {
    put(notice, [h("pre", {}, [messageOf(error)])]);
    if (overview) overview.version = undefined;
  }

  async function refresh() {
    try {
      const fresh = document.hidden && overview ? null : await loadOverview(overview?.version);
      if (fresh) {
        followRename(detail, overview, fresh);
        overview = fresh;
        await show(true);
      }
    } catch (error) {
      complain(error);
    }
    if (!overview || overview.live) setTimeout(refresh, pollInterval);
  }

  addEventListener("hashchange", () => show().catch(complain));
  await refresh();
}

/**
 * The box opens by itself only when errors first appear, so it stays closed once the reader has closed it.
 * @param {HTMLDetailsElement} box
 * @param {Overview} overview
 */
function listProblems(box, { problems = [], errors }) {
  const warnings = problems.length - errors;
  const counts = [errors > 0 && `${errors} error${errors > 1 ? "s" : ""}`, warnings > 0 && `${warnings} warning${warnings > 1 ? "s" : ""}`];
  if (errors > 0 && !box.classList.contains("errors")) box.open = true;
  box.classList.toggle("errors", errors > 0);
  box.hidden = problems.length === 0;
  put(box, [h("summary", {}, [`${counts.filter(Boolean).join(" and ")} in the input`]), h("div", { tabindex: 0 }, problems.map((text) => h("pre", {}, [text])))]);
}
