import { byId } from "./dom.js";
import { counted, formatCount } from "./format.js";

/** @import { Build, Inner, Job, Process, Subject } from "./data.js" */

/** @typedef {{job: Job, subject: Subject}} Hit the longest match in a job */

/**
 * @param {Process | Inner} subject
 * @param {Set<string | null>} texts
 */
function mentions(subject, texts) {
  if (subject.kind === "process" && (texts.has(subject.unit) || texts.has(subject.role))) return true;
  return texts.has(subject.name) || subject.words.some((word) => texts.has(word));
}

/** @param {Subject} subject */
function weight(subject) {
  return subject.kind === "process" ? subject.self : subject.end - subject.start;
}

/**
 * For each word of the query, the strings that have it in any case. A query in quotes is one whole string.
 * @param {string[]} strings
 * @param {string} query
 * @returns {Set<string | null>[]}
 */
function stringsFor(strings, query) {
  if (/^".+"$/.test(query)) return [new Set([query.slice(1, -1)])];
  return query.toLowerCase().split(" ").filter(Boolean)
    .map((word) => new Set(strings.filter((each) => each.toLowerCase().includes(word))));
}

/**
 * @param {Build} build
 * @param {string} query
 */
function findAll(build, query) {
  const wanted = stringsFor(build.strings, query);
  /** @type {Set<Subject>} */
  const subjects = new Set();
  /** @type {Hit[]} */
  const hits = [];

  for (const job of build.jobs) {
    const found = [...job.processes, ...job.processes.flatMap((process) => process.inner), ...job.strays]
      .filter((subject) => wanted.every((texts) => mentions(subject, texts)));
    if (found.length === 0 && job.busiest && wanted.every((texts) => texts.has(job.name))) found.push(job.busiest);
    if (found.length === 0) continue;
    for (const subject of found) subjects.add(subject);
    subjects.add(job);
    hits.push({ job, subject: found.reduce((best, each) => (weight(each) > weight(best) ? each : best)) });
  }
  return { subjects, hits: hits.sort((a, b) => weight(b.subject) - weight(a.subject)) };
}

/** The search box. Enter goes through the jobs that match, the longest match first. */
export class Search {
  /**
   * @param {Build} build
   * @param {(subjects: Set<Subject> | null) => void} onChange
   * @param {(hit: Hit) => void} onVisit
   */
  constructor(build, onChange, onVisit) {
    this.build = build;
    this.onChange = onChange;
    this.onVisit = onVisit;
    this.box = /** @type {HTMLInputElement} */ (byId("search"));
    this.hits = /** @type {Hit[]} */ ([]);
    this.visited = -1;

    this.box.addEventListener("input", () => this.lookFor(this.box.value));
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.visit(event.shiftKey ? -1 : 1);
    });
  }

  /** @param {string} query */
  lookFor(query) {
    const found = query.trim() ? findAll(this.build, query) : null;
    if (this.box.value !== query) this.box.value = query;
    this.hits = found?.hits ?? [];
    this.visited = -1;
    byId("matches").textContent = found ? counted(this.hits.length, "job") : "";
    this.onChange(found?.subjects ?? null);
  }

  /** @param {1 | -1} direction */
  visit(direction) {
    const count = this.hits.length;
    if (count === 0) return;
    this.visited = (Math.max(this.visited, direction < 0 ? 0 : -1) + direction + count) % count;
    byId("matches").textContent = `${formatCount(this.visited + 1)} of ${counted(count, "job")}`;
    this.onVisit(this.hits[this.visited]);
  }
}
