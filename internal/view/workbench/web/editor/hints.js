import { netOf } from "./drafts.js";
import { isInterface } from "./pnml.js";

/** @param {NetNode} place */
function channelOf(place) {
  return place.id.replace(place.kind === "input" ? /^in\./ : /^out\./, "");
}

/**
 * Lists the other files that an interface place is joined to.
 * @param {NetDraft[]} drafts
 * @param {NetDraft} own
 * @param {NetNode} place
 */
export function partnersOf(drafts, own, place) {
  const fits = (/** @type {NetNode} */ other) => isInterface(other) && other.kind !== place.kind && channelOf(other) === channelOf(place);
  return drafts.filter((draft) => draft !== own && [...netOf(draft).nodes.values()].some(fits)).map((draft) => draft.file);
}

/**
 * Finds what is allowed in a net, but seldom meant.
 * @param {NetDraft[]} drafts
 * @returns {NetFinding[]}
 */
export function structureHints(drafts) {
  return drafts.flatMap((draft) => {
    const { nodes, arcs } = netOf(draft);
    const [fed, drained] = [new Set(arcs.map((arc) => arc.to)), new Set(arcs.map((arc) => arc.from))];
    return [...nodes.values()].flatMap((node) => {
      const hint = [
        !fed.has(node) && !drained.has(node) && "has no arc.",
        node.kind === "transition" && !fed.has(node) && "takes no token, so it can always fire.",
        node.kind === "transition" && !drained.has(node) && "gives no token.",
        node.kind === "input" && fed.has(node) && "is an input, but its own net gives to it.",
        node.kind === "output" && drained.has(node) && "is an output, but its own net takes from it.",
        isInterface(node) && !partnersOf(drafts, draft, node).length && `is joined to no other net, so ${node.kind === "input" ? "its message is taken to be always there" : "its messages just leave"}.`,
      ].find(Boolean);
      return hint ? [{ check: "structure", message: `"${node.name}" ${hint}`, at: [{ file: draft.file, id: node.id }] }] : [];
    });
  });
}
