// All that is known about one process, phase or pause.

import { FLAGS } from "./data.js";
import { definitions, element, swatch } from "./dom.js";
import { formatGrowth, formatSize, formatTime } from "./format.js";

/** @import { Inner, Pause, Phase, Process } from "./data.js" */

/** @type {[flag: number, sentence: string][]} */
const CAVEATS = [
  [FLAGS.opaque, "The tracer could not enter it, so what it started is not shown."],
  [FLAGS.unfinished, "Its end was not seen."],
  [FLAGS.truncated, "Its command line was too long to record whole."],
];

/**
 * @param {string} title
 * @param {string | null} content
 */
function listing(title, content) {
  return content ? [element("h4", {}, title), element("pre", {}, content)] : [];
}

/** @param {{exitCode: number | null, signal: number | null}} ending */
export function describeEnding({ exitCode, signal }) {
  if (signal) return `signal ${signal}`;
  return exitCode === null ? "" : `exit ${exitCode}`;
}

/** @param {Process} process */
function processFacts(process) {
  return [
    element("h3", {}, swatch(process.role), process.unit ? `${process.name} ${process.unit}` : process.name),
    element("dl", {}, ...definitions([
      ["Wall", formatTime(process.end - process.start)],
      ["Self", formatTime(process.self)],
      ["CPU", formatTime(process.cpu)],
      ["Peak RSS", formatSize(process.rss, (process.flags & FLAGS.rssIsBound) !== 0)],
      ["Parent's RSS", formatSize(process.parentRss)],
      ["Role", process.role],
      ["Started at", formatTime(process.start)],
      ["Ended with", describeEnding(process)],
      ["Pid", process.pid ? String(process.pid) : ""],
    ])),
    ...CAVEATS.filter(([flag]) => process.flags & flag).map(([, sentence]) => element("p", {}, sentence)),
    ...listing("Command", process.words.join(" ")),
    ...listing("Folder", process.cwd),
    ...listing("Spawn stack", process.stack.join("\n")),
  ];
}

/** @param {Phase} phase */
function phaseFacts(phase) {
  const wall = phase.end - phase.start;
  const { rssStart, rssEnd, gc } = phase;
  return [
    element("h3", {}, swatch("phase-0"), phase.name),
    element("dl", {}, ...definitions([
      ["Wall", formatTime(wall)],
      ["Self", formatTime(phase.self)],
      ["CPU", formatTime(phase.cpu)],
      ["In GC", formatTime(gc)],
      ["Without GC", formatTime(gc ? wall - gc : null)],
      ["Allocated", formatSize(phase.allocated)],
      ["RSS before", formatSize(rssStart)],
      ["RSS after", formatSize(rssEnd)],
      ["RSS growth", formatGrowth(rssStart === null || rssEnd === null ? null : rssEnd - rssStart)],
      ["Started at", formatTime(phase.start)],
      ["Thread", phase.thread ?? ""],
    ])),
    ...listing("Arguments", phase.words.join("\n")),
  ];
}

/** @param {Pause} pause */
function pauseFacts(pause) {
  return [
    element("h3", {}, swatch("gc"), pause.name),
    element("dl", {}, ...definitions([
      ["GC pause", formatTime(pause.end - pause.start)],
      ["Started at", formatTime(pause.start)],
      ["Cause", pause.words.join("")],
    ])),
  ];
}

/** @param {Process | Inner} subject */
export function factsOf(subject) {
  if (subject.kind === "process") return processFacts(subject);
  return subject.kind === "phase" ? phaseFacts(subject) : pauseFacts(subject);
}
