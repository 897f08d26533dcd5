// What the tables hold, and where each of their names leads.

import { formatCount, formatGrowth, formatSize, formatTime } from "./format.js";
import { MEMORY_MEANING } from "./memory.js";
import { termFor } from "./query.js";

/** @import { Build, Job, Phase } from "./data.js" */
/** @import { Figure } from "./format.js" */
/** @import { Field } from "./query.js" */

/** @typedef {[name: string, ...figures: Figure[]]} Line it may have more figures than there are columns */
/** @typedef {[title: string, format: (figure: Figure, line: Line) => string, meaning?: string]} Column */
/** @typedef {(line: Line) => Job | string | undefined} Linker gives a job or a query, if the timeline has one */

/**
 * @typedef {object} Table
 * @property {string} title
 * @property {Column[]} columns
 * @property {Line[]} lines
 * @property {number} sortedBy the column, where 0 is the name's
 * @property {boolean} descending
 * @property {string | null} colour of its bars; null if each line is a role
 * @property {Linker} linkOf
 * @property {string} note
 * @property {string} unlinked why a name may lead nowhere
 */

const RSS_IS_BOUND = 8;
const TOOL_OF_PHASE = 8;
const JOB_OF_LINE = 4;

/** @type {Column[]} */
const PROCESS_COLUMNS = [
  ["Runs", formatCount],
  ["Wall", formatTime, "From start to end, children included"],
  ["Self", formatTime, "With no child running"],
  ["Weighted", formatTime, "Each moment shared among all that worked in it"],
  ["CPU", formatTime],
  ["CPU wait", formatTime, "Ready to run, but with no CPU"],
  ["Peak RSS", (bytes, line) => formatSize(bytes, line[RSS_IS_BOUND] === 1), "Of the largest process"],
];

const PROCESS_NOTE = "Self is the time with no child running, summed over processes. It can exceed Wall, which " +
  `counts nested processes of one row only once, even if they ran in parallel. ${MEMORY_MEANING}`;

/** @type {Column[]} */
const PHASE_COLUMNS = [
  ["Count", formatCount],
  ["Total", formatTime],
  ["Self", formatTime, "Without the phases inside it"],
  ["In GC", formatTime],
  ["CPU", formatTime],
  ["Allocated", (bytes) => formatSize(bytes)],
  ["RSS growth", formatGrowth],
];

/** @type {Column[]} */
const HEADER_COLUMNS = [
  ["Compiles", formatCount],
  ["Total", formatTime, "With the headers that it includes"],
  ["Self", formatTime],
];

/** @type {Column[]} */
const INCLUDE_COLUMNS = [
  ...HEADER_COLUMNS.slice(0, 2),
  ["Saves at most", formatTime, "Compile time without this line, which other lines would not bring back"],
];

/** @type {Column[]} */
const PATH_COLUMNS = [
  ["Started at", formatTime],
  ["On the path", formatTime],
  ["Queued", formatTime, "Ready, but without a job slot"],
];

/**
 * Links a line to its query if the timeline has a match. The timeline is read when the table is first shown.
 * @param {() => Iterable<string | null>} drawnKeys
 * @param {(key: string) => string} queryOf
 * @param {(line: Line) => string} keyOf
 * @returns {Linker}
 */
function linker(drawnKeys, queryOf, keyOf = ([name]) => name) {
  /** @type {Set<string | null> | undefined} */
  let drawn;
  return (line) => ((drawn ??= new Set(drawnKeys())).has(keyOf(line)) ? queryOf(keyOf(line)) : undefined);
}

/**
 * @param {Build} build
 * @returns {Partial<Table>[]}
 */
function processTables({ totals, processes }) {
  /** @type {[title: string, field: Field, property: "role" | "name" | "unit", sortedBy: number][]} */
  const groupings = [["Role", "role", "role", 3], ["Tool", "tool", "name", 3], ["Unit", "unit", "unit", 2]];
  return groupings.map(([title, field, property, sortedBy]) => ({
    title, columns: PROCESS_COLUMNS, lines: totals.get(field), sortedBy, note: PROCESS_NOTE,
    colour: field === "role" ? null : "compile",
    linkOf: linker(() => [...processes.values()].map((process) => process[property]), (name) => termFor(field, name)),
  }));
}

/**
 * @param {Build} build
 * @returns {Partial<Table>[]}
 */
function phaseTables({ totals, processes, phases, strings, run }) {
  /** @param {Figure} index */
  const toolAt = (index) => (index === null ? "" : strings[index]);
  /** @type {(name: string, tool: string) => string} */
  const queryOf = (name, tool) => termFor("phase", name) + (processes.size > 0 ? ` ${termFor("tool", tool)}` : "");
  /** @param {Phase} phase */
  const queryOfPhase = (phase) => queryOf(phase.name, processes.get(phase.process)?.name ?? "");
  const shared = {
    colour: "phase-0",
    unlinked: "A grey name has only totals: its calls were under the granularity" +
      `${run.minDuration > 0 ? " or --min-duration" : ""}, or have no start time.`,
  };
  return [{
    ...shared, title: "Phase", columns: [...PHASE_COLUMNS, ["Tool", toolAt]], lines: totals.get("phase"),
    linkOf: linker(() => phases.map(queryOfPhase), String,
      (line) => queryOf(line[0], toolAt(/** @type {Figure} */ (line[TOOL_OF_PHASE])))),
  }, {
    ...shared, title: "Unit of phases", columns: PHASE_COLUMNS, lines: totals.get("phaseUnit"),
    linkOf: linker(() => phases.map((phase) => phase.unit), (unit) => termFor("phase-unit", unit)),
  }];
}

/**
 * A header or a function leads to the phases that have it as an argument. A template's phases have longer names.
 * @param {Build} build
 * @returns {Partial<Table>[]}
 */
function codeTables({ totals, phases }) {
  const linkOf = linker(() => phases.flatMap((phase) => phase.words), (name) => termFor(null, name));
  return [
    { title: "Header", columns: HEADER_COLUMNS, lines: totals.get("header"), linkOf },
    { title: "#include", columns: INCLUDE_COLUMNS, lines: totals.get("include"), sortedBy: 3 },
    { title: "Template", columns: PHASE_COLUMNS.slice(0, 3), lines: totals.get("template"), colour: "phase-0" },
    { title: "Function", columns: PHASE_COLUMNS.slice(0, 2), lines: totals.get("function"), colour: "phase-0", linkOf },
  ].map((table) => ({ ...table, unlinked: "" }));
}

/**
 * @param {Build} build
 * @returns {Partial<Table>}
 */
function pathTable({ path, jobs }) {
  return {
    title: "Critical path", columns: PATH_COLUMNS,
    lines: path.map(({ name, start, end, queued, job }) => [name, start, end - start, queued, job]),
    linkOf: (line) => jobs[Number(line[JOB_OF_LINE] ?? -1)],
  };
}

/**
 * @param {Build} build
 * @returns {Partial<Table>}
 */
function causeTable({ causes, jobs, strings }) {
  return {
    title: "Why steps ran", note: "A step with several causes counts for each.", unlinked: "",
    columns: [["Steps", formatCount], ["CPU", formatTime], ["Reason", (index) => strings[Number(index)]]],
    lines: causes.map(({ file, steps, cpu, reasonIndex, job }) => [file ?? "(redacted)", steps, cpu, reasonIndex, job]),
    linkOf: (line) => jobs[Number(line[JOB_OF_LINE] ?? -1)],
  };
}

/**
 * @param {Build} build
 * @returns {Table[]} those that have lines
 */
export function tablesOf(build) {
  const usual = {
    title: "", columns: [], lines: [], sortedBy: 2, descending: true, colour: "compile", linkOf: () => undefined,
    note: "", unlinked: "A grey name is not in the timeline: it took less than --min-duration.",
  };
  return [...processTables(build), ...phaseTables(build), ...codeTables(build), pathTable(build), causeTable(build)]
    .filter((table) => table.lines?.length)
    .map((table) => ({ ...usual, ...table }));
}
