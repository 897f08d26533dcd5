// The build, from the data that output/html/page_*.c writes. Times are
// nanoseconds from the start of the run, and sizes are bytes.

/** @import { Figure } from "./format.js" */

/**
 * A step of the build, or a build tool that launches steps.
 * @typedef {object} Job
 * @property {"job"} kind
 * @property {number} index in the build's jobs
 * @property {string} name
 * @property {string} role what most of its time went to
 * @property {string | null} host
 * @property {boolean} launches
 * @property {boolean} critical
 * @property {boolean} failed
 * @property {number} lane among the jobs of its host and kind
 * @property {number} row in the timeline, once that is laid out
 * @property {number} start
 * @property {number} end
 * @property {Process[]} processes parents first
 * @property {Process | null} busiest
 * @property {Inner[]} strays what a profile holds outside any process
 * @property {Why | null} why it ran, if the build was recorded with --files
 */

/**
 * @typedef {object} Why
 * @property {Cause} cause the costliest
 * @property {number} causes how many the job has
 * @property {string | null} previousName of the step that passed the cause on to it
 * @property {Job | undefined} previous that step, if it is listed
 */

/** @typedef {ReturnType<typeof readProcess>} Process */
/** @typedef {ReturnType<typeof readPhase>} Phase */
/** @typedef {ReturnType<typeof readPause>} Pause */
/** @typedef {Phase | Pause} Inner */
/** @typedef {Job | Process | Inner} Subject */
/** @typedef {{process: Figure, name: string, bytes: number}} Holder */
/** @typedef {ReturnType<typeof readCause>} Cause */
/** @typedef {ReturnType<typeof readMoment>} Moment */
/** @typedef {ReturnType<typeof readBuild>} Build */

export const FLAGS = {
  forked: 1, inPlace: 2, opaque: 4, unfinished: 8, rssIsBound: 16, truncated: 32, approximate: 64,
  parentUnlisted: 128, killed: 256,
};

/** The word that a search finds every failure by. */
export const FAILED = "failed";

/** @type {string[]} */
let strings = [];

/** @param {number} index */
const text = (index) => strings[index];

/** @param {Figure} index */
const optionalText = (index) => (index === null ? null : strings[index]);

/**
 * @param {[Figure, Figure, number, number, number, number]} row
 * @param {number} index
 * @returns {Job}
 */
function readJob([name, host, launches, lane, start, wall], index) {
  return {
    kind: "job", index, name: optionalText(name) ?? "", role: "other", host: optionalText(host),
    launches: launches === 1, critical: false, failed: false, lane, row: 0, start, end: start + wall, processes: [],
    busiest: null, strays: [], why: null,
  };
}

/**
 * @param {[number, Figure, number, number, number, Figure, Figure, number[], number[], number, number, number,
 *   Figure, Figure, Figure, Figure, number, Figure, number]} row
 * @param {Job[]} jobs
 */
function readProcess([id, parent, job, tool, role, unit, cwd, argv, stack, delay, wall, inChildren, cpu, cpuWait, rss,
  parentRss, pid, ending, flags], jobs) {
  const start = jobs[job].start + delay;
  const self = wall - inChildren;
  return {
    kind: /** @type {const} */ ("process"),
    id, parent, job, name: text(tool), role: text(role), unit: optionalText(unit), cwd: optionalText(cwd),
    words: argv.map(text), stack: stack.map(text), start, end: start + wall, self, cpu, cpuWait, rss, parentRss,
    pid, ending: optionalText(ending), flags,
    /** If it made the build fail, its name as the terminal gives it. */
    failure: /** @type {string | null} */ (null),
    inner: /** @type {Inner[]} */ ([]),
  };
}

/**
 * @param {[Figure, Figure, number, number[], number, number, Figure, Figure, Figure, Figure, Figure, Figure,
 *   Figure?]} row
 */
function readPhase([process, thread, name, args, start, wall, self, gc, cpu, allocated, rssStart, rssEnd, unit]) {
  return {
    kind: /** @type {const} */ ("phase"),
    process, thread: optionalText(thread), name: text(name), words: args.map(text), start, end: start + wall,
    self, gc, cpu, allocated, rssStart, rssEnd, unit: optionalText(unit ?? null),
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
 * `file` is null if it is redacted. `job` is the last of the steps that it explains.
 * @param {[Figure, number, number, Figure, Figure]} row
 */
function readCause([file, reason, steps, cpu, job]) {
  return { file: optionalText(file), reason: text(reason), reasonIndex: reason, steps, cpu, job };
}

/**
 * @param {[number, ...Figure[]]} row
 * @returns {[string, ...Figure[]]}
 */
function readTotal([name, ...figures]) {
  return [text(name), ...figures];
}

/**
 * The memory in use at `time`, by `count` processes. It is the highest of `slices` slices of the curve.
 * @param {[number, number, number, number, ...[number, number, number][]]} row
 */
function readMoment([time, slices, total, count, ...largest]) {
  /** @type {Holder[]} */
  const holders = largest.map(([process, name, bytes]) => ({ process, name: text(name), bytes }));
  return { time, slices, total, count, holders };
}

/** @param {Data["memory"]} memory */
function readMemory(memory) {
  const moments = memory.moments.map(readMoment);
  return { ...memory, moments, peakMoment: moments.find((moment) => moment.total === memory.peak) };
}

/**
 * @typedef {object} Data
 * @property {{command: number[], source: Figure, host: Figure, date: Figure, cores: Figure, ending: Figure,
 *   runs: number, span: Figure, wall: Figure, gc: Figure, minDuration: number,
 *   unfinished: boolean, redacted: boolean}} run
 * @property {{processes: number, cpu: Figure, cpuWait: Figure, linkerWait: Figure, linking: Figure}} seen
 * @property {number[]} notes
 * @property {[process: number, name: number][]} failures where the build went wrong
 * @property {{process: number, count: number, moment: Parameters<typeof readMoment>[0]} | null} kill the first
 * @property {{kind: string, text: number, fix: Figure, saving: Figure, maxSaving: Figure, stake: number,
 *   process: Figure}[]} findings
 * @property {number} findingsShown before the reader asks for more
 * @property {number[]} cores busy in equal slices of the run's span
 * @property {{peak: Figure, limit: Figure, estimated: boolean, moments: Parameters<typeof readMoment>[0][]}} memory
 * @property {Record<string, Parameters<typeof readTotal>[0][]>} totals
 * @property {Parameters<typeof readJob>[0][]} jobs
 * @property {Figure} pathWall
 * @property {boolean} pathExact no dependency was guessed
 * @property {Parameters<typeof readPathStep>[0][]} path
 * @property {number[]} edges from, to and inferred, for each edge between jobs or junctions, which have higher numbers
 * @property {Parameters<typeof readCause>[0][]} causes
 * @property {[job: number, cause: number, causes: number, previousName: Figure, previous: Figure][]} rebuilt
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
 * @param {number} index
 * @returns {Job}
 */
function strayJob(strays, name, index) {
  const start = strays.reduce((least, stray) => Math.min(least, stray.start), Infinity);
  const end = strays.reduce((most, stray) => Math.max(most, stray.end), start);
  return { ...readJob([null, null, 0, -1, start, end - start], index), name, role: "compile", strays };
}

/**
 * @template {{start: number, end: number}} Span
 * @param {Span[]} spans
 * @param {number} count
 */
export function longest(spans, count) {
  /** @type {Span[]} */
  let best = [];
  for (const span of spans) {
    const least = best[count - 1];
    if (least && span.end - span.start <= least.end - least.start) continue;
    best = [...best, span].sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, count);
  }
  return best;
}

/**
 * @param {Job} job
 * @returns {(Process | Inner)[]}
 */
export function subjectsOf(job) {
  return [...job.processes, ...job.processes.flatMap((process) => process.inner), ...job.strays];
}

/**
 * What a job shows first.
 * @param {Job} job
 */
export function leadOf(job) {
  return job.processes.find((process) => process.failure !== null) ?? job.busiest ?? longest(job.strays, 1)[0];
}

/**
 * Gives each job the reason why it ran, and returns all causes.
 * @param {Data} data
 * @param {Job[]} jobs
 */
function explainJobs(data, jobs) {
  const all = data.causes.map(readCause);
  for (const [job, cause, causes, name, previous] of data.rebuilt) {
    jobs[job].why = { cause: all[cause], causes, previousName: optionalText(name), previous: jobs[previous ?? -1] };
  }
  return all;
}

/** @param {Data} data */
export function readBuild(data) {
  strings = data.strings;
  strings.push(FAILED);
  const jobs = data.jobs.map(readJob);
  const path = data.path.map(readPathStep);
  const phases = data.phases.map(readPhase);
  const { run, kill } = data;
  const source = optionalText(run.source);

  /** @type {Map<Figure, Process>} */
  const processes = new Map();
  for (const row of data.processes) {
    const process = readProcess(row, jobs);
    processes.set(process.id, process);
    joinJob(jobs[process.job], process);
  }
  for (const step of path) {
    if (step.job !== null) jobs[step.job].critical = true;
  }
  const failures = data.failures.map(([id, name]) =>
    Object.assign(/** @type {Process} */ (processes.get(id)), { failure: text(name) }));
  for (const process of failures) jobs[process.job].failed = true;

  /** @type {Inner[]} */
  const strays = [];
  for (const inner of [...phases, ...data.pauses.map(readPause)]) {
    (processes.get(inner.process)?.inner ?? strays).push(inner);
  }
  if (strays.length > 0) jobs.push(strayJob(strays, source ?? "profile", jobs.length));

  return {
    run: { ...run, command: run.command.map(text), source, host: optionalText(run.host) },
    ending: run.unfinished ? "unfinished" : optionalText(run.ending),
    notes: data.notes.map(text),
    findings: data.findings.map((each) => ({ ...each, text: text(each.text), fix: optionalText(each.fix) })),
    memory: readMemory(data.memory),
    kill: kill && { ...kill, moment: readMoment(kill.moment) },
    totals: new Map(Object.entries(data.totals).map(([key, rows]) => [key, rows.map(readTotal)])),
    hosts: [...new Set(jobs.map((job) => job.host))].filter((host) => host !== null),
    seen: data.seen, findingsShown: data.findingsShown, cores: data.cores, edges: data.edges,
    pathWall: data.pathWall, pathExact: data.pathExact,
    causes: explainJobs(data, jobs), jobs, path, processes, phases, failures, strings,
  };
}
