/** @import { Span } from "./rows.js" */

const SHORTEST_VIEW_NS = 1000;

/** The stretch of time that a chart shows, and the pixels that it takes. */
export class Viewport {
  /** @param {Span} whole */
  constructor(whole) {
    this.whole = { start: whole.start, end: Math.max(whole.end, whole.start + SHORTEST_VIEW_NS) };
    this.start = this.whole.start;
    this.end = this.whole.end;
    this.left = 0;
    this.right = 1;
  }

  get nsPerPixel() {
    return (this.end - this.start) / (this.right - this.left);
  }

  get showsAll() {
    return this.start <= this.whole.start && this.end >= this.whole.end;
  }

  /** What is in view, as text for an address. It is empty for the whole. */
  get stretch() {
    return this.showsAll ? "" : `${Math.round(this.start)}..${Math.round(this.end)}`;
  }

  set stretch(text) {
    const [start, end] = text.split("..").map(Number);
    if (Number.isFinite(end - start)) this.show(start, end - start);
    else this.fit(this.whole, 1);
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + (time - this.start) / this.nsPerPixel;
  }

  /**
   * Like xOf(), but kept near the canvas, which draws huge shapes badly.
   * @param {number} time
   */
  nearX(time) {
    return Math.min(Math.max(this.xOf(time), this.left - 8), this.right + 8);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.start + (x - this.left) * this.nsPerPixel;
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  show(start, length) {
    const { whole } = this;
    length = Math.min(Math.max(length, SHORTEST_VIEW_NS), whole.end - whole.start);
    this.start = Math.max(Math.min(start, whole.end - length), whole.start);
    this.end = this.start + length;
  }

  /**
   * @param {number} factor above 1 to look closer
   * @param {number} time which keeps its place
   */
  zoom(factor, time) {
    factor = Math.min(factor, (this.end - this.start) / SHORTEST_VIEW_NS);
    this.show(time - (time - this.start) / factor, (this.end - this.start) / factor);
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.show(this.start + pixels * this.nsPerPixel, this.end - this.start);
  }

  /**
   * @param {Span} span
   * @param {number} share of the width that it is to take
   */
  fit(span, share) {
    const length = Math.max((span.end - span.start) / share, SHORTEST_VIEW_NS);
    this.show((span.start + span.end - length) / 2, length);
  }

  /**
   * Moves no more than it must for `span` to be seen.
   * @param {Span} span
   */
  reveal(span) {
    const share = (span.end - span.start) / (this.end - this.start);
    if (share < 0.004) this.fit(span, 0.05);
    else if (span.end <= this.start || span.start >= this.end) this.fit(span, Math.min(share, 0.9));
  }

  /**
   * Pans to `time` if it is out of view.
   * @param {number} time
   */
  include(time) {
    if (time < this.start || time > this.end) this.show(time - (this.end - this.start) / 2, this.end - this.start);
  }

  /** A round time between ticks that leaves room for their labels. */
  get tickStep() {
    const least = 90 * this.nsPerPixel;
    const unit = least > 60e9 ? 60e9 : 1;
    const power = unit * 10 ** Math.floor(Math.log10(least / unit));
    const factors = power === 10e9 ? [1, 2, 3, 6] : [1, 2, 5, 10];
    return power * (factors.find((factor) => factor * power >= least) ?? 10);
  }
}
