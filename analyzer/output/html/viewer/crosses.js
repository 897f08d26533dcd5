// The cross at the end of a failed bar, which needs no sense of colour.

import { firstEndingAfter } from "./rows.js";

/** @import { Painter } from "./painter.js" */
/** @import { Bar } from "./rows.js" */
/** @import { Viewport } from "./viewport.js" */

const CROSS_WIDTH = 13;

/** How far a cross may stand from its bar. Where more crowd together, zooming in shows the rest. */
const MOST_DRIFT = 12 * CROSS_WIDTH;

/**
 * Failures are often brief and close together, so crosses that would overlap stand side by side.
 * @param {Viewport} view
 * @param {Bar[]} bars
 */
function placeCrosses(view, bars) {
  /** @type {{bar: Bar, left: number}[]} */
  const crosses = [];
  let free = view.left;
  for (let index = firstEndingAfter(bars, view.start - 1); bars[index]?.end <= view.end + 1; index++) {
    const wanted = Math.floor(view.xOf(bars[index].end)) - CROSS_WIDTH;
    if (free - wanted > MOST_DRIFT) continue;
    crosses.push({ bar: bars[index], left: Math.max(wanted, free) });
    free = Math.max(wanted, free) + CROSS_WIDTH;
  }
  crosses.reduceRight((limit, cross) => (cross.left = Math.min(cross.left, limit - CROSS_WIDTH)), view.right);
  return crosses;
}

/**
 * @param {Viewport} view
 * @param {Bar[]} bars
 * @param {number} x
 */
export function crossAt(view, bars, x) {
  return placeCrosses(view, bars).find(({ left }) => x >= left && x < left + CROSS_WIDTH)?.bar;
}

/**
 * @param {Painter} painter
 * @param {Bar[]} bars
 * @param {number} y
 * @param {number} height
 */
export function paintCrosses(painter, bars, y, height) {
  for (const { left } of placeCrosses(painter.view, bars)) {
    painter.box("bad", left, y, CROSS_WIDTH - 1, height);
    painter.write("surface", "×", left + 2, y + height / 2, Infinity);
  }
}
