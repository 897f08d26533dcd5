// Arrows from the jobs that the open job needs, and to the jobs that need it.

import { themed } from "./theme.js";

/** @import { Job } from "./data.js" */
/** @import { Neighbours } from "./dependencies.js" */
/** @import { Painter } from "./painter.js" */

/** @typedef {{from: Job, to: Job, colour: string, inferred: boolean}} Arrow */

/** On each side. More would hide the jobs, and the job's panel lists them all. */
const MOST_ARROWS = 40;
const HEAD_PIXELS = 6;

/** The labels of jobs stay readable under a bundle of lines. */
const LINE_OPACITY = 0.45;

/**
 * @param {Job} job
 * @param {Neighbours} neighbours
 * @returns {Arrow[]}
 */
export function arrowsOf(job, { needs, neededBy }) {
  return [
    ...needs.slice(0, MOST_ARROWS).map(({ job: from, inferred }) => ({ from, to: job, colour: "needs", inferred })),
    ...neededBy.slice(0, MOST_ARROWS).map(({ job: to, inferred }) => ({ from: job, to, colour: "needed", inferred })),
  ];
}

/**
 * A curve from just inside the end of one job to just inside the start of the next, so that it shows even where the
 * two touch.
 * @param {Painter} painter
 * @param {Arrow} arrow
 * @param {(row: number) => number} middleOf
 */
export function paintArrow({ context, view }, { from, to, colour, inferred }, middleOf) {
  if (Math.max(from.end, to.start) < view.start || Math.min(from.end, to.start) > view.end) return;
  const [x0, y0] = [Math.max(view.nearX(from.end) - 4, view.nearX(from.start)), middleOf(from.row)];
  const [x1, y1] = [Math.min(view.nearX(to.start) + 4, view.nearX(to.end)), middleOf(to.row)];
  const bend = Math.max(Math.abs(x1 - x0) / 2, 18);
  const lift = y0 === y1 ? Math.min(Math.abs(x1 - x0) / 4, 16) : 0;

  context.fillStyle = context.strokeStyle = themed(colour);
  context.lineWidth = 1;
  context.setLineDash(inferred ? [4, 3] : []);
  context.beginPath();
  context.moveTo(x0, y0);
  context.bezierCurveTo(x0 + bend, y0 + lift, x1 - bend - HEAD_PIXELS, y1 + lift, x1 - HEAD_PIXELS, y1);
  context.globalAlpha = LINE_OPACITY;
  context.stroke();
  context.globalAlpha = 1;
  context.setLineDash([]);

  context.beginPath();
  context.arc(x0, y0, 2, 0, 2 * Math.PI);
  context.moveTo(x1 + 1, y1);
  context.lineTo(x1 - HEAD_PIXELS, y1 - 4);
  context.lineTo(x1 - HEAD_PIXELS, y1 + 4);
  context.fill();
}
