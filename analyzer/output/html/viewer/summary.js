// The heading, the legend, and what the figures lack.

import { byId, definitions, element, link, showTooltip, swatch } from "./dom.js";
import { counted, formatCount, formatShare, formatSize, formatTime } from "./format.js";
import { MEMORY_MEANING, describeMoment } from "./memory.js";

/** @import { Build, Moment } from "./data.js" */

const ROLE_ORDER = ["preprocess", "compile", "assemble", "lto", "link", "archive", "cache", "probe", "driver", "shell",
  "build", "other"];

/** @param {Build} build */
function showHeading({ run, ending, processes, hosts }) {
  const command = run.command.length > 0 ? run.command : processes.values().next().value?.words ?? [];
  const title = command.join(" ") || run.source || "Build";
  const context = [
    hosts.length > 3 ? counted(hosts.length, "host") : hosts.join(", ") || run.host,
    run.cores && counted(run.cores, "core"),
    run.date && new Date(run.date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    run.runs > 1 && `the median of ${run.runs} runs`,
    run.redacted && "redacted",
  ];

  document.title = `${title.slice(0, 100)} · phasetrace`;
  Object.assign(byId("command"), { textContent: title, title });
  if (ending) byId("context").append(element("span", { className: ending === "exit 0" ? "good" : "bad" }, ending));
  byId("context").append(...context.filter(Boolean).map((part) => element("span", {}, String(part))));
}

/**
 * @param {Build} build
 * @param {(moment: Moment) => void} onPick
 */
function peakFigure(build, onPick) {
  const { peakMoment } = build.memory;
  if (!peakMoment) return "";
  const figure = link(() => onPick(peakMoment), formatSize(peakMoment.total));
  figure.id = "peak";
  figure.onpointermove = (event) => showTooltip([...describeMoment(build, peakMoment), MEMORY_MEANING], event);
  figure.onpointerleave = () => showTooltip(null);
  return figure;
}

/**
 * @param {Build} build
 * @param {(moment: Moment) => void} onPick
 */
function showFigures(build, onPick) {
  const { run, seen, memory, pathWall, pathExact } = build;
  const busy = seen.cpu && run.wall ? `${(seen.cpu / run.wall).toFixed(1)} cores` : "";
  byId("figures").append(...definitions([
    ["Wall", formatTime(run.wall)],
    ["CPU", formatTime(seen.cpu), busy],
    ["CPU wait", formatTime(seen.cpuWait || null), "summed"],
    [pathExact ? "Critical path" : "Critical path (at least)", formatTime(pathWall), formatShare(pathWall, run.wall)],
    ["Linker wait", formatTime(seen.linkerWait || null), formatShare(seen.linking, run.wall)],
    ["GC", formatTime(run.gc)],
    [memory.estimated ? "Peak memory (est.)" : "Peak memory", peakFigure(build, onPick)],
    ["Processes", formatCount(seen.processes || null)],
  ]));
}

/** @param {Build} build */
function showLegend({ totals, path, jobs }) {
  const present = new Set(totals.get("role")?.map(([role]) => role));
  const legend = byId("legend");
  legend.append(...ROLE_ORDER.filter((role) => present.has(role)).map((role) => element("li", {}, swatch(role), role)));
  if (path.length > 0 && jobs.length > 1) {
    legend.append(element("li", {}, element("span", { className: "swatch critical" }), "critical path"));
  }
}

/** @param {Build} build */
function showNotes({ run, memory, notes, jobs }) {
  const sentences = [
    ...notes,
    memory.peak !== null && memory.estimated && "Memory is estimated from the starts and ends of processes.",
    run.minDuration > 0 && `What took less than ${formatTime(run.minDuration)} is left out of the timeline.`,
    jobs.length === 0 && run.minDuration === 0 && "There is no timeline, since nothing here has a start time.",
  ];
  byId("notes").append(...sentences.filter(Boolean).map((sentence) => element("li", {}, String(sentence))));
}

/**
 * @param {Build} build
 * @param {(moment: Moment) => void} onPick
 */
export function showSummary(build, onPick) {
  showHeading(build);
  showFigures(build, onPick);
  showLegend(build);
  showNotes(build);
}
