// The rows of the whole build: its critical path, its build tools, and its jobs in lanes.

/** @import { Build, Job } from "./data.js" */
/** @import { Bar, Row } from "./rows.js" */

const LANES_HEIGHT = 450;

/**
 * @param {Job} job
 * @returns {Bar}
 */
function jobBar(job) {
  const parts = job.launches || job.processes.length < 2 ? undefined : job.processes;
  return { start: job.start, end: job.end, label: job.name, colour: job.role, subject: job, parts };
}

/**
 * @param {Build} build
 * @returns {Row[]}
 */
function pathRows({ path, jobs }) {
  /** @type {Bar[]} */
  const bars = [];
  for (const { job, name, role, start, end } of path) {
    const from = Math.max(start, bars[bars.length - 1]?.end ?? start);
    if (job !== null && from <= end) bars.push({ start: from, end, label: name, colour: role, subject: jobs[job] });
  }
  return bars.length > 0 && jobs.length > 1 ? [{ label: "Critical path", height: 26, bars, strong: true }] : [];
}

/**
 * @param {Job[]} jobs by host, kind and start
 * @returns {Job[][]}
 */
function lanesOf(jobs) {
  /** @type {Job[][]} */
  const lanes = [];
  let first = 0;
  jobs.forEach((job, index) => {
    const before = jobs[index - 1];
    if (job.host !== before?.host || job.launches !== before.launches || job.lane < 0) first = lanes.length;
    (lanes[first + Math.max(job.lane, 0)] ??= []).push(job);
  });
  return lanes;
}

/**
 * @param {Job} job the first of the lane
 * @param {number} height
 * @param {boolean} manyHosts
 */
function laneLabel({ host, launches, lane }, height, manyHosts) {
  if (lane < 0) return "Profile";
  if (lane === 0) return manyHosts && host ? host : launches ? "Build tools" : "Jobs";
  return launches || (height < 13 && (lane + 1) % 4 !== 0) ? "" : String(lane + 1);
}

/**
 * @param {Build} build
 * @returns {Row[]}
 */
export function overviewRows(build) {
  const lanes = lanesOf(build.jobs);
  const manyHosts = new Set(build.jobs.filter((job) => job.lane >= 0).map((job) => job.host)).size > 1;
  const height = Math.min(28, Math.max(8, Math.floor(LANES_HEIGHT / lanes.length)));

  return pathRows(build).concat(lanes.map((jobs) => {
    const [first] = jobs;
    const bars = jobs.map(jobBar);
    return {
      label: laneLabel(first, height, manyHosts),
      height: first.launches ? Math.min(height, 16) : height,
      bars,
      outlined: build.jobs.length > 1 ? bars.filter((_, index) => jobs[index].critical) : [],
      strong: first.lane <= 0,
    };
  }));
}
