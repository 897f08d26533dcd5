// The build, from the data that output/export/page_*.c writes. Times are
// nanoseconds from the start of the run, and sizes are bytes.

/** @import { Figure } from "./format.js" */

/**
 * A step of the build, or a build tool that launches steps.
 * @typedef {object} Job
 * @property {"job"} kind
 * @property {string} name
 * @property {string} role what most of its time went to
 * @property {string | null} host
 * @property {boolean} launches
 * @property {boolean} critical
 * @property {boolean} failed
 * @property {number} lane among the jobs of its host and kind
 * @property {number} start
 * @property {number} end
 * @property {Process[]} processes parents first
 * @property {Process | null} busiest
 * @property {Inner[]} strays what a profile holds outside any process
 */

/** @typedef {ReturnType<typeof readProcess>} Process */
/** @typedef {ReturnType<typeof readPhase>} Phase */
/** @typedef {ReturnType<typeof readPause>} Pause */
/** @typedef {Phase | Pause} Inner */
/** @typedef {Job | Process | Inner} Subject */
/** @typedef {ReturnType<typeof readBuild>} Build */

export const FLAGS = {
  forked: 1, inPlace: 2, opaque: 4, unfinished: 8, rssIsBound: 16, truncated: 32, approximate: 64,
};

/** @type {string[]} */
let strings = [];

/** @param {number} index */
const text = (index) => strings[index];

/** @param {Figure} index */
const optionalText = (index) => (index === null ? null : strings[index]);

/**
 * @param {[Figure, Figure, number, number, number, number]} row
 * @returns {Job}
 */
function readJob([name, host, launches, lane, start, wall]) {
  return {
    kind: "job", name: optionalText(name) ?? "", role: "other", host: optionalText(host), launches: launches === 1,
    critical: false, failed: false, lane, start, end: start + wall, processes: [], busiest: null, strays: [],
  };
}

/**
 * @param {[number, Figure, number, number, number, Figure, Figure, number[], number[], number, number, number,
 *   Figure, Figure, Figure, number, Figure, number, number]} row
 */
function readProcess([id, parent, job, tool, role, unit, cwd, argv, stack, start, wall, self, cpu, rss, parentRss,
  pid, exitCode, signal, flags]) {
  return {
    kind: /** @type {const} */ ("process"),
    id, parent, job, name: text(tool), role: text(role), unit: optionalText(unit), cwd: optionalText(cwd),
    words: argv.map(text), stack: stack.map(text), start, end: start + wall, self, cpu, rss, parentRss,
    pid, exitCode, signal, flags, failed: false,
    inner: /** @type {Inner[]} */ ([]),
  };
}

/** @param {[Figure, Figure, number, number[], number, number, Figure, Figure, Figure, Figure, Figure, Figure]} row */
function readPhase([process, thread, name, args, start, wall, self, gc, cpu, allocated, rssStart, rssEnd]) {
  return {
    kind: /** @type {const} */ ("phase"),
    process, thread: optionalText(thread), name: text(name), words: args.map(text), start, end: start + wall,
    self, gc, cpu, allocated, rssStart, rssEnd,
  };
}

/** @param {[Figure, Figure, Figure, number, number]} row */
function readPause([process, name, cause, start, wall]) {
  return {
    kind: /** @type {const} */ ("pause"),
    process, name: optionalText(name) ?? "GC", words: cause === null ? [] : [text(cause)], start, end: start + wall,
  };
}

/** @param {[Figure, number, number, number, number, number]} row */
function readPathStep([job, name, role, start, wall, queued]) {
  return { job, name: text(name), role: text(role), start, end: start + wall, queued };
}

/**
 * @param {[number, ...Figure[]]} row
 * @returns {[string, ...Figure[]]}
 */
function readTotal([name, ...figures]) {
  return [text(name), ...figures];
}

/**
 * @typedef {object} Data
 * @property {{command: number[], source: Figure, host: Figure, date: Figure, cores: Figure, exitCode: Figure,
 *   signal: Figure, runs: number, span: Figure, wall: Figure, gc: Figure, minDuration: number,
 *   unfinished: boolean, redacted: boolean}} run
 * @property {{processes: number, cpu: Figure, linkerWait: Figure, linking: Figure}} seen
 * @property {number[]} notes
 * @property {number[]} failures the processes where the build went wrong
 * @property {{text: number, stake: number, process: Figure}[]} findings
 * @property {number[]} cores busy in equal slices of the run's span
 * @property {{peak: Figure, at: Figure, estimated: boolean, curve: number[]}} memory
 * @property {Record<string, Parameters<typeof readTotal>[0][]>} totals
 * @property {Parameters<typeof readJob>[0][]} jobs
 * @property {Figure} pathWall
 * @property {Parameters<typeof readPathStep>[0][]} path
 * @property {Parameters<typeof readProcess>[0][]} processes
 * @property {Parameters<typeof readPhase>[0][]} phases
 * @property {Parameters<typeof readPause>[0][]} pauses
 * @property {string[]} strings
 */

/**
 * @param {Job} job
 * @param {Process} process
 */
function joinJob(job, process) {
  job.processes.push(process);
  if (job.busiest && job.busiest.self >= process.self) return;
  job.busiest = process;
  job.role = process.role;
  if (job.launches) job.name = process.unit ? `${process.name} ${process.unit}` : process.name;
}

/**
 * A job for what a profile holds outside any process.
 * @param {Inner[]} strays
 * @param {string} name
 * @returns {Job}
 */
function strayJob(strays, name) {
  const start = strays.reduce((least, stray) => Math.min(least, stray.start), Infinity);
  const end = strays.reduce((most, stray) => Math.max(most, stray.end), start);
  return { ...readJob([null, null, 0, -1, start, end - start]), name, role: "compile", strays };
}

/**
 * @template {{start: number, end: number}} Span
 * @param {Span[]} spans
 * @param {number} count
 */
export function longest(spans, count) {
  return [...spans].sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, count);
}

/** @param {Data} data */
export function readBuild(data) {
  strings = data.strings;
  const jobs = data.jobs.map(readJob);
  const path = data.path.map(readPathStep);
  const source = optionalText(data.run.source);

  /** @type {Map<Figure, Process>} */
  const processes = new Map();
  for (const process of data.processes.map(readProcess)) {
    processes.set(process.id, process);
    joinJob(jobs[process.job], process);
  }
  for (const step of path) {
    if (step.job !== null) jobs[step.job].critical = true;
  }
  const failures = data.failures.flatMap((id) => processes.get(id) ?? []);
  for (const process of failures) process.failed = jobs[process.job].failed = true;

  /** @type {Inner[]} */
  const strays = [];
  for (const inner of [...data.phases.map(readPhase), ...data.pauses.map(readPause)]) {
    (processes.get(inner.process)?.inner ?? strays).push(inner);
  }
  if (strays.length > 0) jobs.push(strayJob(strays, source ?? "profile"));

  return {
    run: { ...data.run, command: data.run.command.map(text), source, host: optionalText(data.run.host) },
    seen: data.seen,
    notes: data.notes.map(text),
    findings: data.findings.map((finding) => ({ ...finding, text: text(finding.text) })),
    cores: data.cores,
    memory: data.memory,
    totals: new Map(Object.entries(data.totals).map(([key, rows]) => [key, rows.map(readTotal)])),
    pathWall: data.pathWall,
    hosts: [...new Set(jobs.flatMap((job) => job.host ?? []))],
    jobs, path, processes, failures, strings,
  };
}
