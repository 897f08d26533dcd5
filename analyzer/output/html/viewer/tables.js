// The tables of totals, one at a time, sorted by any column.

import { byId, element, link, shareBar, swatch } from "./dom.js";
import { formatCount } from "./format.js";
import { tablesOf } from "./table_content.js";

/** @import { Build, Job } from "./data.js" */
/** @import { Figure } from "./format.js" */
/** @import { Line, Table } from "./table_content.js" */

const FIRST_LINES = 15;
const MORE_LINES = 200;

/** @param {Table} table */
function sortTable({ lines, sortedBy, descending }) {
  const sign = descending ? -1 : 1;
  lines.sort((a, b) => {
    const [left, right] = [a[sortedBy] ?? -Infinity, b[sortedBy] ?? -Infinity];
    return left === right ? 0 : left > right ? sign : -sign;
  });
}

/** @param {Table} table */
function orderOf({ sortedBy, descending }) {
  return `${descending ? "-" : ""}${sortedBy}`;
}

export class Tables {
  /**
   * @param {Build} build
   * @param {(target: Job | string) => void} onPick gets a job, or a query
   */
  constructor(build, onPick) {
    this.onPick = onPick;
    this.tabs = tablesOf(build).map((table) => ({
      table, usualOrder: orderOf(table),
      button: element("button", { onclick: () => this.show(table, FIRST_LINES) }, table.title),
    }));
    this.shown = /** @type {Table | null} */ (null);
    byId("tabs").append(...this.tabs.map((tab) => tab.button));
    byId("totals").hidden = this.tabs.length === 0;
  }

  /** The table on show and its order, as far as they differ from the usual. */
  get choice() {
    const tab = this.tabs.find(({ table }) => table === this.shown);
    if (!tab) return {};
    const order = orderOf(tab.table);
    return { tab: tab === this.tabs[0] ? "" : tab.table.title, sort: order === tab.usualOrder ? "" : order };
  }

  /**
   * @param {string} [title] by default, of the first table
   * @param {string} [order] as in `choice`
   * @returns {HTMLElement | undefined} its tab
   */
  choose(title, order = "") {
    const tab = this.tabs.find(({ table }) => table.title === title) ?? this.tabs[0];
    if (!tab) return undefined;
    const { table } = tab;
    if (!/^-?\d+$/.test(order) || Math.abs(Number(order)) > table.columns.length) order = tab.usualOrder;
    if (table !== this.shown || order !== orderOf(table)) {
      Object.assign(table, { sortedBy: Math.abs(Number(order)), descending: order.startsWith("-") });
      this.show(table, FIRST_LINES);
    }
    return tab.button;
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
    const listed = lines.slice(0, limit);
    const body = element("tbody", {}, ...listed.map((line) => this.line(table, line, measured, largest)));
    this.shown = table;
    for (const tab of this.tabs) tab.button.setAttribute("aria-pressed", String(tab.table === table));
    byId("table").replaceChildren(
      element("thead", {},
        element("tr", {}, ...[0, ...measured].map((at) => this.heading(table, at, limit)), element("th"))),
      body);
    byId("table-note").textContent = `${listed.every(table.linkOf) ? "" : table.unlinked} ${table.note}`.trim();
    Object.assign(byId("more"), {
      hidden: lines.length <= limit,
      textContent: `Show more of ${formatCount(lines.length)}`,
      onclick: () => this.showMore(table, limit),
    });
  }

  /**
   * The focus goes to the first new line, since the button moves far down or goes away.
   * @param {Table} table
   * @param {number} limit so far
   */
  showMore(table, limit) {
    this.show(table, limit + MORE_LINES);
    const first = /** @type {HTMLElement} */ (byId("table").querySelectorAll("tbody tr")[limit]);
    Object.assign(first, { tabIndex: -1 }).focus();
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
    const target = table.linkOf(line);
    const label = [table.colour ? "" : swatch(name), name];
    const plain = { className: table.unlinked ? "unlinked" : "", title: table.unlinked };
    return element("tr", {},
      element("td", {}, target ? link(() => this.onPick(target), ...label) : element("span", plain, ...label)),
      ...measured.map((at) => element("td", {}, table.columns[at - 1][1](/** @type {Figure} */ (line[at]), line))),
      shareBar(Number(line[table.sortedBy]) || 0, largest, table.colour ?? name));
  }
}
