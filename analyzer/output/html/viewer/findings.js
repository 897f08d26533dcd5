// The cards at the top: what failed, what was killed, and the advice.

import { longest } from "./data.js";
import { byId, element, expandable, link } from "./dom.js";
import { formatCount, formatSize, formatTime } from "./format.js";
import { titleOf } from "./job_rows.js";
import { holdersOf } from "./memory.js";

/** @import { Build, Moment, Process } from "./data.js" */

/**
 * Where a card can lead.
 * @typedef {object} Destinations
 * @property {(process: Process) => void} process
 * @property {(moment: Moment) => void} moment
 * @property {(title: string) => void} table
 */

const FAILURES_SHOWN = 5;
const COMPANY_SHOWN = 3;

/** For the findings that are about no one process. */
const TABLE_OF_KIND = new Map([["costly-header", "Header"], ["costly-template", "Template"]]);

/**
 * @param {string} tone
 * @param {string} figure
 * @param {string} caption
 */
function badge(tone, figure, caption) {
  return element("strong", { className: tone }, figure, element("small", {}, caption));
}

/**
 * A card that is one button, or plain text if it leads nowhere.
 * @param {HTMLElement} lead
 * @param {string} sentence
 * @param {string | null} detail
 * @param {(() => void) | undefined} onclick
 */
function card(lead, sentence, detail, onclick) {
  const words = element("span", {}, sentence, detail ? element("span", { className: "detail" }, detail) : "");
  return element("li", {}, element(onclick ? "button" : "div", { className: "finding", onclick }, lead, words));
}

/**
 * @param {Build} build
 * @param {Destinations} go
 */
function failureCards({ failures, jobs }, go) {
  if (failures.length === 0) return [];
  const lines = expandable(element("ul"), failures, FAILURES_SHOWN, (process) => {
    const name = process.failure ?? "";
    const job = jobs[process.job];
    const step = job.launches || name.endsWith(job.name) ? "" : `${job.name}: `;
    return [
      link(() => go.process(process), `${step}${name}`),
      ` failed after ${formatTime(process.end - process.start)} (${process.ending})`,
    ];
  });
  const where = element("span", { className: "detail" },
    "Error messages are not recorded. Look in the build's own output, or open a failure and run its command again.");
  const lead = badge("bad", "Failed", failures.length > 1 ? `${formatCount(failures.length)} failures` : "");
  return [element("li", { id: "failures" }, element("div", { className: "finding" }, lead,
    element("div", {}, lines, where)))];
}

/**
 * @param {Build} build
 * @param {Destinations} go
 */
function killCards({ kill, processes }, go) {
  const victim = kill && processes.get(kill.process);
  if (!victim) return [];
  const { moment, count } = kill;
  const own = moment.holders.find((holder) => holder.process === victim.id);
  const company = holdersOf(moment, COMPANY_SHOWN + 1).filter((holder) => holder !== own)
    .map(({ name, bytes }) => (bytes > 0 ? `${name} ${formatSize(bytes)}` : name));
  const sentence = `${own?.name ?? titleOf(victim)} was ${victim.ending} at ${formatTime(moment.time)}` +
    `${own?.bytes ? `, holding ${formatSize(own.bytes)}` : ""}${count > 1 ? ` (first of ${formatCount(count)})` : ""}.`;
  const detail = company.length > 0 ? `Running then: ${company.join(", ")}.` : null;
  return [card(badge("bad", "Killed", ""), sentence, detail, () => go.moment(moment))];
}

/**
 * @param {Build} build
 * @param {Destinations} go
 */
function adviceCards({ findings, processes }, go) {
  return findings.map(({ kind, text: evidence, fix, saving, maxSaving, stake, process: id }) => {
    const [process, table] = [processes.get(id), TABLE_OF_KIND.get(kind)];
    const lead = saving ? badge("stake", `~${formatTime(saving)}`, "to save")
      : maxSaving ? badge("stake", `≤ ${formatTime(maxSaving)}`, "to save")
        : badge("stake", formatTime(stake), "at stake");
    return card(lead, evidence, fix, table ? () => go.table(table) : process && (() => go.process(process)));
  });
}

/**
 * @param {Build} build
 * @param {Destinations} go
 */
function longestJobCards({ jobs }, go) {
  const steps = jobs.filter((job) => !job.launches);
  return longest(steps, steps.length > 1 ? 1 : 0).map(({ name, start, end, busiest }) =>
    card(badge("", formatTime(end - start), "longest job"), `There are no findings. The longest job was ${name}.`, null,
      busiest ? () => go.process(busiest) : undefined));
}

/**
 * A build with nothing to find shows its longest job.
 * @param {Build} build
 * @param {Destinations} go
 */
export function showFindings(build, go) {
  const advice = adviceCards(build, go);
  const lesser = advice.splice(build.findingsShown);
  const cards = [...failureCards(build, go), ...killCards(build, go), ...advice];

  byId("findings").append(...(cards.length > 0 ? cards : longestJobCards(build, go)));
  byId("lesser").hidden = lesser.length === 0;
  byId("lesser").append(
    element("summary", {}, `${lesser.length} more finding${lesser.length > 1 ? "s" : ""}`),
    element("ol", { className: "findings" }, ...lesser));
}
