// Totals by role, tool, unit, phase, header, template and function, and the critical path, sorted by any column.

import { byId, element, swatch } from "./dom.js";
import { formatCount, formatGrowth, formatSize, formatTime } from "./format.js";

/** @import { Build } from "./data.js" */
/** @import { Figure } from "./format.js" */

/** @typedef {[name: string, ...figures: Figure[]]} Line */
/** @typedef {[title: string, format: (figure: Figure, line: Line) => string, meaning?: string]} Column */
/** @typedef {{title: string, columns: Column[], lines: Line[], sortedBy: number, descending: boolean}} Table */

const FIRST_LINES = 15;
const RSS_IS_BOUND = 7;

/** @type {Column[]} */
const PROCESS_COLUMNS = [
  ["Runs", formatCount],
  ["Wall", formatTime, "From start to end, children included"],
  ["Self", formatTime, "With no child running"],
  ["Weighted", formatTime, "Each moment shared among all that worked in it"],
  ["CPU", formatTime],
  ["Peak RSS", (bytes, line) => formatSize(bytes, line[RSS_IS_BOUND] === 1)],
];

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
 * @param {Build} build
 * @returns {Table[]}
 */
function tablesOf({ totals, path, strings }) {
  /** @type {Column} */
  const tool = ["Tool", (index) => (index === null ? "" : strings[index])];
  /** @type {[string, Column[], Line[] | undefined, number][]} */
  const tables = [
    ["Role", PROCESS_COLUMNS, totals.get("role"), 3],
    ["Tool", PROCESS_COLUMNS, totals.get("tool"), 3],
    ["Unit", PROCESS_COLUMNS, totals.get("unit"), 2],
    ["Phase", [...PHASE_COLUMNS, tool], totals.get("phase"), 2],
    ["Unit of phases", PHASE_COLUMNS, totals.get("phaseUnit"), 2],
    ["Header", HEADER_COLUMNS, totals.get("header"), 2],
    ["#include", INCLUDE_COLUMNS, totals.get("include"), 3],
    ["Template", PHASE_COLUMNS.slice(0, 3), totals.get("template"), 2],
    ["Function", PHASE_COLUMNS.slice(0, 2), totals.get("function"), 2],
    ["Critical path", PATH_COLUMNS, path.map(({ name, start, end, queued }) => [name, start, end - start, queued]), 2],
  ];
  return tables
    .map(([title, columns, lines = [], sortedBy]) => ({ title, columns, lines, sortedBy, descending: true }))
    .filter((table) => table.lines.length > 0);
}

/** @param {Table} table */
function sortTable({ lines, sortedBy, descending }) {
  const sign = descending ? -1 : 1;
  lines.sort((a, b) => {
    const [left, right] = [a[sortedBy] ?? -Infinity, b[sortedBy] ?? -Infinity];
    return left === right ? 0 : left > right ? sign : -sign;
  });
}

export class Tables {
  /**
   * @param {Build} build
   * @param {(name: string) => void} onPick
   */
  constructor(build, onPick) {
    const tables = tablesOf(build);
    this.onPick = onPick;
    this.tabs = tables.map((table) =>
      ({ table, button: element("button", { onclick: () => this.show(table, FIRST_LINES) }, table.title) }));
    byId("tabs").append(...this.tabs.map((tab) => tab.button));
    byId("totals").hidden = tables.length === 0;
    if (tables.length > 0) this.show(tables[0], FIRST_LINES);
  }

  /**
   * @param {Table} table
   * @param {number} limit on its lines
   */
  show(table, limit) {
    const { lines, columns, sortedBy } = table;
    const measured = columns.map((_, index) => index + 1).filter((at) => lines.some((line) => line[at] !== null));
    const largest = lines.reduce((most, line) => Math.max(most, Number(line[sortedBy]) || 0), 0);

    sortTable(table);
    for (const tab of this.tabs) tab.button.setAttribute("aria-pressed", String(tab.table === table));
    byId("table").replaceChildren(
      element("thead", {},
        element("tr", {}, ...[0, ...measured].map((at) => this.heading(table, at, limit)), element("th"))),
      element("tbody", {}, ...lines.slice(0, limit).map((line) => this.line(table, line, measured, largest))));
    Object.assign(byId("more"), {
      hidden: lines.length <= limit,
      textContent: `Show more of ${formatCount(lines.length)}`,
      onclick: () => this.show(table, limit + 200),
    });
  }

  /**
   * @param {Table} table
   * @param {number} at the column, where 0 is the name's
   * @param {number} limit
   */
  heading(table, at, limit) {
    const [title, , meaning = ""] = table.columns[at - 1] ?? [table.title];
    const onclick = () => {
      table.descending = table.sortedBy === at ? !table.descending : at > 0;
      table.sortedBy = at;
      this.show(table, limit);
      /** @type {HTMLElement} */ (byId("table").querySelector("[aria-sort] button")).focus();
    };
    const cell = element("th", { scope: "col", onclick }, element("button", { title: meaning }, title));
    if (at === table.sortedBy) cell.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
    return cell;
  }

  /**
   * @param {Table} table
   * @param {Line} line
   * @param {number[]} measured the columns to show
   * @param {number} largest in the column that is sorted
   */
  line(table, line, measured, largest) {
    const [name] = line;
    const isRole = table.title === "Role";
    const share = element("div");
    share.style.width = `${(100 * Math.max(Number(line[table.sortedBy]) || 0, 0)) / (largest || 1)}%`;
    share.style.background = `var(--${isRole ? name : table.columns[0] === PHASE_COLUMNS[0] ? "phase-0" : "compile"})`;
    return element("tr", {},
      element("td", {}, element("button", { title: "Find it in the timeline", onclick: () => this.onPick(name) },
        isRole ? swatch(name) : "", name)),
      ...measured.map((at) => element("td", {}, table.columns[at - 1][1](/** @type {Figure} */ (line[at]), line))),
      element("td", { className: "share" }, share));
  }
}
