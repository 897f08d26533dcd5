import { Chart } from "./chart.js";
import { leadOf, subjectsOf } from "./data.js";
import { byId, element, expandable, link } from "./dom.js";
import { factsOf } from "./facts.js";
import { counted, formatTime } from "./format.js";
import { jobRows } from "./job_rows.js";
import { describeWhy } from "./why.js";

/** @import { Build, Inner, Job, Process, Subject } from "./data.js" */
/** @import { Neighbour, Neighbours } from "./dependencies.js" */

const NEIGHBOURS_SHOWN = 6;

/** @param {Job} job */
function describeJob(job) {
  const subjects = subjectsOf(job);
  /** @type {(kind: string, noun: string) => string} */
  const tally = (kind, noun) => {
    const count = subjects.filter((subject) => subject.kind === kind).length;
    return count > 0 ? counted(count, noun) : "";
  };
  return [
    formatTime(job.end - job.start),
    tally("process", "process"),
    tally("phase", "phase"),
    tally("pause", "GC pause"),
    job.failed && "failed",
    job.critical && "on the critical path",
  ].filter(Boolean).join(" · ");
}

/** One job, opened into its processes, threads, phases and pauses. */
export class JobPanel {
  /**
   * @param {Build} build
   * @param {(job: Job, subject?: Subject) => void} onFollow called for a link, which may lead to another job
   */
  constructor(build, onFollow) {
    this.build = build;
    this.onFollow = onFollow;
    this.card = byId("job");
    this.chart = new Chart(byId("job-chart"), 150, (subject) => this.showFacts(subject));
    this.chart.fades = false;
    this.job = /** @type {Job | null} */ (null);
    this.subject = /** @type {Process | Inner | null} */ (null);
    this.matches = /** @type {Set<Subject> | null} */ (null);
  }

  /**
   * @param {Job} job
   * @param {Neighbours} neighbours
   * @param {Subject} [subject] to show first, rather than its lead
   */
  open(job, { needs, neededBy }, subject) {
    this.card.hidden = false;
    if (job !== this.job) {
      this.job = job;
      byId("job-name").textContent = job.name;
      byId("job-figures").textContent = describeJob(job);
      byId("job-links").replaceChildren(
        ...job.why ? [element("dt", {}, "Why it ran"), element("dd", {}, ...describeWhy(job.why, this.onFollow))] : [],
        ...this.neighbourList("Needs", "needs", needs), ...this.neighbourList("Needed by", "needed", neededBy));
      this.chart.show(job, jobRows(job));
      this.chart.highlight(this.matches);
    }
    this.showFacts(subject ?? leadOf(job));
    this.chart.mark(this.subject);
    if (!subject) this.chart.zoom(0);
  }

  /**
   * @param {string} term
   * @param {string} className names the colour of their arrows
   * @param {Neighbour[]} neighbours
   */
  neighbourList(term, className, neighbours) {
    if (neighbours.length === 0) return [];
    const list = expandable(element("ul"), neighbours, NEIGHBOURS_SHOWN, ({ job, inferred }) =>
      [link(() => this.onFollow(job), job.name), inferred ? element("small", {}, "inferred") : ""]);
    return [element("dt", { className }, term), element("dd", {}, list)];
  }

  /** @param {Subject} subject */
  showFacts(subject) {
    const { build, job } = this;
    if (subject.kind === "job" || !job) return;
    this.subject = subject;
    byId("facts").replaceChildren(...factsOf(subject, job, build, (other) =>
      this.onFollow(other.kind === "process" ? build.jobs[other.job] : job, other)));
  }

  close() {
    this.card.hidden = true;
    this.job = this.subject = null;
  }

  /** @param {Set<Subject> | null} matches */
  highlight(matches) {
    this.matches = matches;
    this.chart.highlight(matches);
  }
}
