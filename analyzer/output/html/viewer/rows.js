// What a chart shows: rows of bars, searched by time and by height.

/** @import { Subject } from "./data.js" */

/** @typedef {{start: number, end: number}} Span */
/** @typedef {Span & {colour: string}} Patch */

/**
 * @typedef {object} Bar
 * @property {number} start
 * @property {number} end
 * @property {string} label
 * @property {string} colour
 * @property {Subject} subject
 * @property {() => Patch[]} [patches] painted over it; in order, and not overlapping
 */

/**
 * The bars of each list are in order, and do not overlap.
 * @typedef {object} Row
 * @property {string} label
 * @property {number} height
 * @property {Bar[]} bars
 * @property {Bar[]} [critical]
 * @property {Bar[]} [failed]
 * @property {Bar[]} [waits] drawn as lines between the bars
 * @property {Bar[]} [matches] while there is a search
 * @property {boolean} [parted] by a line from the rows above
 * @property {boolean} [strong] its label stands out
 */

/**
 * The first index from which `holds` is true, or `count`.
 * @param {number} count
 * @param {(index: number) => boolean} holds
 * @param {number} low
 */
export function firstWhere(count, holds, low = 0) {
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Looks in growing strides, since the answer is mostly near.
 * @param {Span[]} spans
 * @param {number} time
 * @param {number} from
 */
export function firstEndingAfter(spans, time, from = 0) {
  let stride = 1;
  for (; from + stride <= spans.length && spans[from + stride - 1].end <= time; stride *= 2) from += stride;
  if (stride === 1) return from;
  return firstWhere(Math.min(from + stride - 1, spans.length), (index) => spans[index].end > time, from);
}

/**
 * @param {Span} span
 * @param {number} time
 */
export function distanceTo(span, time) {
  return Math.max(span.start - time, time - span.end, 0);
}

/**
 * @param {Bar[]} bars
 * @param {number} time
 * @returns {Bar | undefined}
 */
export function nearestBar(bars, time) {
  const index = firstEndingAfter(bars, time);
  const [before, after] = [bars[index - 1], bars[index]];
  if (!before || !after) return before ?? after;
  return distanceTo(before, time) < distanceTo(after, time) ? before : after;
}

/** The room above a row that is parted from those before. */
export const PARTING = 9;

/**
 * Where each row starts, and then where the last ends.
 * @param {Row[]} rows
 */
export function rowTops(rows) {
  const tops = [0];
  rows.forEach((row, index) => tops.push(tops[index] + row.height + (rows[index + 1]?.parted ? PARTING : 0)));
  return tops;
}
