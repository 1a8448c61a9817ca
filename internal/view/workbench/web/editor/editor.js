import { ask, messageOf } from "../data.js";
import { button, h, put, select, svg } from "../dom.js";
import { Drafts, fetchDraft, isUnsaved, netOf } from "./drafts.js";
import { addArc, addNode, emptyNet, moveNode, removeItem } from "./edits.js";
import { partnersOf } from "./hints.js";
import { fieldsOf } from "./inspector.js";
import { drawNet } from "./picture.js";
import { verdictPane } from "./verdict.js";

/** @type {Record<string, string>} */
const toolHelp = {
  Select: "Click a node or an arc to change it. Drag a node to move it.", Place: "Click where the place goes.",
  Transition: "Click where the transition goes.", Arc: "Click where the arc starts, and then where it ends.",
};

/** Shows the net editor. */
export async function editNets() {
  /** @type {{ folder: string, files: string[] }} */
  const { folder, files } = await ask("nets/list", {});
  const drafts = new Drafts(`nets ${folder}`, changed);
  const verdict = verdictPane(draw);
  /** @type {NetSpot | undefined} */
  let selected;
  let [tool, zoom] = ["Select", 1];
  /** @type {Map<string, { sheet: SVGSVGElement, state: HTMLElement, section: HTMLElement }>} */
  let panels = new Map();

  const notice = h("p", { id: "net-notice", class: "problem", role: "alert" });
  const [help, opener, fields, sheets] = [h("p", { class: "quiet" }), h("span"), h("div", { class: "net-fields" }), h("div", { class: "net-sheets" })];
  const tools = Object.keys(toolHelp).map((name) => button(name, () => choose(name)));
  const [undo, redo] = [button("Undo", () => travel(-1)), button("Redo", () => travel(1))];
  const zooms = select([["0.25", "25%"], ["0.5", "50%"], ["0.75", "75%"], ["1", "100%"]], "1", (value) => { zoom = Number(value); draw(); }, { "aria-label": "Zoom" });
  document.title = "Net editor · bpelcheck";
  document.getElementById("app")?.append(
    h("header", {}, [h("a", { class: "home", href: `/${location.search}` }, ["bpelcheck"]), h("span", { class: "title" }, [h("strong", {}, ["Net editor"]), ` ${folder}`])]),
    h("div", { class: "net-tools" }, [button("New net", create), opener, h("span", {}, tools), button("Delete", remove), undo, redo, zooms, button("Save", save, { class: "primary" })]),
    h("main", { class: "net-editor" }, [sheets, h("aside", {}, [help, notice, fields, verdict.element])]));

  /** @param {() => unknown} action may fail with words for the user */
  async function attempt(action) {
    notice.textContent = "";
    try {
      await action();
    } catch (error) {
      notice.textContent = messageOf(error);
      inspect(selected);
    }
  }

  /** Takes in what is typed in a field. */
  function leaveField() {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  /** @param {string} file */
  function draftOf(file) {
    return /** @type {NetDraft} */ (drafts.all.find((draft) => draft.file === file));
  }

  /** @param {string} name */
  function choose(name) {
    tool = name;
    help.textContent = toolHelp[name];
    for (const each of tools) each.setAttribute("aria-pressed", String(each.textContent === name));
    inspect(undefined);
  }

  /** @param {NetSpot | undefined} spot */
  function inspect(spot) {
    selected = spot && draftOf(spot.file) && spot;
    put(fields, !spot || !selected ? [] : fieldsOf(netOf(draftOf(spot.file)), spot.id, (change) => attempt(() => {
      const id = drafts.edit(spot.file, change);
      // Other edits leave the fields alone, so that Tab finds the next one.
      if (id && (id !== spot.id || document.activeElement?.id === "kind")) queueMicrotask(() => selected === spot && inspect({ file: spot.file, id }));
    })));
    draw();
  }

  function create() {
    let n = 1;
    while (files.includes(`net${n}.pnml`) || draftOf(`net${n}.pnml`)) n++;
    drafts.set(`net${n}.pnml`, { file: `net${n}.pnml`, text: emptyNet, saved: "", version: "" });
    choose("Place");
  }

  function remove() {
    const spot = selected;
    inspect(undefined);
    if (spot) attempt(() => drafts.edit(spot.file, (net) => removeItem(net, spot.id)));
  }

  /** @param {number} steps */
  function travel(steps) {
    inspect(undefined);
    attempt(() => drafts.go(steps));
  }

  let saving = Promise.resolve();
  function save() {
    leaveField();
    saving = saving.then(() => attempt(async () => {
      const refusals = [];
      for (const draft of drafts.all.filter(isUnsaved)) {
        try {
          await drafts.save(draft);
          if (!files.includes(draft.file)) files.push(draft.file);
        } catch (error) {
          refusals.push(`Not saved: ${messageOf(error)}`);
        }
      }
      if (refusals.length) throw new Error(refusals.join("\n"));
    }));
  }

  /**
   * @param {string} file
   * @param {SVGSVGElement} sheet
   * @param {PointerEvent} down
   */
  function press(file, sheet, down) {
    if (down.button) return;
    const idAt = (/** @type {Event} */ { target }) => target instanceof Element && sheet.contains(target) ? target.closest("[data-id]")?.getAttribute("data-id") : undefined;
    const pixelAt = (/** @type {PointerEvent} */ event) => {
      const { left, top } = sheet.getBoundingClientRect();
      const snap = (/** @type {number} */ n) => Math.max(30, Math.round(n / zoom / 10) * 10);
      return { x: snap(event.clientX - left), y: snap(event.clientY - top) };
    };
    const id = idAt(down);
    leaveField();
    const node = netOf(draftOf(file)).nodes.get(id ?? "");
    const join = (/** @type {NetSpot} */ from, /** @type {string} */ to) => attempt(() => {
      inspect(undefined);
      if (from.file !== file) throw new Error("An arc stays within one net. To join two, give one an output place and the other an input place of the same name.");
      drafts.edit(file, (net) => {
        const [start, end] = [net.nodes.get(from.id), net.nodes.get(to)];
        if (start && end) addArc(net, start, end);
      });
    });
    if (tool === "Arc" && node && selected && netOf(draftOf(selected.file)).nodes.has(selected.id) && (selected.id !== id || selected.file !== file)) return join(selected, node.id);
    if (!id && (tool === "Place" || tool === "Transition")) {
      return attempt(() => inspect({ file, id: drafts.edit(file, (net) => addNode(net, tool.toLowerCase(), pixelAt(down))) ?? "" }));
    }
    inspect(id ? { file, id } : undefined);
    if (!node) return;
    const home = { x: node.x, y: node.y };
    const held = new AbortController();
    addEventListener("pointermove", (event) => {
      if (tool === "Arc" || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 5) return;
      Object.assign(node, pixelAt(event));
      draw();
    }, { signal: held.signal });
    addEventListener("pointercancel", () => { held.abort(); Object.assign(node, home); draw(); }, { signal: held.signal });
    addEventListener("pointerup", (event) => {
      held.abort();
      const [to, end] = [{ x: node.x, y: node.y }, idAt(event)];
      Object.assign(node, home);
      if (tool === "Arc" && end && end !== id) join({ file, id: node.id }, end);
      if (to.x !== home.x || to.y !== home.y) attempt(() => drafts.edit(file, (net) => moveNode(net, net.nodes.get(node.id) ?? node, to)));
    }, { signal: held.signal });
  }

  /** @param {string} file */
  function newPanel(file) {
    /** @type {SVGSVGElement} */
    const sheet = svg("svg", { onpointerdown: (event) => press(file, sheet, event) });
    const state = h("span", { class: "net-state quiet" });
    const mayDrop = () => !isUnsaved(draftOf(file)) || confirm(`Drop your changes to ${file}?`);
    const name = h("input", { value: file, "aria-label": "File name", onchange: () => attempt(() => {
      const wanted = name.value.trim().replace(/(\.pnml)?$/i, (ending) => ending || ".pnml");
      name.value = file;
      leaveField();
      if (wanted !== file && draftOf(file)) drafts.set(file, { file: wanted, text: draftOf(file).text, saved: "", version: "" });
    }) });
    const revert = button("Revert", () => mayDrop() && attempt(async () => { drafts.set(file, await fetchDraft(file)); inspect(undefined); }));
    const close = button("Close", () => { if (mayDrop()) { inspect(undefined); drafts.set(file); } });
    return { sheet, state, section: h("section", { "data-file": file }, [h("div", { class: "net-tools" }, [name, state, revert, close]), h("div", { class: "net-sheet" }, [sheet])]) };
  }

  function changed() {
    const before = [...panels.keys()].join("\n");
    panels = new Map(drafts.all.map(({ file }) => [file, panels.get(file) ?? newPanel(file)]));
    if (selected && !panels.has(selected.file)) inspect(undefined);
    if (before !== [...panels.keys()].join("\n")) put(sheets, [...panels.values()].map((panel) => panel.section));
    const closed = files.filter((file) => !panels.has(file)).map((file) => /** @type {[string, string]} */ ([file, file]));
    put(opener, [select([["", "Open a net…"], ...closed], "", (file) => attempt(async () => drafts.set(file, await fetchDraft(file))), { id: "open", "aria-label": "Open a net" })]);
    [undo.disabled, redo.disabled] = [drafts.at === 0, drafts.at === drafts.history.length - 1];
    verdict.check(drafts.all);
    draw();
  }

  function draw() {
    for (const draft of drafts.all) {
      const panel = panels.get(draft.file);
      if (!panel) continue;
      const own = (/** @type {NetSpot[]} */ spots = []) => spots.filter((spot) => spot.file === draft.file);
      const { at, run, marking } = verdict.shown ?? {};
      panel.state.textContent = isUnsaved(draft) ? "Not saved" : "Saved";
      drawNet(panel.sheet, netOf(draft), {
        selected: selected?.file === draft.file ? selected.id : undefined, partners: (place) => partnersOf(drafts.all, draft, place),
        blamed: new Set(own(at).map((spot) => spot.id)), fired: new Set(own(run).map((spot) => spot.id)), marking: new Map(own(marking).map((spot) => [spot.id, spot.tokens ?? 0])),
      }, zoom);
    }
  }

  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key.toLowerCase();
    if (event.target instanceof HTMLInputElement && key !== "Ctrl+s") return;
    const action = { "Ctrl+s": save, "Ctrl+z": () => travel(event.shiftKey ? 1 : -1), "Ctrl+y": () => travel(1), delete: remove, backspace: remove, escape: () => choose("Select") }[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("beforeunload", (event) => drafts.atRisk && event.preventDefault());
  choose("Select");
  await drafts.refresh();
}
