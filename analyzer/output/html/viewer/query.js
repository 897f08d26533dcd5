// The language of the search box, and what a query finds.

import { FAILED, FLAGS, leadOf } from "./data.js";

/** @import { Build, Inner, Job, Process } from "./data.js" */

/** @typedef {"tool" | "role" | "unit" | "phase" | "phase-unit"} Field */
/** @typedef {{field: string | undefined, texts: Set<string | null>}} Term the strings that satisfy it */
/** @typedef {{job: Job, subject: Process | Inner}} Match */

const TERM = /(?:(tool|role|unit|phase-unit|phase):(?!:))?(?:"((?:[^"]|"")*)"|"?(\S+))/g;

/** A set of terms is the bits of an integer. */
const MOST_TERMS = 30;

/**
 * The term that finds exactly `text`, in `field` if one is given.
 * @param {Field | null} field
 * @param {string} text
 */
export function termFor(field, text) {
  return `${field ? `${field}:` : ""}"${text.replaceAll('"', '""')}"`;
}

/**
 * A word may be part of a string, and a quoted one must be all of it. Case counts only in `field:"quoted"`.
 * @param {string[]} strings
 * @param {string} query
 * @returns {Term[]}
 */
function termsOf(strings, query) {
  return [...query.matchAll(TERM)].slice(0, MOST_TERMS).map(([, field, quoted, word]) => {
    const exact = quoted?.replaceAll('""', '"');
    if (field && !word) return { field, texts: new Set([exact || null]) };

    const wanted = (word ?? exact).toLowerCase();
    const asArgument = `'${wanted}'`;
    const texts = strings.filter((each) => {
      const text = each.toLowerCase();
      return word ? text.includes(wanted) : text === wanted || text === asArgument;
    });
    return { field, texts: new Set(texts) };
  });
}

/**
 * @param {Process} process
 * @param {Term} term
 */
function processHas(process, { field, texts }) {
  if (field === "tool") return texts.has(process.name);
  if (field === "role" || field === "unit") return texts.has(process[field]);
  if (field) return false;
  if (process.failure !== null && (texts.has(FAILED) || texts.has(process.failure))) return true;
  if ((process.failure !== null || process.flags & FLAGS.killed) && texts.has(process.ending)) return true;
  return texts.has(process.name) || texts.has(process.unit) || texts.has(process.role) ||
    process.words.some((word) => texts.has(word));
}

/**
 * @param {Inner} inner
 * @param {Term} term
 */
function innerHas(inner, { field, texts }) {
  if (!field) return texts.has(inner.name) || inner.words.some((word) => texts.has(word));
  if (inner.kind !== "phase") return false;
  return field === "phase" ? texts.has(inner.name) : field === "phase-unit" && texts.has(inner.unit);
}

/**
 * The terms that `subject` satisfies.
 * @template Item
 * @param {Term[]} terms
 * @param {Item} subject
 * @param {(subject: Item, term: Term) => boolean} has
 */
function satisfied(terms, subject, has) {
  let bits = 0;
  for (let index = 0; index < terms.length; index++) if (has(subject, terms[index])) bits |= 1 << index;
  return bits;
}

/** @type {(job: Job, term: Term) => boolean} */
const jobHas = (job, { field, texts }) => !field && texts.has(job.name);

/** @type {(nothing: null, term: Term) => boolean} */
const noToolHas = (nothing, { field, texts }) => field === "tool" && texts.has(nothing);

/**
 * A match satisfies some terms itself, and may leave the others to its process or its job: `cc1 parse`.
 * @param {Build} build
 * @param {string} query
 */
export function findMatches(build, query) {
  const terms = termsOf(build.strings, query);
  const all = (1 << terms.length) - 1;
  /** @type {Match[]} */
  const matches = [];
  /** @type {(job: Job, subject: Process | Inner, own: number, around: number) => void} */
  const consider = (job, subject, own, around) => {
    if (own !== 0 && (own | around) === all) matches.push({ job, subject });
  };

  for (const job of build.jobs) {
    const before = matches.length;
    const ofJob = satisfied(terms, job, jobHas);
    for (const process of job.processes) {
      const ofProcess = satisfied(terms, process, processHas);
      consider(job, process, ofProcess, ofJob);
      for (const inner of process.inner) consider(job, inner, satisfied(terms, inner, innerHas), ofProcess | ofJob);
    }
    for (const stray of job.strays) {
      consider(job, stray, satisfied(terms, stray, innerHas), satisfied(terms, null, noToolHas));
    }
    if (matches.length === before && ofJob === all) matches.push({ job, subject: leadOf(job) });
  }
  return matches;
}
