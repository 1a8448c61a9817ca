/**
 * Lays out a graph in rows, so that arrows point down (Sugiyama's method). An
 * arrow that passes rows gets a gap of its own in each, and one that closes a
 * cycle is laid out backwards.
 * @param {number[]} nodes
 * @param {{from: number, to: number}[]} arrows between those nodes
 * @returns {{rows: (number | string)[][], routes: {gaps: string[], backwards: boolean}[]}}
 */
export function layers(nodes, arrows) {
  const order = depthFirstOrder(nodes, arrows);
  const position = new Map(order.map((node, i) => [node, i]));
  const routes = arrows.map((a) => ({ gaps: /** @type {string[]} */ ([]), backwards: (position.get(a.from) ?? 0) > (position.get(a.to) ?? 0) }));
  const downward = arrows.map((a, i) => (routes[i].backwards ? { from: a.to, to: a.from } : a));
  const into = groupBy(downward.filter((a) => a.from !== a.to), (a) => a.to);
  /** @type {Map<number, number>} */
  const ranks = new Map();
  const rank = (node = 0) => ranks.get(node) ?? 0;
  for (const node of order) ranks.set(node, (into.get(node) ?? []).reduce((most, a) => Math.max(most, rank(a.from) + 1), 0));
  for (const [node, out] of groupBy(downward, (a) => a.from)) { // what nothing leads to stands just above its first use
    if (!into.has(node) && out.every((a) => a.to !== node)) ranks.set(node, out.reduce((least, a) => Math.min(least, rank(a.to)), Infinity) - 1);
  }

  /** @type {(number | string)[][]} */
  const rows = [];
  /** @type {{from: number | string, to: number | string}[]} */
  const segments = [];
  for (const node of nodes) (rows[rank(node)] ??= []).push(node);
  downward.forEach((a, i) => {
    for (let row = rank(a.from) + 1; row < rank(a.to); row++) {
      routes[i].gaps.push(`${i}/${row}`);
      rows[row].push(`${i}/${row}`);
    }
    const stops = [a.from, ...routes[i].gaps, a.to];
    stops.slice(1).forEach((to, k) => segments.push({ from: stops[k], to }));
  });
  untangle(rows, groupBy(segments, (s) => s.to));
  return { rows, routes };
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} key
 */
export function groupBy(items, key) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(key(item)) ?? [];
    group.push(item);
    groups.set(key(item), group);
  }
  return groups;
}

/**
 * Orders the nodes so that only arrows that close a cycle point backwards.
 * @param {number[]} nodes
 * @param {{from: number, to: number}[]} arrows
 */
function depthFirstOrder(nodes, arrows) {
  const out = groupBy(arrows, (a) => a.from);
  const entered = new Set(arrows.map((a) => a.to));
  const seen = new Set();
  const finished = [];
  for (const root of [...nodes.filter((node) => !entered.has(node)), ...nodes]) {
    const stack = seen.has(root) ? [] : [root];
    while (stack.length > 0) {
      const node = stack[stack.length - 1];
      seen.add(node);
      const next = out.get(node)?.pop();
      if (!next) finished.push(...stack.splice(-1));
      else if (!seen.has(next.to)) stack.push(next.to);
    }
  }
  return finished.reverse();
}

/**
 * Sorts each row by the mean place of what leads to its members.
 * @param {(number | string)[][]} rows
 * @param {Map<number | string, {from: number | string}[]>} into
 */
function untangle(rows, into) {
  /** @type {Map<number | string, number>} */
  const places = new Map();
  for (const row of rows) {
    const mean = new Map(row.map((item) => {
      const above = (into.get(item) ?? []).map((s) => places.get(s.from) ?? 0.5);
      return [item, above.length > 0 ? above.reduce((a, b) => a + b) / above.length : 0.5];
    }));
    row.sort((a, b) => (mean.get(a) ?? 0) - (mean.get(b) ?? 0));
    row.forEach((item, i) => places.set(item, (i + 0.5) / row.length));
  }
}
