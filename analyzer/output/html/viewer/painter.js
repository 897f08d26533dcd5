// Draws rows. A row costs at most one step for each pixel, however many bars it has.

import { paintCrosses } from "./crosses.js";
import { formatMoment, formatTime } from "./format.js";
import { PARTING, firstEndingAfter } from "./rows.js";
import { themed } from "./theme.js";

/** @import { Bar, Row, Span } from "./rows.js" */
/** @import { Viewport } from "./viewport.js" */

export const AXIS_HEIGHT = 24;
const LABEL_HEIGHT = 12;
const LABEL_WIDTH = 26;
const DETAIL_WIDTH = 4;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Viewport} view
   */
  constructor(context, view) {
    this.context = context;
    this.view = view;
    context.font = `11.5px ${themed("sans")}`;
    context.textBaseline = "middle";
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(colour, x, y, width, height) {
    this.context.fillStyle = themed(colour);
    this.context.fillRect(x, y, width, height);
  }

  /**
   * Writes what fits: the end of a path, or the start of anything else.
   * @param {string} colour
   * @param {string} label
   * @param {number} x
   * @param {number} y
   * @param {number} room
   * @returns {number} the width that the whole label needs
   */
  write(colour, label, x, y, room) {
    const { context } = this;
    const width = context.measureText(label.slice(0, 400)).width;
    context.fillStyle = themed(colour);
    if (width <= room) {
      context.fillText(label, x, y);
    } else if (/^[^ ]*\/[^ /]+$/.test(label.slice(0, 400))) {
      this.write(colour, label.slice(label.lastIndexOf("/") + 1).replace(/^([^(]*)\)$/, "$1"), x, y, room);
    } else {
      const kept = Math.floor((Math.min(label.length, 400) * (room - 9)) / width);
      if (kept > 2) context.fillText(`${label.slice(0, kept)}…`, x, y, room);
    }
    return width;
  }

  /**
   * Runs `paint` with all but a rectangle masked.
   * @param {[x: number, y: number, width: number, height: number]} area
   * @param {() => void} paint
   */
  within(area, paint) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(...area);
    this.context.clip();
    paint();
    this.context.restore();
  }

  /** @param {number} height of the chart */
  axis(height) {
    const { view } = this;
    const step = view.tickStep;
    const first = Math.ceil(view.start / step);
    const count = Math.floor(view.end / step) - first;
    for (let tick = 0; tick <= count; tick++) {
      const time = (first + tick) * step;
      const x = Math.round(view.xOf(time));
      this.box("line", x, 6, 1, height);
      if (view.right - x > 44) this.write("faint", formatMoment(time, step, view.end), x + 5, 13, 90);
    }
  }

  /**
   * Visits the spans in view, but of those within one pixel only the first.
   * @template {Span} Item
   * @param {Item[]} spans
   * @param {(span: Item, left: number, right: number) => void} visit
   */
  eachVisible(spans, visit) {
    const { view } = this;
    let index = firstEndingAfter(spans, view.start - 1);
    while (index < spans.length && spans[index].start <= view.end) {
      const span = spans[index];
      const left = Math.floor(view.nearX(span.start));
      const right = Math.max(Math.floor(view.nearX(span.end)), left + 1);
      visit(span, left, right);
      index = firstEndingAfter(spans, view.timeAt(right), index + 1);
    }
  }

  /**
   * A patch that ends in the pixel where it starts is left out.
   * @param {Bar} bar
   * @param {number} limit the pixel at which it ends
   * @param {number} y
   * @param {number} height
   */
  patches(bar, limit, y, height) {
    this.eachVisible(bar.patches?.() ?? [], (patch, left) => {
      const right = Math.min(Math.floor(this.view.nearX(patch.end)), limit);
      if (right > left && patch.colour !== bar.colour) this.box(patch.colour, left, y, right - left, height);
    });
  }

  /**
   * @param {Bar} bar
   * @param {number} left
   * @param {number} right
   * @param {number} y
   * @param {number} height
   */
  detailedBar(bar, left, right, y, height) {
    const { context, view } = this;
    this.box(bar.colour, left, y, right - left, height);
    if (bar.patches) this.patches(bar, right, y, height);

    const alpha = context.globalAlpha;
    const x = Math.max(left, view.left) + 5;
    const room = Math.min(right, view.right) - x - 3;
    if (height < LABEL_HEIGHT || room < LABEL_WIDTH) return;
    const used = this.write("label", bar.label, x, y + height / 2 + 0.5, room) + 7;
    if (room - used < 50) return;
    context.globalAlpha = alpha * 0.75;
    this.write("label", formatTime(bar.end - bar.start), x + used, y + height / 2 + 0.5, room - used);
    context.globalAlpha = alpha;
  }

  /**
   * Narrow neighbours of one colour are drawn as one box.
   * @param {Bar[]} bars
   * @param {number} y
   * @param {number} height
   */
  bars(bars, y, height) {
    let run = { colour: "", left: 0, right: 0 };
    const flush = () => run.colour && this.box(run.colour, run.left, y, run.right - run.left, height);
    this.eachVisible(bars, (bar, left, right) => {
      if (right - left >= DETAIL_WIDTH) {
        this.detailedBar(bar, left, right - 1, y, height);
      } else if (bar.colour === run.colour && left <= run.right) {
        run.right = right;
      } else {
        flush();
        run = { colour: bar.colour, left, right };
      }
    });
    flush();
  }

  /**
   * @param {string} colour
   * @param {Bar[]} bars
   * @param {number} y
   * @param {number} height
   */
  outlines(colour, bars, y, height) {
    const { context } = this;
    context.strokeStyle = themed(colour);
    context.lineWidth = 2;
    this.eachVisible(bars, (_, left, right) => {
      if (right - left < 2 * DETAIL_WIDTH && bars.length > 1) this.box(colour, left, y + height - 2, right - left, 2);
      else context.strokeRect(left + 1, y + 1, Math.max(right - left - 3, 1), height - 2);
    });
  }

  /**
   * @param {Bar[]} waits
   * @param {number} middle
   */
  waits(waits, middle) {
    const { context, view } = this;
    this.eachVisible(waits, (wait, left, right) => {
      const label = `${wait.label} ${formatTime(wait.end - wait.start)}`;
      const width = context.measureText(label).width;
      const x = (Math.max(left, view.left) + Math.min(right, view.right) - width) / 2;
      this.box("quiet", left, middle, right - left, 1);
      if (x < Math.max(left, view.left) + 12) return;
      this.box("surface", x - 6, middle - 7, width + 12, 14);
      this.write("faint", label, x, middle + 0.5, Infinity);
    });
  }

  /**
   * Two rings, so that it shows on any colour.
   * @param {Bar} bar
   * @param {number} y
   * @param {number} height
   */
  ring(bar, y, height) {
    const { context } = this;
    this.eachVisible([bar], (_, left, right) => {
      const width = Math.max(right - left - 1, 1);
      context.strokeStyle = themed("accent");
      context.lineWidth = 2;
      context.strokeRect(left - 1, y - 1, width + 2, height + 2);
      context.strokeStyle = themed("surface");
      context.lineWidth = 1;
      if (width > DETAIL_WIDTH) context.strokeRect(left + 0.5, y + 0.5, width - 1, height - 1);
    });
  }

  /**
   * Shades a stretch of time from top to bottom.
   * @param {Span} span
   * @param {number} height of the chart
   */
  band(span, height) {
    const { view } = this;
    const left = Math.max(view.xOf(span.start), view.left);
    const width = Math.min(view.xOf(span.end), view.right) - left;
    if (width > 0 && width < 0.9 * (view.right - view.left)) this.box("band", left, 0, width, height);
  }

  /**
   * @param {Row} row
   * @param {number} top
   * @param {Bar | undefined} selected
   * @param {boolean} fades a search fades the other bars, rather than outline its matches
   */
  row(row, top, selected, fades) {
    const gap = row.height >= 20 ? 2 : row.height >= 10 ? 1 : 0.5;
    const [y, height] = [top + Math.floor(gap), row.height - 2 * gap];

    this.context.globalAlpha = row.matches && fades ? 0.2 : 1;
    this.waits(row.waits ?? [], y + (height >> 1));
    this.bars(row.bars, y, height);
    this.outlines("ink", row.critical ?? [], y, height);
    this.context.globalAlpha = 1;
    if (!fades) this.outlines("match", row.matches ?? [], y, height);
    else if (row.matches) this.bars(row.matches, y, height);
    paintCrosses(this, row.failed ?? [], y, height);
    if (selected) this.ring(selected, y, height);
  }

  /**
   * @param {Row} row
   * @param {number} top
   */
  rowLabel(row, top) {
    if (row.parted) this.box("line", 0, top - Math.ceil(PARTING / 2), this.view.right, 1);
    this.write(row.strong ? "ink" : "faint", row.label, 12, top + row.height / 2 + 0.5, this.view.left - 18);
  }
}
