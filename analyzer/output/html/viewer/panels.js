// Opens a job or a moment of memory below the timeline, and takes the focus there and back.

import { arrowsOf } from "./arrows.js";
import { Dependencies } from "./dependencies.js";
import { focusInView } from "./dom.js";
import { JobPanel } from "./job_panel.js";
import { MemoryPanel } from "./memory.js";

/** @import { Chart } from "./chart.js" */
/** @import { Build, Job, Moment, Process, Subject } from "./data.js" */

/** How much of a panel a click in the timeline brings into view. More would move the timeline from under the mouse. */
const GLIMPSE_PIXELS = 200;

export class Panels {
  /**
   * @param {Build} build
   * @param {Chart} overview
   * @param {() => void} onChange called before the page scrolls
   */
  constructor(build, overview, onChange) {
    this.build = build;
    this.overview = overview;
    this.onChange = onChange;
    this.dependencies = new Dependencies(build);
    this.job = new JobPanel(build, (job, subject) => this.goToJob(job, subject));
    this.memory = new MemoryPanel(build, (process) => this.goToProcess(process));
    /** What had the focus before a panel took it. */
    this.opener = /** @type {Element | null} */ (null);
  }

  /** The panel that is open, if any. */
  get card() {
    return [this.job.card, this.memory.card].find((card) => !card.hidden);
  }

  /**
   * @param {Job} job
   * @param {Subject} [subject]
   */
  showJob(job, subject) {
    const neighbours = this.dependencies.of(job);
    this.memory.close();
    this.job.open(job, neighbours, subject);
    this.overview.mark(job);
    this.overview.annotate(arrowsOf(job, neighbours), null);
  }

  /** @param {Moment} moment */
  showMoment(moment) {
    this.hide();
    this.memory.open(moment);
    this.overview.annotate([], moment.time);
  }

  hide() {
    this.job.close();
    this.memory.close();
    this.overview.mark(null);
    this.overview.annotate([], null);
  }

  /** Scrolls towards the open panel, but leaves the focus where it is, and on the screen. */
  approach() {
    const [card, focused] = [this.card, document.activeElement];
    if (!card || !focused) return;
    const { top, bottom } = card.getBoundingClientRect();
    const byKeyboard = focused.matches(":focus-visible");
    const hidden = (byKeyboard ? bottom : Math.min(top + GLIMPSE_PIXELS, bottom)) - innerHeight;
    const pixels = Math.min(hidden, focused.getBoundingClientRect().top - 10);
    this.opener = null;
    if (pixels > 0) scrollBy({ top: pixels, behavior: byKeyboard ? "instant" : "smooth" });
  }

  /** Brings the whole of the open panel into view, and gives it the focus. */
  enter() {
    const { card } = this;
    if (!card) return;
    const focused = document.activeElement;
    if (![this.job.card, this.memory.card].some((each) => each.contains(focused))) this.opener = focused;
    this.onChange();
    card.scrollIntoView({ block: "nearest" });
    focusInView(card === this.job.card ? this.job.chart.frame : card);
  }

  /**
   * @param {Job} job
   * @param {Subject} [subject]
   */
  goToJob(job, subject) {
    this.showJob(job, subject);
    this.enter();
  }

  /** @param {Process} process */
  goToProcess(process) {
    this.goToJob(this.build.jobs[process.job], process);
  }

  /** @param {Moment} moment */
  goToMoment(moment) {
    this.showMoment(moment);
    this.overview.view.include(moment.time);
    this.enter();
  }

  /** Closes the panel. The focus returns to the link that opened it, or else to the timeline. */
  leave() {
    const { opener } = this;
    this.hide();
    this.opener = null;
    focusInView(opener instanceof HTMLButtonElement && opener.checkVisibility() ? opener : this.overview.frame);
  }
}
