// Busy cores and memory, on the same axis as the jobs.

import { formatSize } from "./format.js";
import { themed } from "./theme.js";

/** @import { Build } from "./data.js" */
/** @import { Painter } from "./painter.js" */

export const CURVE_HEIGHT = 52;

/**
 * @typedef {object} Curve
 * @property {string} label
 * @property {string} caption what its top stands for
 * @property {string} colour
 * @property {number[]} values of equal slices of `span`
 * @property {number} span
 * @property {number} ceiling
 * @property {boolean} peaks a pixel shows its highest slice, not their mean
 * @property {(value: number) => string} describe
 */

/**
 * @param {Build} build
 * @returns {Curve[]}
 */
export function curvesOf({ run, cores, memory, hosts }) {
  const span = run.span ?? 0;
  const mostCores = run.cores ?? Math.ceil(Math.max(1, ...cores));
  const estimate = memory.estimated ? ", estimated" : "";
  const where = hosts.length > 1 ? `, ${hosts.length} hosts` : "";
  return [{
    label: "Busy cores", caption: `of ${mostCores}${where}`, colour: "cores", values: cores, span, ceiling: mostCores,
    peaks: false, describe: (/** @type {number} */ value) => `${value.toFixed(1)} cores busy`,
  }, {
    label: memory.estimated ? "Memory (est.)" : "Memory", caption: `peak ${formatSize(memory.peak)}`,
    colour: "memory", values: memory.curve, span, ceiling: memory.peak || 1,
    peaks: true, describe: (/** @type {number} */ value) => `${formatSize(value)} of memory${estimate}`,
  }].filter((curve) => curve.values.length > 0 && span > 0);
}

/**
 * @param {Curve} curve
 * @param {number} start
 * @param {number} end
 */
export function curveValue({ values, span, peaks }, start, end) {
  const first = Math.max(0, Math.floor((start / span) * values.length));
  const slices = values.slice(first, Math.max(first + 1, Math.ceil((end / span) * values.length)));
  if (slices.length === 0) return 0;
  return peaks ? Math.max(...slices) : slices.reduce((sum, value) => sum + value) / slices.length;
}

/**
 * @param {Painter} painter
 * @param {Curve} curve
 * @param {number} top
 */
export function paintCurve(painter, curve, top) {
  const { context, view } = painter;
  const bottom = top + CURVE_HEIGHT - 1;
  const line = new Path2D();
  for (let x = view.left; x <= view.right; x += 2) {
    const share = curveValue(curve, view.timeAt(x - 1), view.timeAt(x + 1)) / curve.ceiling;
    line.lineTo(x, bottom - Math.min(share, 1) * (CURVE_HEIGHT - 8));
  }

  context.fillStyle = context.strokeStyle = themed(curve.colour);
  context.lineWidth = 1.25;
  context.stroke(line);
  line.lineTo(view.right, bottom);
  line.lineTo(view.left, bottom);
  context.globalAlpha = 0.22;
  context.fill(line);
  context.globalAlpha = 1;

  painter.box("line", 0, bottom, view.right, 1);
  painter.write("ink", curve.label, 12, top + 19, view.left - 16);
  painter.write("faint", curve.caption, 12, top + 34, view.left - 16);
}
