// All that is known about one process, phase or pause.

import { FLAGS, longest } from "./data.js";
import { copyButton, definitions, element, link, swatch } from "./dom.js";
import { formatGrowth, formatSize, formatTime } from "./format.js";
import { colourOf, titleOf } from "./job_rows.js";

/** @import { Build, Inner, Job, Pause, Phase, Process } from "./data.js" */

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
  if (!content) return [];
  const block = element("pre", {}, content);
  return [element("h4", {}, title, copyButton(block, title.toLowerCase())), block];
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
 * @param {HTMLElement[]} more entries after the figures
 */
function headed(subject, title, figures, more = []) {
  return [element("h3", {}, swatch(colourOf(subject)), title), element("dl", {}, ...definitions(figures), ...more)];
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

/**
 * @param {Process} process
 * @param {Build} build
 * @param {OnPick} onPick
 */
function parentage(process, { processes }, onPick) {
  const parent = processes.get(process.parent);
  if (!parent) return [];
  const relation = process.flags & FLAGS.parentUnlisted ? "Nearest listed ancestor"
    : process.flags & FLAGS.inPlace ? "Parent, which it replaced by exec" : "Parent";
  return definitions([[relation, link(() => onPick(parent), titleOf(parent))]])
    .map((entry) => Object.assign(entry, { className: "parent" }));
}

/**
 * After an exec, the stack is that of the image which was spawned.
 * @param {Process} process
 * @param {Build} build
 */
function spawnStack(process, { processes }) {
  while (process.stack.length === 0 && (process.flags & (FLAGS.inPlace | FLAGS.parentUnlisted)) === FLAGS.inPlace) {
    const replaced = processes.get(process.parent);
    if (!replaced) break;
    process = replaced;
  }
  return process.stack;
}

/**
 * Explains the figures that seem to contradict each other.
 * @param {Process} process
 * @param {Build} build
 */
function remarks({ start, end, cpu, cpuWait, rss }, { memory }) {
  return [
    rss !== null && memory.peak !== null && rss > memory.peak &&
      `RSS counts the pages of programs and other files. The build's peak memory, ${formatSize(memory.peak)}, ` +
      "does not.",
    Math.max(cpu ?? 0, cpuWait ?? 0) > end - start && "CPU time and CPU wait are sums over its threads.",
  ].flatMap((sentence) => (sentence ? element("p", { className: "remark" }, sentence) : []));
}

/**
 * @param {Process} process
 * @param {Build} build
 * @param {OnPick} onPick
 */
function processFacts(process, build, onPick) {
  const figures = headed(process, titleOf(process), [
    ["Wall", (process.flags & FLAGS.approximate ? "~" : "") + formatTime(process.end - process.start)],
    ["Self", formatTime(process.self)],
    ["CPU", formatTime(process.cpu)],
    ["CPU wait", formatTime(process.cpuWait)],
    ["Peak RSS", formatSize(process.rss, (process.flags & FLAGS.rssIsBound) !== 0)],
    ["Parent's RSS", formatSize(process.parentRss)],
    ["Role", process.role],
    ["Started at", formatTime(process.start)],
    ["Ended with", process.ending ?? ""],
    ["Pid", process.pid ? String(process.pid) : ""],
  ], parentage(process, build, onPick));
  const caveats = CAVEATS.filter(([flag]) => process.flags & flag).map(([, sentence]) => element("p", {}, sentence));
  return [
    ...column([...figures, ...caveats, ...remarks(process, build)]),
    ...column([
      ...listing(build.run.redacted ? "Program" : "Command", process.words.join(" ")),
      ...listing("Directory", process.cwd),
    ], "broad"),
    ...column(listing("Spawn stack", spawnStack(process, build).join("\n"))),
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
 * @param {Build} build
 * @param {OnPick} onPick
 */
export function factsOf(subject, job, build, onPick) {
  if (subject.kind === "process") {
    const phases = subject.inner.filter((inner) => inner.kind === "phase");
    return [
      ...processFacts(subject, build, onPick),
      ...shortcuts("Longest phases", longest(phases, LISTED_PHASES), onPick),
    ];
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
