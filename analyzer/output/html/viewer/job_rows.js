// The rows of one job: its processes, each below its parent, and then their threads' phases and GC pauses.

import { FLAGS } from "./data.js";

/** @import { Inner, Job, Process } from "./data.js" */
/** @import { Row } from "./rows.js" */

const PHASE_TINTS = 5;
const NAMES_IN_LABEL = 4;

/** @param {Process | Inner} subject */
export function titleOf(subject) {
  if (subject.kind !== "process") {
    return subject.words.length > 0 ? `${subject.name}(${subject.words.join(", ")})` : subject.name;
  }
  return [subject.name, subject.unit, subject.flags & FLAGS.forked && "(fork)"].filter(Boolean).join(" ");
}

/**
 * A phase's tint only sets it off from its neighbours.
 * @param {Process | Inner} subject
 */
export function colourOf(subject) {
  const { kind, name } = subject;
  if (kind === "process") return subject.role;
  if (kind === "pause") return "gc";
  return `phase-${(name.length + (name.charCodeAt(name.length >> 1) || 0)) % PHASE_TINTS}`;
}

/**
 * Of two that start together, the outer comes first.
 * @param {Inner} a
 * @param {Inner} b
 */
function byStart(a, b) {
  return a.start - b.start || b.end - a.end;
}

/** @param {Process | Inner} subject */
function barOf(subject) {
  return { start: subject.start, end: subject.end, label: titleOf(subject), colour: colourOf(subject), subject };
}

/**
 * Puts a bar in the first row from `depth` on that has room. Bars must come in order of start.
 * @param {Row[]} rows
 * @param {number} depth
 * @param {Process | Inner} subject
 * @param {number} height
 */
function pack(rows, depth, subject, height) {
  while ((rows[depth]?.bars.at(-1)?.end ?? -Infinity) > subject.start) depth++;
  (rows[depth] ??= { label: "", height, bars: [] }).bars.push(barOf(subject));
  return depth;
}

/** @param {Process[]} processes parents first */
function processRows(processes) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Map<number | null, number>} */
  const depths = new Map();

  for (const process of [...processes].sort((a, b) => a.start - b.start)) {
    const above = depths.get(process.parent);
    const depth = above === undefined ? 0 : process.flags & FLAGS.inPlace ? above : above + 1;
    depths.set(process.id, pack(rows, depth, process, 24));
  }
  for (const row of rows) {
    const names = new Set(row.bars.map((bar) => bar.subject.name));
    row.label = [...names].slice(0, NAMES_IN_LABEL).join(", ") + (names.size > NAMES_IN_LABEL ? ", …" : "");
    row.strong = true;
    row.failed = row.bars.filter(({ subject }) => subject.kind === "process" && subject.failure !== null);
  }
  return { rows, depths };
}

/**
 * @param {Process | null} process
 * @param {Inner} inner
 */
function threadName(process, inner) {
  const thread = inner.kind === "pause" ? "GC" : inner.thread;
  if (!process) return thread ?? "phases";
  return `${process.name} · ${thread === null || thread === process.name ? "phases" : thread}`;
}

/**
 * A row for each depth of nesting.
 * @param {{label: string, inners: Inner[]}} thread
 */
function threadRows({ label, inners }) {
  /** @type {Row[]} */
  const rows = [];
  for (const inner of inners.sort(byStart)) pack(rows, 0, inner, 18);
  Object.assign(rows[0], { label, parted: true });
  return rows;
}

/**
 * Processes of one tool that share a row also share the rows of their threads.
 * @param {Job} job
 * @returns {Row[]}
 */
export function jobRows(job) {
  const { rows, depths } = processRows(job.processes);
  /** @type {Map<string, {label: string, inners: Inner[]}>} */
  const threads = new Map();

  for (const process of [...job.processes, null]) {
    for (const inner of [...process?.inner ?? job.strays].sort(byStart)) {
      const label = threadName(process, inner);
      const key = `${process && depths.get(process.id)} ${label}`;
      if (!threads.get(key)?.inners.push(inner)) threads.set(key, { label, inners: [inner] });
    }
  }
  return rows.concat([...threads.values()].flatMap(threadRows));
}
