// The rows of the whole build: its critical path, and each host's jobs and build tools in lanes.

/** @import { Build, Job, Process } from "./data.js" */
/** @import { Bar, Patch, Row } from "./rows.js" */

const LANES_HEIGHT = 450;

/**
 * Colours each moment by the process that started last among those running.
 * @param {Process[]} processes
 */
function patchesOf(processes) {
  /** @type {Patch[]} */
  const patches = [];
  /** @type {Process[]} */
  const running = [];
  let now = -Infinity;

  for (const next of [...[...processes].sort((a, b) => a.start - b.start), null]) {
    const until = next?.start ?? Infinity;
    for (let top = running.at(-1); top && now < until; top = running.at(-1)) {
      const end = Math.min(top.end, until);
      const last = patches.at(-1);
      if (end <= now) running.pop();
      else if (last?.colour === top.role && last.end === now) last.end = end;
      else patches.push({ start: now, end, colour: top.role });
      now = Math.max(now, end);
    }
    now = until;
    if (next) running.push(next);
  }
  return patches;
}

/**
 * @param {Job} job
 * @returns {Bar}
 */
function jobBar(job) {
  /** @type {Patch[] | undefined} */
  let known;
  const patches = job.launches || job.processes.length < 2 ? undefined : () => (known ??= patchesOf(job.processes));
  return { start: job.start, end: job.end, label: job.name, colour: job.role, subject: job, patches };
}

/**
 * @param {Build} build
 * @returns {Row[]}
 */
function pathRows({ path, jobs }) {
  /** @type {Bar[]} */
  const bars = [];
  /** @type {Bar[]} */
  const waits = [];
  for (const { job, name, role, start, end, queued } of path) {
    const before = bars.at(-1)?.end ?? 0;
    if (job === null || end < before) continue;
    const bar = { start: Math.max(start, before), end, label: name, colour: role, subject: jobs[job] };
    bars.push(bar);
    if (queued > 0) waits.push({ ...bar, start: Math.max(start - queued, before), end: bar.start, label: "queued" });
  }
  return bars.length > 0 && jobs.length > 1 ? [{ label: "Critical path", height: 28, bars, waits, strong: true }] : [];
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
 * @param {string | null} host if the lane is the first of one among several
 */
function laneLabel({ launches, lane }, height, host) {
  if (lane < 0) return "Profile";
  if (lane === 0) return host ?? (launches ? "Build tools" : "Jobs");
  return launches || (height < 13 && (lane + 1) % 4 !== 0) ? "" : String(lane + 1);
}

/**
 * @param {Build} build
 * @returns {Row[]}
 */
export function overviewRows(build) {
  const lanes = lanesOf(build.jobs);
  const height = Math.min(28, Math.max(8, Math.floor(LANES_HEIGHT / lanes.length)));
  const path = pathRows(build);

  return path.concat(lanes.map((jobs, index) => {
    const [first] = jobs;
    const startsHost = first.host !== lanes[index - 1]?.[0].host;
    const bars = jobs.map(jobBar);
    for (const job of jobs) job.row = path.length + index;
    return {
      label: laneLabel(first, height, startsHost && build.hosts.length > 1 ? first.host : null),
      height: Math.max(first.launches ? Math.min(height, 16) : height, first.lane <= 0 ? 14 : 0),
      bars,
      critical: bars.filter((_, at) => jobs[at].critical && path.length > 0),
      failed: bars.filter((_, at) => jobs[at].failed),
      strong: first.lane <= 0,
      parted: first.lane <= 0,
    };
  }));
}
