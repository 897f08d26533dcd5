import { Address } from "./address.js";
import { Chart } from "./chart.js";
import { curvesOf } from "./curves.js";
import { readBuild, subjectsOf } from "./data.js";
import { byId, focusInView } from "./dom.js";
import { showFindings } from "./findings.js";
import { formatMoment } from "./format.js";
import { pressKey } from "./gestures.js";
import { overviewRows } from "./overview.js";
import { Panels } from "./panels.js";
import { Search } from "./search.js";
import { showSummary } from "./summary.js";
import { Tables } from "./tables.js";
import { followTheme } from "./theme.js";

/** @import { View } from "./address.js" */
/** @import { Job, Moment, Subject } from "./data.js" */

const build = readBuild(JSON.parse(byId("data").textContent ?? ""));
const address = new Address(describeView, restoreView);
const overview = new Chart(byId("overview"), 104, (subject) => subject.kind === "job" && previewJob(subject));
const panels = new Panels(build, overview, () => address.save());
const search = new Search(build, highlightMatches, ({ job, subject }) => previewJob(job, subject));
const tables = new Tables(build, findInTimeline);

/**
 * Opens a job while the reader stays in the timeline or the search box.
 * @param {Job} job
 * @param {Subject} [subject]
 */
function previewJob(job, subject) {
  panels.showJob(job, subject);
  panels.approach();
}

/** @param {Moment} moment */
function previewMoment(moment) {
  panels.showMoment(moment);
  panels.approach();
}

/** @param {Set<Subject> | null} subjects */
function highlightMatches(subjects) {
  overview.highlight(subjects);
  panels.job.highlight(subjects);
}

/** @param {Job | string} target a job, or a query that has a match */
function findInTimeline(target) {
  if (typeof target !== "string") return panels.goToJob(target);
  search.lookFor(target);
  const match = search.visit(0);
  if (match) panels.goToJob(match.job, match.subject);
}

/** @param {string} title */
function goToTable(title) {
  const tab = tables.choose(title);
  byId("totals").scrollIntoView({ block: "nearest" });
  if (tab) focusInView(tab);
}

/** @returns {View} */
function describeView() {
  const { job, subject, chart } = panels.job;
  const { moment } = panels.memory;
  return {
    search: search.query,
    match: search.visited < 0 ? "" : String(search.visited + 1),
    zoom: overview.view.stretch,
    ...tables.choice,
    ...(job && subject &&
      { job: String(job.index), select: String(subjectsOf(job).indexOf(subject)), jobZoom: chart.view.stretch }),
    memory: moment ? (moment === build.kill?.moment ? "kill" : String(build.memory.moments.indexOf(moment))) : "",
  };
}

/** @param {View} view */
function restoreView(view) {
  const job = build.jobs[Number(view.job || NaN)];
  const moment = view.memory === "kill" ? build.kill?.moment : build.memory.moments[Number(view.memory || NaN)];

  if (search.query !== (view.search ?? "")) search.lookFor(view.search ?? "");
  search.visit(Number(view.match) - 1);
  tables.choose(view.tab, view.sort);
  if (job) {
    panels.showJob(job, subjectsOf(job)[Number(view.select)]);
    panels.job.chart.zoomTo(view.jobZoom);
  } else if (moment) {
    panels.showMoment(moment);
  } else if (panels.card) {
    panels.leave();
  }
  overview.zoomTo(view.zoom);
  panels.enter();
}

function showRange() {
  const { start, end } = overview.view;
  byId("range").textContent = [start, end].map((time) => formatMoment(time, (end - start) / 100, end)).join(" to ");
  address.saveSoon();
}

function pressEscape() {
  if (document.activeElement === search.box) focusInView(overview.frame);
  if (search.query) search.lookFor("");
  else if (panels.card) panels.leave();
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const focused = document.activeElement;
  const chart = panels.job.card.contains(focused) ? panels.job.chart : overview;
  const scrollsPage = focused !== chart.frame && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey) return;

  if (event.key === "Escape") {
    pressEscape();
  } else if (focused === search.box) {
    return;
  } else if (event.key === "/") {
    event.preventDefault();
    focusInView(search.box);
    search.box.select();
  } else if (event.key === "Enter" && focused === overview.frame) {
    panels.enter();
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
  panels.job.chart.onDraw = () => address.saveSoon();
  overview.show({ start, end }, overviewRows(build), curvesOf(build, previewMoment));
}

function showFirstView() {
  const isFresh = !history.state && !location.hash;
  address.load();
  if (!isFresh || build.jobs.length !== 1) return;
  panels.showJob(build.jobs[0]);
  address.save(false);
}

followTheme(byId("theme"), () => [overview, panels.job.chart].forEach((chart) => chart.redraw()));
showSummary(build, (moment) => panels.goToMoment(moment));
showFindings(build, {
  process: (process) => panels.goToProcess(process), moment: (moment) => panels.goToMoment(moment), table: goToTable,
});
showTimeline();
showFirstView();

byId("zoom-in").addEventListener("click", () => overview.zoom(2));
byId("zoom-out").addEventListener("click", () => overview.zoom(0.5));
byId("zoom-reset").addEventListener("click", () => overview.zoom(0));
for (const id of ["job-close", "memory-close"]) byId(id).addEventListener("click", () => panels.leave());
document.addEventListener("keydown", handleKey);
