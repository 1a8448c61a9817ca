import { addressOf, currentPlace, moveTo } from "./address.js";
import { button, h, put, select, shortNames, standings, verdictOf } from "./dom.js";
import { groupBy } from "./layers.js";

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
  doubtful: (cell) => cell.standing === "undecided" || cell.standing === "vacuous",
  assuming: (cell) => cell.standing === "assuming" || cell.standing === "bounded",
  accepted: (cell) => Boolean(cell.accepted),
};

/**
 * The table of processes and rules, the gravest first. After a re-check, only the table is drawn again.
 * @param {HTMLElement} page
 * @param {Overview} overview
 * @param {boolean} recheck
 */
export function overviewPage(page, overview, recheck) {
  const holder = (recheck && page.querySelector(".matrix")) || h("div", { class: "matrix" });
  drawOverview = (scale = 1) => put(holder, matrix(overview, scale, () => drawOverview(scale * 5)));
  drawOverview();
  if (holder.isConnected) return;
  const search = h("input", {
    type: "search", id: "filter", value: currentPlace().filter, placeholder: "Filter by process, file or rule", "aria-label": "Filter",
    oninput: () => { moveTo({ filter: search.value }); drawOverview(); },
  });
  const shown = select(
    [["all", "All results"], ["violated", "Violations"], ["errors", "Errors"], ["doubtful", "Undecided or vacuous"], ["assuming", "Assuming or bounded"], ["accepted", "Accepted"]],
    currentPlace().show ?? "all", (value) => { moveTo({ show: value }); drawOverview(); }, { id: "show", "aria-label": "Show" });
  const legend = h("span", { class: "quiet" }, [[...Object.values(standings).map((words) => words.join("\u00a0")), "+2\u00a0findings accepted"].join(" · ")]);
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
  const { filter = "", show = "" } = currentPlace();
  const test = Object.hasOwn(overviewTests, show) ? overviewTests[show] : overviewTests.all;
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = overview.processes
    .map((p) => {
      const matches = (rule = "") => words.every((word) => `${p.name} ${p.file} ${rule}`.toLowerCase().includes(word));
      const cells = p.cells.filter((cell) => test(cell) && matches(cell.rule));
      return { ...p, cells, wanted: cells.length > 0 || (test === overviewTests.all && matches()), gravity: gravity(cells) };
    })
    .filter((row) => row.wanted)
    .sort((a, b) => a.gravity - b.gravity);
  if (rows.length === 0) return [h("p", { class: "quiet" }, ["Nothing matches."])];
  const shown = rows.slice(0, overviewRows * scale);
  const columns = groupBy(shown.flatMap((row) => row.cells), (cell) => cell.rule);
  const names = [...columns.keys()];
  const gravities = new Map([...columns].map(([rule, cells]) => [rule, names.length > overviewColumns ? gravity(cells) : 0]));
  const builtin = (name = "") => Number(name.startsWith("builtin/"));
  const rules = names.sort((a, b) => (gravities.get(a) ?? 0) - (gravities.get(b) ?? 0) || builtin(a) - builtin(b)).slice(0, overviewColumns * scale);
  const short = shortNames(rules, 32);
  const head = h("tr", {}, [h("th", {}, ["Process"]), ...rules.map((rule) => h("th", { title: rule, class: "rule" }, [h("span", {}, [short.get(rule)])]))]);
  const body = shown.map((row) => {
    const cells = new Map(row.cells.map((cell) => [cell.rule, cell]));
    const name = h("th", { scope: "row" }, [h("a", { href: addressOf(row.file), title: row.name }, [row.name]), h("small", { title: row.file }, [row.file])]);
    return h("tr", {}, [name, ...rules.map((rule) => matrixCell(row.file, cells.get(rule)))]);
  });
  const cut = rows.length > shown.length || names.length > rules.length;
  return [
    cut && button(`Show more (the gravest ${shown.length} of ${rows.length} processes, ${rules.length} of ${names.length} rules)`, more),
    h("table", {}, [h("thead", {}, [head]), h("tbody", {}, body)]),
  ];
}

/**
 * @param {string} file
 * @param {Cell | undefined} cell
 */
function matrixCell(file, cell) {
  if (!cell) return h("td");
  const { tone, sign, word } = verdictOf(cell);
  const count = cell.share ? `\u00a0${cell.share}` : (cell.count ?? 0) > (cell.accepted ? 0 : 1) ? String(cell.count) : "";
  const accepted = cell.count && cell.accepted ? h("sup", {}, [`+${cell.accepted}`]) : null;
  return h("td", { class: tone }, [h("a", { href: addressOf(file, cell.rule), title: `${cell.rule}: ${word}` }, [sign + count, accepted])]);
}
