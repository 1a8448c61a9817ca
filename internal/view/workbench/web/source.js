import { bringIntoView, h, put } from "./dom.js";

/** Only so many lines around the current one are drawn, and so much of each. */
const sourceAround = 300;
const sourceWidth = 400;

/**
 * The lines that the page holds of a file, in order, with their numbers. A long one is broken before each tag.
 * @param {Detail["sources"][number]} source
 */
function numberedLines({ text, tags }) {
  const pieces = (line = "") => (text && line.length <= sourceWidth ? [line] : line.split(/(?<=>\s*)(?=<[^/])/));
  return Object.entries(text ? { 1: text } : (tags ?? {}))
    .flatMap(([first, part]) => part.split("\n").flatMap((line, offset) => pieces(line).map((piece) => ({ number: Number(first) + offset, text: piece }))));
}

/**
 * The text of a process, with the lines of one activity lit.
 * @param {Detail} detail
 */
export function sourceView(detail) {
  const files = detail.sources.map(numberedLines);
  const name = h("div", { class: "bar quiet" });
  const pane = h("div", { class: "code", tabindex: 0 });

  /** @param {Activity | undefined} activity */
  function show(activity) {
    const file = (activity ?? detail.activities[1])?.source ?? 0;
    const line = activity?.line ?? 0;
    const end = activity?.shape === "basic" ? Math.max(line, activity.end ?? 0) : line;
    const isLit = ({ number = 0, text = "" }) => (activity?.opening ? number === line && text.includes(activity.opening) : number >= line && number <= end);
    const here = Math.max(0, files[file].findIndex(isLit), files[file].findIndex(({ number }) => number >= line));
    const extent = detail.sources[file].text ? "" : " (--source all includes the whole file)";
    name.textContent = detail.sources[file].file + (line ? `, line ${line}` : "") + extent;
    put(pane, files[file].slice(Math.max(0, here - sourceAround), here + sourceAround).map(({ number, text }) => {
      const shown = text.length > sourceWidth ? `${text.slice(0, sourceWidth)}…` : text;
      return h("div", { class: isLit({ number, text }) && "lit" }, [h("span", { class: "number" }, [String(number)]), shown]);
    }));
    const lit = pane.querySelector(".lit");
    if (lit) bringIntoView(pane, lit);
  }

  return { element: h("section", { class: "source" }, [name, pane]), show };
}
