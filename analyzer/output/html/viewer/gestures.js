// What the mouse, a finger and the keyboard do to a chart.

import { showTooltip } from "./dom.js";

/** @import { Chart } from "./chart.js" */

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

/** @param {Chart} chart */
export function followPointer(chart) {
  const { canvas } = chart;
  /** @type {{x: number, y: number, dragging: boolean} | null} */
  let held = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    held = { x: event.clientX, y: event.clientY, dragging: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!held) return showTooltip(chart.hover(event.offsetX, event.offsetY), event);
    const [dx, dy] = [held.x - event.clientX, held.y - event.clientY];
    if (!held.dragging && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    held = { x: event.clientX, y: event.clientY, dragging: true };
    showTooltip(null);
    chart.frame.scrollTop += dy;
    chart.pan(dx);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (held && !held.dragging) chart.click(event.offsetX, event.offsetY);
    held = null;
    showTooltip(null);
  });
  canvas.addEventListener("pointercancel", () => (held = null));
  canvas.addEventListener("pointerleave", () => showTooltip(null));
  canvas.addEventListener("dblclick", () => chart.fitSelection());
  canvas.addEventListener("wheel", (event) => turnWheel(chart, event), { passive: false });
}
