import { Chart } from "./chart.js";
import { longest } from "./data.js";
import { byId } from "./dom.js";
import { factsOf } from "./facts.js";
import { counted, formatTime } from "./format.js";
import { jobRows } from "./job_rows.js";

/** @import { Job, Subject } from "./data.js" */

/** @param {Job} job */
function describeJob(job) {
  const inners = job.processes.flatMap((process) => process.inner).concat(job.strays);
  const phases = inners.filter((inner) => inner.kind === "phase").length;
  return [
    formatTime(job.end - job.start),
    job.processes.length > 0 && counted(job.processes.length, "process"),
    phases > 0 && counted(phases, "phase"),
    inners.length > phases && counted(inners.length - phases, "GC pause"),
    job.failed && "failed",
    job.critical && "on the critical path",
  ].filter(Boolean).join(" · ");
}

/** One job, opened into its processes, threads, phases and pauses. */
export class JobPanel {
  constructor() {
    this.card = byId("job");
    this.chart = new Chart(byId("job-chart"), 150, (subject) => this.showFacts(subject));
    this.job = /** @type {Job | null} */ (null);
    this.matches = /** @type {Set<Subject> | null} */ (null);
  }

  /**
   * @param {Job} job
   * @param {Subject} [subject] to show first, rather than its busiest process
   */
  open(job, subject) {
    this.card.hidden = false;
    if (job !== this.job) {
      this.job = job;
      byId("job-name").textContent = job.name;
      byId("job-figures").textContent = describeJob(job);
      this.chart.show(job, jobRows(job));
      this.chart.highlight(this.matches);
    }
    this.pick(subject ?? job.processes.find((process) => process.failed) ?? job.busiest ?? longest(job.strays, 1)[0]);
    if (!subject) this.chart.zoom(0);
  }

  /** @param {Subject} subject */
  pick(subject) {
    this.showFacts(subject);
    this.chart.mark(subject);
  }

  /** @param {Subject} subject */
  showFacts(subject) {
    if (subject.kind === "job" || !this.job) return;
    byId("facts").replaceChildren(...factsOf(subject, this.job, (other) => {
      this.pick(other);
      this.chart.frame.focus({ preventScroll: true });
    }));
  }

  close() {
    this.card.hidden = true;
    this.job = null;
  }

  /** @param {Set<Subject> | null} matches */
  highlight(matches) {
    this.matches = matches;
    this.chart.highlight(matches);
  }
}
