import { paintArrow } from "./arrows.js";
import { crossAt } from "./crosses.js";
import { CURVE_HEIGHT, paintCurve } from "./curves.js";
import { element } from "./dom.js";
import { formatSize, formatTime } from "./format.js";
import { followPointer } from "./gestures.js";
import { AXIS_HEIGHT, Painter } from "./painter.js";
import { distanceTo, firstWhere, nearestBar, rowTops } from "./rows.js";
import { Viewport } from "./viewport.js";

/** @import { Arrow } from "./arrows.js" */
/** @import { Curve } from "./curves.js" */
/** @import { Subject } from "./data.js" */
/** @import { Bar, Row, Span } from "./rows.js" */

const MARGIN = 10;
const REACH_PIXELS = 3;

/** @param {Bar} bar */
function detailsOf({ subject }) {
  const wall = formatTime(subject.end - subject.start);
  if (subject.kind === "job") {
    return [subject.role, wall, subject.critical ? "on the critical path" : "", subject.failed ? "failed" : ""];
  }
  if (subject.kind === "process") {
    const waited = subject.cpuWait ? `${formatTime(subject.cpuWait)} waiting for a CPU` : "";
    return [subject.role, wall, waited, formatSize(subject.rss)];
  }
  return [subject.kind === "pause" ? "GC pause" : "phase", wall];
}

/** Rows of bars on a time axis. The canvas stays in view while its frame scrolls. */
export class Chart {
  /**
   * @param {HTMLElement} frame
   * @param {number} gutter the width for the rows' labels
   * @param {(subject: Subject) => void} onSelect
   */
  constructor(frame, gutter, onSelect) {
    this.frame = frame;
    this.gutter = gutter;
    this.onSelect = onSelect;
    this.onDraw = () => {};
    this.canvas = element("canvas");
    this.sheet = element("div", {}, this.canvas);
    this.view = new Viewport({ start: 0, end: 0 });
    this.rows = /** @type {Row[]} */ ([]);
    this.curves = /** @type {Curve[]} */ ([]);
    this.tops = [0];
    this.selection = /** @type {{row: number, bar: Bar} | null} */ (null);
    /** The latest selection, from which the keys go on even after it is cleared. */
    this.cursor = this.selection;
    this.arrows = /** @type {Arrow[]} */ ([]);
    this.markedTime = /** @type {number | null} */ (null);
    this.fades = true;
    this.drawPending = false;

    frame.append(this.sheet);
    frame.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(frame);
    followPointer(this);
  }

  get headHeight() {
    return AXIS_HEIGHT + CURVE_HEIGHT * this.curves.length;
  }

  /**
   * @param {Span} whole
   * @param {Row[]} rows
   * @param {Curve[]} curves
   */
  show(whole, rows, curves = []) {
    Object.assign(this, { view: new Viewport(whole), rows, curves, tops: rowTops(rows) });
    this.selection = this.cursor = null;
    this.canvas.style.height = "0";
    this.sheet.style.height = `${this.headHeight + this.tops[rows.length] + MARGIN}px`;
    this.frame.scrollTop = 0;
    this.draw();
  }

  redraw() {
    if (this.drawPending) return;
    this.drawPending = true;
    requestAnimationFrame(() => {
      this.drawPending = false;
      this.draw();
    });
  }

  /** Fits the canvas to its frame, and clears it. */
  startPainting() {
    const { canvas, view } = this;
    const width = this.frame.clientWidth;
    const height = Math.min(this.frame.clientHeight, this.sheet.offsetHeight);
    const [columns, lines] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== columns || canvas.height !== lines) Object.assign(canvas, { width: columns, height: lines });
    canvas.style.height = `${height}px`;
    view.left = Math.min(this.gutter, Math.floor(width / 3));
    view.right = Math.max(width - MARGIN, view.left + 1);

    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const painter = new Painter(context, view);
    painter.box("surface", 0, 0, width, height);
    return { painter, height };
  }

  draw() {
    const { painter, height } = this.startPainting();
    const { view, rows, selection, headHeight } = this;
    const first = Math.max(this.rowAt(headHeight), 0);
    const visible = rows.slice(first, this.rowAt(height) + 1);

    if (selection) painter.band(selection.bar, height);
    painter.axis(height);
    this.curves.forEach((curve, index) => paintCurve(painter, curve, AXIS_HEIGHT + index * CURVE_HEIGHT));
    painter.within([0, headHeight, view.right, height], () =>
      visible.forEach((row, index) => painter.rowLabel(row, this.yOf(first + index))));
    painter.within([view.left - 2, headHeight, view.right - view.left + 4, height], () => {
      visible.forEach((row, index) => painter.row(row, this.yOf(first + index),
        selection?.row === first + index ? selection.bar : undefined, this.fades));
      for (const arrow of this.arrows) paintArrow(painter, arrow, (row) => this.yOf(row) + rows[row].height / 2);
    });
    if (this.markedTime !== null && distanceTo(view, this.markedTime) === 0) {
      painter.box("memory", Math.round(view.xOf(this.markedTime)), AXIS_HEIGHT, 1, height);
    }
    this.onDraw();
  }

  /** @param {number} row */
  yOf(row) {
    return this.headHeight + 4 + this.tops[row] - Math.round(this.frame.scrollTop);
  }

  /**
   * @param {number} y
   * @returns {number} from -1, above the first, to the number of rows
   */
  rowAt(y) {
    const offset = y - this.yOf(0);
    return firstWhere(this.tops.length, (row) => this.tops[row] > offset) - 1;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  hit(x, y) {
    if (y < this.headHeight || x < this.view.left) return null;
    const row = this.rowAt(y);
    const crossed = crossAt(this.view, this.rows[row]?.failed ?? [], x);
    if (crossed) return { row, bar: crossed };

    const time = this.view.timeAt(x);
    const bar = nearestBar(this.rows[row]?.bars ?? [], time);
    return bar && distanceTo(bar, time) <= REACH_PIXELS * this.view.nsPerPixel ? { row, bar } : null;
  }

  /**
   * The curve under the pointer, and the stretch of time within reach.
   * @param {number} x
   * @param {number} y
   */
  hitCurve(x, y) {
    const { view } = this;
    const curve = this.curves[Math.floor((y - AXIS_HEIGHT) / CURVE_HEIGHT)];
    if (!curve || x < view.left || x > view.right) return null;
    return { curve, start: view.timeAt(x - REACH_PIXELS), end: view.timeAt(x + REACH_PIXELS) };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {string[] | null} the lines of a tooltip
   */
  hover(x, y) {
    const hit = this.hit(x, y);
    const spot = this.hitCurve(x, y);
    this.canvas.style.cursor = hit || spot?.curve.pick ? "pointer" : "";
    if (hit) return [hit.bar.label, detailsOf(hit.bar).filter(Boolean).join(" · ")];
    return spot && spot.curve.describe(spot.start, spot.end);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  click(x, y) {
    const hit = this.hit(x, y);
    const spot = this.hitCurve(x, y);
    spot?.curve.pick?.(spot.start, spot.end);
    if (!hit) return;
    this.selection = this.cursor = hit;
    this.redraw();
    this.onSelect(hit.bar.subject);
  }

  /**
   * Marks a bar, and brings it into view.
   * @param {number} row
   * @param {Bar} bar
   */
  moveTo(row, bar) {
    this.selection = this.cursor = { row, bar };
    this.view.reveal(bar);
    this.frame.scrollTop += Math.min(this.yOf(row) - this.headHeight - 4, 0);
    this.frame.scrollTop += Math.max(this.yOf(row + 1) + MARGIN - this.frame.clientHeight, 0);
    this.redraw();
  }

  /** @param {Subject | null} subject */
  mark(subject) {
    if (this.selection?.bar.subject === subject) return;
    this.selection = null;
    this.redraw();
    for (let row = this.rows.length - 1; row >= 0 && subject && !this.selection; row--) {
      const bar = this.rows[row].bars.find((each) => each.subject === subject);
      if (bar) this.moveTo(row, bar);
    }
  }

  /**
   * @param {Arrow[]} arrows
   * @param {number | null} markedTime gets a line from top to bottom
   */
  annotate(arrows, markedTime) {
    Object.assign(this, { arrows, markedTime });
    this.redraw();
  }

  /** @param {Set<Subject> | null} subjects null when there is no search */
  highlight(subjects) {
    for (const row of this.rows) {
      row.matches = subjects ? row.bars.filter((bar) => subjects.has(bar.subject)) : undefined;
    }
    this.redraw();
  }

  /**
   * @param {number} factor above 1 to look closer, and 0 for the whole
   * @param {number} [time] which keeps its place; by default in the selection, or in the middle
   */
  zoom(factor, time) {
    const { view } = this;
    const { start, end } = this.selection?.bar ?? view;
    const middle = (start + end) / 2;
    if (factor === 0) view.fit(view.whole, 1);
    else view.zoom(factor, time ?? (distanceTo(view, middle) === 0 ? middle : (view.start + view.end) / 2));
    this.redraw();
  }

  /** @param {string} stretch see Viewport.stretch */
  zoomTo(stretch = "") {
    this.view.stretch = stretch;
    this.redraw();
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.view.pan(pixels);
    this.redraw();
  }

  fitSelection() {
    if (this.selection) this.view.fit(this.selection.bar, 0.8);
    this.redraw();
  }

  /**
   * @param {number} row
   * @param {Bar | undefined} bar
   */
  select(row, bar) {
    if (!bar) return;
    this.moveTo(row, bar);
    this.onSelect(bar.subject);
  }

  /** @param {1 | -1} direction in time */
  stepAlong(direction) {
    const { cursor } = this;
    if (!cursor) return this.stepAcross(1);
    const { bars } = this.rows[cursor.row];
    this.select(cursor.row, bars[bars.indexOf(cursor.bar) + direction] ?? cursor.bar);
  }

  /** @param {1 | -1} direction down the rows */
  stepAcross(direction) {
    const { cursor } = this;
    const { start, end } = cursor?.bar ?? { start: this.view.start, end: this.view.start };
    const row = cursor ? Math.min(Math.max(cursor.row + direction, 0), this.rows.length - 1) : 0;
    this.select(row, nearestBar(this.rows[row]?.bars ?? [], (start + end) / 2));
  }
}
