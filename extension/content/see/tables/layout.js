/** Which cell stands in which column. Arithmetic only: nothing here touches the page. */

/**
 * @typedef {object} Spans
 * @property {number} [column] From 0, if the page says so.
 * @property {number} across
 * @property {number} down 0 reaches to the end of its group of rows.
 */

/**
 * What a cell covers of one row, counted in columns or, where only geometry tells them, in pixels.
 * @template T
 * @typedef {{cell: T, start: number, end: number, isRepeat?: boolean}} Placed
 */

/** Edges in pixels that differ by no more than this are the same edge. */
export const SLACK_PX = 4;

/**
 * Follows https://html.spec.whatwg.org/multipage/tables.html#forming-a-table, except that a span ends with its
 * group of rows, as browsers draw it.
 * @template {Spans} T
 * @param {{cells: T[], group?: unknown, index?: number}[]} rows
 * @returns {Placed<T>[][]} For each row, with the cells that reach into it from above.
 */
export function placeCells(rows) {
  /** @type {{cell: T, start: number, end: number, until: number}[]} */
  let reaching = [];
  return rows.map(({ cells, group, index }, position) => {
    const number = index ?? position;
    reaching = group === rows[position - 1]?.group ? reaching.filter(({ until }) => number < until) : [];
    /** @type {Placed<T>[]} */
    const placed = reaching.map(({ cell, start, end }) => ({ cell, start, end, isRepeat: true }));
    const above = [...placed];
    const starts = new Set();
    let next = 0;
    for (const cell of cells) {
      for (let taken; (taken = coverOf(above, next));) next = taken.end;
      const start = cell.column ?? next;
      next = start + cell.across;
      // Some grids draw a pinned column twice.
      if (starts.has(start)) continue;
      starts.add(start);
      placed.push({ cell, start, end: next });
      if (cell.down !== 1) reaching.push({ cell, start, end: next, until: number + (cell.down || Infinity) });
    }
    return placed;
  });
}

/**
 * @template T
 * @param {Placed<T>[]} row
 * @param {number} column
 * @param {number} [slack]
 */
export function coverOf(row, column, slack = 0) {
  return row.find(({ start, end }) => start - slack <= column && column < end - slack);
}

/**
 * The numbers of the columns that there are. A `colspan` of 100 under three columns adds none.
 * @param {Placed<unknown>[][]} rows
 */
export function columnsOf(rows) {
  /** @type {Set<number>} */
  const columns = new Set();
  let narrowest = Infinity;
  for (const row of rows.filter((each) => each.length)) {
    for (const { start } of row) columns.add(start);
    narrowest = Math.min(narrowest, Math.max(...row.map(({ end }) => end)));
  }
  const width = Math.max(Math.max(...columns) + 1, rows.length > 1 ? narrowest : 0);
  for (const row of rows) {
    for (const { start, end } of row)
      for (let at = start + 1; at < Math.min(end, width); at++) columns.add(at);
  }
  return [...columns].sort((a, b) => a - b);
}

/**
 * The columns' left edges, in order and each once.
 * @param {number[]} edges
 * @param {number} slack
 */
export function distinctEdges(edges, slack) {
  const sorted = [...new Set(edges)].sort((a, b) => a - b);
  return sorted.filter((edge, at) => !at || edge - sorted[at - 1] > slack);
}

/** @typedef {[start: number, end: number]} Interval */

/**
 * The stretches of `extent` that nothing covers, if at least `shortest` long.
 * @param {Interval[]} covered
 * @param {Interval} extent
 * @param {number} shortest
 */
export function gapsIn(covered, [first, last], shortest) {
  /** @type {Interval[]} */
  const gaps = [];
  let reached = first;
  for (const [start, end] of [...covered.toSorted((a, b) => a[0] - b[0]), [last, last]]) {
    if (Math.min(start, last) - reached >= shortest) gaps.push([reached, Math.min(start, last)]);
    reached = Math.max(reached, end);
  }
  return gaps;
}

/**
 * `Map.groupBy`, which the oldest supported Chromium lacks.
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
