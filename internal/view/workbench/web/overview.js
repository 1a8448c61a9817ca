import { addressOf } from "./data.js";
import { button, h, put, select, verdictOf } from "./dom.js";

/** The filter outlives the page, so that it is still there after a look at a process. */
const overviewFilter = { text: "", show: "all" };

/** @type {(scale?: number) => void} */
let drawOverview;

/** More rows or columns than this are drawn only on request, which keeps a large report quick to open. */
const overviewRows = 200;
const overviewColumns = 60;

/** @type {Record<string, (cell: Cell) => boolean>} */
const overviewTests = {
  all: () => true,
  violated: (cell) => cell.status === "violated",
  errors: (cell) => cell.status === "violated" && cell.severity === "error",
  doubtful: (cell) => cell.status === "undecided" || cell.status === "vacuous",
};

/**
 * The table of processes and rules, the gravest first. If the page shows it already, only the table is drawn again.
 * @param {HTMLElement} page
 * @param {Overview} overview
 */
export function overviewPage(page, overview) {
  const holder = page.querySelector(".matrix") ?? h("div", { class: "matrix" });
  drawOverview = (scale = 1) => put(holder, matrix(overview, scale, () => drawOverview(scale * 5)));
  drawOverview();
  if (holder.isConnected) return;
  const search = h("input", {
    type: "search", id: "filter", value: overviewFilter.text, placeholder: "Filter by process, file or rule", "aria-label": "Filter",
    oninput: () => { overviewFilter.text = search.value; drawOverview(); },
  });
  const shown = select(
    [["all", "All results"], ["violated", "Violations"], ["errors", "Errors"], ["doubtful", "Undecided or vacuous"]],
    overviewFilter.show, (value) => { overviewFilter.show = value; drawOverview(); }, { "aria-label": "Show" });
  const legend = h("span", { class: "quiet" }, ["✓ holds · ✗ violated · ○ never put to the test · ? undecided · – accepted"]);
  put(page, [h("div", { class: "overview" }, [h("div", { class: "bar" }, [search, shown, legend]), holder])]);
}

/** @param {Cell[]} cells */
function gravity(cells) {
  const order = ["error", "undecided", "warning", "vacuous", "note"];
  const ranks = cells.map((cell) => order.indexOf(verdictOf(cell).tone)).filter((rank) => rank >= 0);
  return ranks.reduce((a, b) => Math.min(a, b), order.length);
}

/**
 * @param {Overview} overview
 * @param {number} scale
 * @param {() => void} more
 */
function matrix(overview, scale, more) {
  const words = overviewFilter.text.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = overview.processes
    .map((p) => {
      const matches = (rule = "") => words.every((word) => `${p.name} ${p.file} ${rule}`.toLowerCase().includes(word));
      const cells = p.cells.filter((cell) => overviewTests[overviewFilter.show](cell) && matches(cell.rule));
      return { ...p, cells, wanted: cells.length > 0 || (overviewFilter.show === "all" && matches()), gravity: gravity(cells) };
    })
    .filter((row) => row.wanted)
    .sort((a, b) => a.gravity - b.gravity);
  if (rows.length === 0) return [h("p", { class: "quiet" }, ["Nothing matches."])];
  const shown = rows.slice(0, overviewRows * scale);
  const names = [...new Set(shown.flatMap((row) => row.cells.map((cell) => cell.rule)))];
  const builtin = (name = "") => Number(name.startsWith("builtin/"));
  const rules = names.sort((a, b) => builtin(a) - builtin(b)).slice(0, overviewColumns * scale);
  const head = h("tr", {}, [h("th", {}, ["Process"]), ...rules.map((rule) => h("th", { title: rule, class: "rule" }, [h("span", {}, [rule])]))]);
  const body = shown.map((row) => {
    const cells = new Map(row.cells.map((cell) => [cell.rule, cell]));
    const name = h("th", { scope: "row" }, [h("a", { href: addressOf(row.file) }, [row.name]), h("small", { title: row.file }, [row.file])]);
    return h("tr", {}, [name, ...rules.map((rule) => matrixCell(row.file, cells.get(rule)))]);
  });
  const cut = rows.length > shown.length || names.length > rules.length;
  return [
    h("table", {}, [h("thead", {}, [head]), h("tbody", {}, body)]),
    cut && button(`Show more (${shown.length} of ${rows.length} processes, ${rules.length} of ${names.length} rules)`, more),
  ];
}

/**
 * @param {string} file
 * @param {Cell | undefined} cell
 */
function matrixCell(file, cell) {
  if (!cell) return h("td");
  const { tone, sign, word } = verdictOf(cell);
  const count = cell.share ? `\u00a0${cell.share}` : (cell.count ?? 0) > 1 ? String(cell.count) : "";
  return h("td", { class: tone }, [h("a", { href: addressOf(file, cell.rule), title: `${cell.rule}: ${word}` }, [sign + count])]);
}
