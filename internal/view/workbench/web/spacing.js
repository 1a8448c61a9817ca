/** Editors of nets save their nodes as close as they like, whatever the names need. These are the factors tried on the distances. */
const spacings = [1, 1.5, 2, 2.5];

/**
 * The share of the boxes that overlap one at another spot.
 * @param {Box[]} boxes
 */
function crowding(boxes) {
  const sorted = [...new Map(boxes.map((box) => [String(box), box])).values()].sort((a, b) => a[0] - b[0]);
  const crowded = sorted.filter(([x, y, width, height], i) => {
    for (let k = i + 1; k < sorted.length && sorted[k][0] < x + width; k++) if (sorted[k][1] < y + height && y < sorted[k][1] + sorted[k][3]) return true;
    return false;
  });
  return crowded.length / sorted.length;
}

/**
 * Moves the nodes of a net apart until their names have room. It returns nothing if
 * they lie on each other, as those of sub-nets do, which each have a page of their own.
 * @param {Detail} detail
 * @returns {Detail | undefined}
 */
export function spacedNet(detail) {
  /** @type {(box: Box, factor: number) => Box} */
  const moved = ([x, y, width, height], factor) => [(x + width / 2) * factor - width / 2, (y + height / 2) * factor - height / 2, width, height];
  /** @type {(box: Box, letters: number) => Box} */
  const named = ([x, y, width, height], letters) => {
    const wide = Math.max(width, Math.min(90, 6 * letters));
    return [x + (width - wide) / 2, y, wide, height + 13 * Math.ceil(letters / 15)];
  };
  const nodes = detail.activities.flatMap(({ box, name = "" }) => (box ? [{ box, letters: name.length }] : []));
  if (crowding(nodes.map(({ box }) => box)) > 0.1) return undefined;
  const factor = spacings.find((f) => crowding(nodes.map(({ box, letters }) => named(moved(box, f), letters))) < 0.03) ?? Math.max(...spacings);
  return {
    ...detail,
    activities: detail.activities.map((a) => ({ ...a, box: a.box && moved(a.box, factor) })),
    edges: detail.edges?.map((edge) => ({ ...edge, points: edge.points?.map(([x, y]) => [x * factor, y * factor]) })),
  };
}
