import { loadDetail, loadOverview, messageOf } from "./data.js";
import { h, put } from "./dom.js";
import { followRename } from "./kept.js";
import { overviewPage } from "./overview.js";
import { processPage } from "./process.js";

const pollInterval = 1000;

/** Shows the page that the address names and, when served, keeps it current. */
export async function main() {
  const problems = h("div", { class: "problems", role: "alert" });
  const summary = h("span", { id: "summary" });
  const rules = h("span", { id: "rules", class: "quiet" });
  const title = h("span", { class: "title" });
  const page = h("main");
  document.getElementById("app")?.append(h("header", {}, [h("a", { href: "#", class: "home" }, ["bpelcheck"]), title, rules, summary]), problems, page);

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
    const file = new URLSearchParams(location.hash.slice(1)).get("file");
    const stays = recheck && detail?.file === file;
    const index = overview.processes.findIndex((p) => p.file === file);
    const fresh = index < 0 ? undefined : await loadDetail(overview, index);
    if (mine !== turn) return;
    detail = fresh ?? (stays ? detail : undefined);
    const gone = stays && !fresh ? [`${file} is gone, or cannot be read. This is how it last looked; your draft and your walk are kept.`] : [];
    summary.textContent = overview.summary;
    rules.textContent = rules.title = overview.rules;
    summary.className = overview.status === 0 ? "passed" : "failed";
    put(problems, [...gone, ...(overview.problems ?? [])].map((text) => h("pre", {}, [text])));
    put(title, detail ? [h("a", { href: "#" }, ["All processes"]), " › ", h("strong", {}, [detail.name]), ` ${detail.file}`] : []);
    if (!detail) overviewPage(page, overview);
    else if (stays) update?.(detail);
    else update = processPage(page, detail, overview.live ?? false);
  }

  /** @param {unknown} error */
  function complain(error) {
    put(problems, [h("pre", {}, [messageOf(error)])]);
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
