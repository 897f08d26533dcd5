// The rows of one job: each process, then its threads' phases and its GC pauses, then its children.

import { FLAGS } from "./data.js";

/** @import { Inner, Job, Process } from "./data.js" */
/** @import { Row } from "./rows.js" */

const PHASE_TINTS = 5;

/** @param {Inner} inner */
function innerLabel({ name, words }) {
  return words.length > 0 ? `${name}(${words.join(", ")})` : name;
}

/**
 * A tint only sets a phase off from its neighbours.
 * @param {Inner} inner
 */
function innerColour({ kind, name }) {
  if (kind === "pause") return "gc";
  return `phase-${(name.length + (name.charCodeAt(name.length >> 1) || 0)) % PHASE_TINTS}`;
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * Adds a row for each depth of nesting, thread by thread.
 * @param {Row[]} rows
 * @param {Inner[]} inners
 * @param {number} indent
 */
function addThreadRows(rows, inners, indent) {
  inners.sort((a, b) => a.start - b.start || b.end - a.end);
  for (const [thread, members] of groupBy(inners, (inner) => (inner.kind === "pause" ? "GC" : inner.thread))) {
    const first = rows.length;
    /** @type {number[]} */
    const openUntil = [];
    for (const inner of members) {
      while (openUntil[openUntil.length - 1] <= inner.start) openUntil.pop();
      const depth = openUntil.push(inner.end) - 1;
      const row = (rows[first + depth] ??= { label: depth ? "" : thread ?? "phases", height: 17, bars: [], indent });
      const { start, end } = inner;
      row.bars.push({ start, end, label: innerLabel(inner), colour: innerColour(inner), subject: inner });
    }
  }
}

/**
 * @param {Process} process
 * @param {number} indent
 * @returns {Row}
 */
function processRow(process, indent) {
  const { name, unit, role, start, end } = process;
  const label = unit ? `${name} ${unit}` : name;
  return {
    label: process.flags & FLAGS.forked ? `${name} (fork)` : name,
    height: 24, indent, strong: true,
    bars: [{ start, end, label, colour: role, subject: process }],
  };
}

/**
 * @param {Job} job
 * @returns {Row[]}
 */
export function jobRows(job) {
  const members = new Set(job.processes.map((process) => process.id));
  const children = groupBy(job.processes, ({ parent }) => (parent !== null && members.has(parent) ? parent : null));
  const pending = (children.get(null) ?? []).map((process) => ({ process, indent: 0 })).reverse();
  /** @type {Row[]} */
  const rows = [];

  for (let next = pending.pop(); next; next = pending.pop()) {
    const { process, indent } = next;
    rows.push(processRow(process, indent));
    addThreadRows(rows, process.inner, indent + 1);
    for (const child of (children.get(process.id) ?? []).reverse()) {
      pending.push({ process: child, indent: child.flags & FLAGS.inPlace ? indent : indent + 1 });
    }
  }
  addThreadRows(rows, job.strays, 0);
  return rows;
}
