import { Chart } from "./chart.js";
import { curvesOf } from "./curves.js";
import { readBuild } from "./data.js";
import { byId } from "./dom.js";
import { formatMoment } from "./format.js";
import { pressKey } from "./gestures.js";
import { JobPanel } from "./job_panel.js";
import { overviewRows } from "./overview.js";
import { Search } from "./search.js";
import { showSummary } from "./summary.js";
import { Tables } from "./tables.js";
import { followTheme } from "./theme.js";

/** @import { Job, Subject } from "./data.js" */

const build = readBuild(JSON.parse(byId("data").textContent ?? ""));
const panel = new JobPanel();
const overview = new Chart(byId("overview"), 104, (subject) => subject.kind === "job" && openJob(subject));
const search = new Search(build, highlightMatches, ({ job, subject }) => openJob(job, subject));

/**
 * @param {Job} job
 * @param {Subject} [subject]
 */
function openJob(job, subject) {
  panel.open(job, subject);
  overview.mark(job);

  // Scroll as far as it takes to see some of the panel, so that the timeline stays in view.
  const hiddenPixels = panel.card.getBoundingClientRect().top + 200 - innerHeight;
  if (hiddenPixels > 0) scrollBy({ top: hiddenPixels, behavior: "smooth" });
}

function closeJob() {
  panel.close();
  overview.mark(null);
}

/** @param {Set<Subject> | null} subjects */
function highlightMatches(subjects) {
  overview.highlight(subjects);
  panel.highlight(subjects);
}

/** @param {string} name */
function findInTimeline(name) {
  search.lookFor(`"${name}"`);
  search.visit(1);
  byId("timeline").scrollIntoView({ block: "nearest" });
}

function showRange() {
  const { start, end } = overview.view;
  byId("range").textContent = [start, end].map((time) => formatMoment(time, (end - start) / 100, end)).join(" to ");
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const focused = document.activeElement;
  const chart = focused === panel.chart.frame ? panel.chart : overview;
  const scrollsPage = focused !== chart.frame && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey) return;

  if (event.key === "Escape") {
    if (search.box.value) search.lookFor("");
    else closeJob();
    overview.frame.focus({ preventScroll: true });
  } else if (focused === search.box) {
    return;
  } else if (event.key === "/") {
    event.preventDefault();
    search.box.select();
  } else if (event.key === "Enter" && focused === overview.frame && panel.job) {
    panel.chart.frame.focus();
  } else if (!scrollsPage) {
    pressKey(chart, event);
  }
}

function showTimeline() {
  const { jobs } = build;
  const start = jobs.reduce((least, job) => Math.min(least, job.start), 0);
  const end = jobs.reduce((most, job) => Math.max(most, job.end), build.run.span ?? 0);

  byId("timeline").hidden = jobs.length === 0;
  overview.onDraw = showRange;
  overview.show({ start, end }, overviewRows(build), curvesOf(build));
  if (jobs.length === 1) panel.open(jobs[0]);
}

followTheme(byId("theme"), () => [overview, panel.chart].forEach((chart) => chart.redraw()));
showSummary(build, (process) => openJob(build.jobs[process.job], process));
showTimeline();
new Tables(build, findInTimeline);

byId("zoom-in").addEventListener("click", () => overview.zoom(2));
byId("zoom-out").addEventListener("click", () => overview.zoom(0.5));
byId("zoom-reset").addEventListener("click", () => overview.zoom(0));
byId("job-close").addEventListener("click", closeJob);
document.addEventListener("keydown", handleKey);
