import { byId } from "./dom.js";
import { counted, formatCount } from "./format.js";
import { findMatches } from "./query.js";

/** @import { Build, Subject } from "./data.js" */
/** @import { Match } from "./query.js" */

/** @param {Match} match */
function weight({ subject }) {
  return subject.kind === "process" ? subject.self : subject.end - subject.start;
}

/** The search box. Enter goes through the matches, the longest first. */
export class Search {
  /**
   * @param {Build} build
   * @param {(subjects: Set<Subject> | null) => void} onChange gets the matches and their jobs
   * @param {(match: Match) => void} onVisit
   */
  constructor(build, onChange, onVisit) {
    this.build = build;
    this.onChange = onChange;
    this.box = /** @type {HTMLInputElement} */ (byId("search"));
    this.query = "";
    this.matches = /** @type {Match[]} */ ([]);
    this.summary = "";
    this.visited = -1;

    this.box.addEventListener("input", () => this.lookFor(this.box.value));
    this.box.addEventListener("keydown", (event) => {
      const match = event.key === "Enter" && this.step(event.shiftKey ? -1 : 1);
      if (match) onVisit(match);
    });
  }

  /** @param {string} query */
  lookFor(query) {
    const searching = query.trim() !== "";
    if (this.box.value !== query) this.box.value = query;
    Object.assign(this, { query, matches: searching ? findMatches(this.build, query) : [], visited: -1 });

    /** @type {Set<Subject>} */
    const subjects = new Set(this.matches.map((match) => match.job));
    this.summary = `${counted(this.matches.length, "match")} in ${counted(subjects.size, "job")}`;
    for (const match of this.matches) subjects.add(match.subject);
    byId("matches").textContent = subjects.size > 0 ? this.summary : searching ? "No match in the timeline" : "";
    this.onChange(searching ? subjects : null);
  }

  /**
   * @param {number} index
   * @returns {Match | undefined}
   */
  visit(index) {
    if (!this.matches[index]) return undefined;
    if (this.visited < 0) this.matches.sort((a, b) => weight(b) - weight(a));
    this.visited = index;
    byId("matches").textContent = `${formatCount(index + 1)} of ${this.summary}`;
    return this.matches[index];
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const count = this.matches.length;
    return this.visit((Math.max(this.visited, direction < 0 ? 0 : -1) + direction + count) % count);
  }
}
