// What the mouse, a finger and the keyboard do to a chart.

import { focusInView, showTooltip } from "./dom.js";

/** @import { Chart } from "./chart.js" */

/** @typedef {{x: number, y: number}} Point */

const DRAG_PIXELS = 4;
const PAN_PIXELS = 100;
const ZOOM_FACTOR = 1.6;

/** @type {[keys: string[], act: (chart: Chart) => void][]} */
const KEYS = [
  [["+", "=", "w"], (chart) => chart.zoom(ZOOM_FACTOR)],
  [["-", "_", "s"], (chart) => chart.zoom(1 / ZOOM_FACTOR)],
  [["ArrowLeft", "a"], (chart) => chart.pan(-PAN_PIXELS)],
  [["ArrowRight", "d"], (chart) => chart.pan(PAN_PIXELS)],
  [["0"], (chart) => chart.zoom(0)],
  [["f"], (chart) => chart.fitSelection()],
  [["n"], (chart) => chart.stepAlong(1)],
  [["p"], (chart) => chart.stepAlong(-1)],
  [["ArrowDown"], (chart) => chart.stepAcross(1)],
  [["ArrowUp"], (chart) => chart.stepAcross(-1)],
];

/**
 * @param {Chart} chart
 * @param {KeyboardEvent} event
 */
export function pressKey(chart, event) {
  const binding = KEYS.find(([keys]) => keys.includes(event.key));
  if (!binding) return;
  event.preventDefault();
  focusInView(chart.frame);
  binding[1](chart);
}

/**
 * With nothing left to zoom out of, or when it came here scrolling, the wheel scrolls as it does elsewhere.
 * @param {Chart} chart
 * @param {WheelEvent} event
 */
function turnWheel(chart, event) {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  if (!event.cancelable) return;
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    chart.pan((event.deltaX || event.deltaY) * pixels);
  } else if (event.offsetX < chart.view.left || (event.deltaY > 0 && chart.view.showsAll && !event.ctrlKey)) {
    return;
  } else {
    const speed = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.015 : 0.003;
    chart.zoom(Math.exp(-event.deltaY * pixels * speed), chart.view.timeAt(event.offsetX));
  }
  event.preventDefault();
  showTooltip(null);
}

/**
 * Zooms about one finger by as much as the other has moved from it.
 * @param {Chart} chart
 * @param {Point} still
 * @param {Point} from
 * @param {Point} to
 */
function pinch(chart, still, from, to) {
  const [before, after] = [from, to].map(({ x, y }) => Math.max(Math.hypot(x - still.x, y - still.y), DRAG_PIXELS));
  chart.zoom(after / before, chart.view.timeAt(still.x - chart.canvas.getBoundingClientRect().left));
}

/** @param {Chart} chart */
export function followPointer(chart) {
  const { canvas } = chart;
  /** @type {Map<number, Point>} */
  const held = new Map();
  let dragging = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    held.set(event.pointerId, { x: event.clientX, y: event.clientY });
    dragging = held.size > 1;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = held.get(event.pointerId);
    if (!last) return showTooltip(chart.hover(event.offsetX, event.offsetY), event);
    const now = { x: event.clientX, y: event.clientY };
    const [dx, dy] = [last.x - now.x, last.y - now.y];
    const other = [...held.values()].find((point) => point !== last);
    if (!dragging && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    dragging = true;
    held.set(event.pointerId, now);
    showTooltip(null);
    if (other) return pinch(chart, other, last, now);
    chart.frame.scrollTop += dy;
    chart.pan(dx);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && !dragging) chart.click(event.offsetX, event.offsetY);
    showTooltip(null);
  });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  // Otherwise the browser takes a slanting pinch for a scroll, and cancels the pointers.
  canvas.addEventListener("touchmove", (event) => held.size > 1 && event.cancelable && event.preventDefault(),
    { passive: false });
  canvas.addEventListener("pointerleave", () => showTooltip(null));
  canvas.addEventListener("dblclick", () => chart.fitSelection());
  canvas.addEventListener("wheel", (event) => turnWheel(chart, event), { passive: false });
}
