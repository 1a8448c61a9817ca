import { loadDetail, loadOverview, messageOf } from "./data.js";
import { h, put } from "./dom.js";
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

  async function show() {
    if (!overview) return;
    const mine = ++turn;
    const address = new URLSearchParams(location.hash.slice(1));
    const index = overview.processes.findIndex((p) => p.file === address.get("file"));
    const detail = index < 0 ? undefined : await loadDetail(overview, index);
    if (mine !== turn) return;
    summary.textContent = overview.summary;
    rules.textContent = rules.title = overview.rules;
    summary.className = overview.status === 0 ? "passed" : "failed";
    put(problems, (overview.problems ?? []).map((text) => h("pre", {}, [text])));
    put(title, detail ? [h("a", { href: "#" }, ["All processes"]), " › ", h("strong", {}, [detail.name]), ` ${detail.file}`] : []);
    if (detail) processPage(page, detail, address.get("rule"), overview.live ?? false);
    else put(page, [overviewPage(overview)]);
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
        overview = fresh;
        await show();
      }
    } catch (error) {
      complain(error);
    }
    if (!overview || overview.live) setTimeout(refresh, pollInterval);
  }

  addEventListener("hashchange", () => show().catch(complain));
  await refresh();
}
