// What each job waited for, and what waited for it.

/** @import { Build, Job } from "./data.js" */

/** @typedef {{job: Job, inferred: boolean}} Neighbour */
/** @typedef {{needs: Neighbour[], neededBy: Neighbour[]}} Neighbours each list has the nearest in time first */
/** @typedef {Map<number, number[]>} EdgeIndex for each node, where its edges start in the build's list */

const FROM = 0;
const TO = 1;
const INFERRED = 2;
const EDGE_LENGTH = 3;

/**
 * @param {Build["edges"]} edges
 * @param {0 | 1} end
 */
function indexBy(edges, end) {
  /** @type {EdgeIndex} */
  const index = new Map();
  for (let edge = 0; edge < edges.length; edge += EDGE_LENGTH) {
    if (!index.get(edges[edge + end])?.push(edge)) index.set(edges[edge + end], [edge]);
  }
  return index;
}

export class Dependencies {
  /** @param {Build} build */
  constructor(build) {
    this.build = build;
    this.indices = /** @type {EdgeIndex[]} */ ([]);
  }

  /**
   * Follows edges through junctions. A job that certain edges alone lead to is not inferred.
   * @param {Job} job
   * @param {0 | 1} near the end of each edge that is nearer to `job`
   * @returns {Neighbour[]}
   */
  reach(job, near) {
    const { jobs, edges } = this.build;
    const index = (this.indices[near] ??= indexBy(edges, near));
    /** @type {Map<number, boolean>} */
    const reached = new Map([[job.index, false]]);

    for (const pending = [job.index]; pending.length > 0;) {
      const node = /** @type {number} */ (pending.pop());
      for (const edge of index.get(node) ?? []) {
        const far = edges[edge + (near === FROM ? TO : FROM)];
        const inferred = edges[edge + INFERRED] === 1 || reached.get(node) === true;
        if (reached.get(far) === false || reached.get(far) === inferred) continue;
        reached.set(far, inferred);
        if (!jobs[far]?.busiest) pending.push(far);
      }
    }
    reached.delete(job.index);
    return [...reached].flatMap(([node, inferred]) => (jobs[node]?.busiest ? { job: jobs[node], inferred } : []));
  }

  /**
   * @param {Job} job
   * @returns {Neighbours}
   */
  of(job) {
    if (!job.busiest) return { needs: [], neededBy: [] };
    return {
      needs: this.reach(job, TO).sort((a, b) => b.job.end - a.job.end),
      neededBy: this.reach(job, FROM).sort((a, b) => a.job.start - b.job.start),
    };
  }
}
