// Busy cores and memory, on the same axis as the jobs.

import { formatSize, formatTime } from "./format.js";
import { describeMoment } from "./memory.js";
import { themed } from "./theme.js";

/** @import { Build, Moment } from "./data.js" */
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
 * @property {{time: number, label: string}} [mark] at its ceiling
 * @property {(start: number, end: number) => string[]} describe gives the lines of a tooltip
 * @property {(start: number, end: number) => void} [pick]
 */

/**
 * The slices that a stretch of time touches.
 * @template Slice
 * @param {Slice[]} slices
 * @param {number} span
 * @param {number} start
 * @param {number} end
 */
function slicesIn(slices, span, start, end) {
  const first = Math.max(0, Math.floor((start / span) * slices.length));
  return slices.slice(first, Math.max(first + 1, Math.ceil((end / span) * slices.length)));
}

/**
 * @param {Curve} curve
 * @param {number} start
 * @param {number} end
 */
function curveValue({ values, span, peaks }, start, end) {
  const slices = slicesIn(values, span, start, end);
  if (slices.length === 0) return 0;
  return peaks ? Math.max(...slices) : slices.reduce((sum, value) => sum + value) / slices.length;
}

/**
 * @param {Build} build
 * @returns {Curve}
 */
function coresCurve({ run, cores, hosts }) {
  const ceiling = run.cores ?? Math.ceil(Math.max(1, ...cores));
  /** @type {Curve} */
  const curve = {
    label: "Busy cores", caption: `of ${ceiling}${hosts.length > 1 ? `, ${hosts.length} hosts` : ""}`, colour: "cores",
    values: cores, span: run.span ?? 0, ceiling, peaks: false,
    describe: (start, end) =>
      [`At ${formatTime((start + end) / 2)}`, `${curveValue(curve, start, end).toFixed(1)} cores busy`],
  };
  return curve;
}

/**
 * @param {Build} build
 * @param {(moment: Moment) => void} onPick
 * @returns {Curve}
 */
function memoryCurve(build, onPick) {
  const { moments, peak, peakMoment, estimated } = build.memory;
  const span = build.run.span ?? 0;
  const slices = moments.flatMap((moment) => /** @type {Moment[]} */ (Array(moment.slices).fill(moment)));
  /** @type {(start: number, end: number) => Moment} */
  const highest = (start, end) => slicesIn(slices, span, Math.min(start, span - 1), end)
    .reduce((best, moment) => (moment.total > best.total ? moment : best));
  return {
    label: estimated ? "Memory (est.)" : "Memory", caption: `peak ${formatSize(peak)}`, colour: "memory",
    values: slices.map((moment) => moment.total), span, ceiling: peak || 1, peaks: true,
    mark: peakMoment && { time: peakMoment.time, label: "peak" },
    describe: (start, end) => describeMoment(build, highest(start, end)),
    pick: (start, end) => onPick(highest(start, end)),
  };
}

/**
 * @param {Build} build
 * @param {(moment: Moment) => void} onPick
 */
export function curvesOf(build, onPick) {
  return [coresCurve(build), memoryCurve(build, onPick)].filter((curve) => curve.values.length > 0 && curve.span > 0);
}

/**
 * A dot with a word beside it.
 * @param {Painter} painter
 * @param {Curve} curve
 * @param {number} y
 */
function paintMark(painter, { mark, colour }, y) {
  const { context, view } = painter;
  if (!mark || mark.time < view.start || mark.time > view.end) return;
  const x = view.xOf(mark.time);
  const width = context.measureText(mark.label).width;
  context.fillStyle = themed(colour);
  context.beginPath();
  context.arc(x, y, 3.5, 0, 2 * Math.PI);
  context.fill();
  painter.write("ink", mark.label, x + 7 + width < view.right ? x + 7 : x - 7 - width, y, Infinity);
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

  paintMark(painter, curve, top + 7);
  painter.box("line", 0, bottom, view.right, 1);
  painter.write("ink", curve.label, 12, top + 19, view.left - 16);
  painter.write("faint", curve.caption, 12, top + 34, view.left - 16);
}
