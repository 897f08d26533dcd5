// All that is known about one process, phase or pause.

import { FLAGS, longest } from "./data.js";
import { definitions, element, swatch } from "./dom.js";
import { formatGrowth, formatSize, formatTime } from "./format.js";
import { colourOf, titleOf } from "./job_rows.js";

/** @import { Inner, Job, Pause, Phase, Process } from "./data.js" */

/** @typedef {(subject: Process | Inner) => void} OnPick */

const LISTED_PHASES = 5;

/** @type {[flag: number, sentence: string][]} */
const CAVEATS = [
  [FLAGS.opaque, "The tracer could not enter it, so what it started is not shown."],
  [FLAGS.unfinished, "Its end was not seen."],
  [FLAGS.approximate, "Its start or end was not seen exactly, so its wall time is an estimate."],
  [FLAGS.truncated, "Its command line was too long to record whole."],
];

/**
 * @param {string} title
 * @param {string | null} content
 */
function listing(title, content) {
  return content ? [element("h4", {}, title), element("pre", {}, content)] : [];
}

/**
 * @param {HTMLElement[]} parts
 * @param {string} className
 */
function column(parts, className = "") {
  return parts.length > 0 ? [element("div", { className }, ...parts)] : [];
}

/**
 * @param {Process | Inner} subject
 * @param {string} title
 * @param {[term: string, value: string][]} figures
 */
function headed(subject, title, figures) {
  return [element("h3", {}, swatch(colourOf(subject)), title), element("dl", {}, ...definitions(figures))];
}

/** @param {{exitCode: number | null, signal: number | null}} ending */
export function describeEnding({ exitCode, signal }) {
  if (signal) return `signal ${signal}`;
  return exitCode === null ? "" : `exit ${exitCode}`;
}

/**
 * @param {string} title
 * @param {(Process | Inner)[]} subjects
 * @param {OnPick} onPick
 */
function shortcuts(title, subjects, onPick) {
  const items = subjects.map((subject) =>
    element("li", {}, element("button", { onclick: () => onPick(subject) },
      element("span", {}, titleOf(subject)), formatTime(subject.end - subject.start))));
  return column(items.length > 0 ? [element("h4", {}, title), element("ol", {}, ...items)] : []);
}

/** @param {Process} process */
function processFacts(process) {
  const figures = headed(process, titleOf(process), [
    ["Wall", (process.flags & FLAGS.approximate ? "~" : "") + formatTime(process.end - process.start)],
    ["Self", formatTime(process.self)],
    ["CPU", formatTime(process.cpu)],
    ["Peak RSS", formatSize(process.rss, (process.flags & FLAGS.rssIsBound) !== 0)],
    ["Parent's RSS", formatSize(process.parentRss)],
    ["Role", process.role],
    ["Started at", formatTime(process.start)],
    ["Ended with", describeEnding(process)],
    ["Pid", process.pid ? String(process.pid) : ""],
  ]);
  const caveats = CAVEATS.filter(([flag]) => process.flags & flag).map(([, sentence]) => element("p", {}, sentence));
  return [
    ...column([...figures, ...caveats]),
    ...column([...listing("Command", process.words.join(" ")), ...listing("Directory", process.cwd)], "broad"),
    ...column(listing("Spawn stack", process.stack.join("\n"))),
  ];
}

/** @param {Phase} phase */
function phaseFacts(phase) {
  const wall = phase.end - phase.start;
  const { rssStart, rssEnd, gc } = phase;
  const figures = headed(phase, phase.name, [
    ["Wall", formatTime(wall)],
    ["Self", formatTime(phase.self)],
    ["CPU", formatTime(phase.cpu)],
    ["In GC", formatTime(gc)],
    ["GC-corrected", formatTime(gc ? wall - gc : null)],
    ["Allocated", formatSize(phase.allocated)],
    ["RSS before", formatSize(rssStart)],
    ["RSS after", formatSize(rssEnd)],
    ["RSS growth", formatGrowth(rssStart === null || rssEnd === null ? null : rssEnd - rssStart)],
    ["Started at", formatTime(phase.start)],
    ["Thread", phase.thread ?? ""],
  ]);
  return [...column(figures), ...column(listing("Arguments", phase.words.join("\n")), "broad")];
}

/** @param {Pause} pause */
function pauseFacts(pause) {
  return column(headed(pause, pause.name, [
    ["GC pause", formatTime(pause.end - pause.start)],
    ["Started at", formatTime(pause.start)],
    ["Cause", pause.words.join("")],
  ]));
}

/**
 * @param {Process | Inner} subject
 * @param {Job} job that holds it
 * @param {OnPick} onPick
 */
export function factsOf(subject, job, onPick) {
  if (subject.kind === "process") {
    const phases = subject.inner.filter((inner) => inner.kind === "phase");
    return [...processFacts(subject), ...shortcuts("Longest phases", longest(phases, LISTED_PHASES), onPick)];
  }
  const owners = job.processes.filter((process) => process.id === subject.process);
  const inside = (owners[0]?.inner ?? job.strays).filter((inner) =>
    inner !== subject && inner.start >= subject.start && inner.end <= subject.end &&
    subject.kind === "phase" && (inner.kind === "pause" || inner.thread === subject.thread));
  return [
    ...(subject.kind === "phase" ? phaseFacts(subject) : pauseFacts(subject)),
    ...shortcuts("Process", owners, onPick),
    ...shortcuts("Longest inside it", longest(inside, LISTED_PHASES), onPick),
  ];
}
