// The heading, the findings, the legend, and what the figures lack.

import { longest } from "./data.js";
import { byId, definitions, element, swatch } from "./dom.js";
import { describeEnding } from "./facts.js";
import { counted, formatCount, formatShare, formatSize, formatTime } from "./format.js";
import { titleOf } from "./job_rows.js";

/** @import { Build, Process } from "./data.js" */

const ROLE_ORDER = ["preprocess", "compile", "assemble", "lto", "link", "archive", "cache", "probe", "driver", "shell",
  "build", "other"];

/** @param {Build} build */
function showHeading({ run, processes, hosts }) {
  const command = run.command.length > 0 ? run.command : processes.values().next().value?.words ?? [];
  const title = command.join(" ") || run.source || "Build";
  const ending = run.unfinished ? "unfinished" : describeEnding(run);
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

/** @param {Build} build */
function showFigures({ run, seen, memory, pathWall }) {
  const busy = seen.cpu && run.wall ? `${(seen.cpu / run.wall).toFixed(1)} cores` : "";
  byId("figures").append(...definitions([
    ["Wall", formatTime(run.wall)],
    ["CPU", formatTime(seen.cpu), busy],
    ["Critical path", formatTime(pathWall), formatShare(pathWall, run.wall)],
    ["Linker wait", formatTime(seen.linkerWait || null), formatShare(seen.linking, run.wall)],
    ["GC", formatTime(run.gc)],
    [memory.estimated ? "Peak memory (est.)" : "Peak memory", formatSize(memory.peak)],
    ["Processes", formatCount(seen.processes || null)],
  ]));
}

/**
 * A failure comes first, and a build with nothing to find shows its longest job.
 * @param {Build} build
 * @returns {{figure: string, caption: string, text: string, tone: string, process?: Process}[]}
 */
function cardsOf({ failures, findings, processes, jobs }) {
  const others = failures.length > 1 ? `, and so did ${formatCount(failures.length - 1)} more` : "";
  const cards = [
    ...failures.slice(0, 1).map((process) => ({
      figure: "Failed", caption: describeEnding(process), tone: "bad", process,
      text: `${titleOf(process)} failed after ${formatTime(process.end - process.start)}${others}.`,
    })),
    ...findings.map((finding) => ({
      figure: formatTime(finding.stake), caption: "at stake", tone: "stake", process: processes.get(finding.process),
      text: finding.text,
    })),
  ];
  const steps = jobs.filter((job) => !job.launches);
  if (cards.length > 0 || steps.length < 2) return cards;
  return longest(steps, 1).map(({ name, start, end, busiest }) => ({
    figure: formatTime(end - start), caption: "longest job", tone: "", process: busiest ?? undefined,
    text: `There are no findings. The longest job was ${name}.`,
  }));
}

/**
 * @param {Build} build
 * @param {(process: Process) => void} onPick
 */
function showFindings(build, onPick) {
  for (const { figure, caption, text: sentence, tone, process } of cardsOf(build)) {
    byId("findings").append(element("li", {},
      element("button", { disabled: !process, onclick: () => process && onPick(process) },
        element("strong", { className: tone }, figure, element("small", {}, caption)),
        sentence)));
  }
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
 * @param {(process: Process) => void} onPick
 */
export function showSummary(build, onPick) {
  showHeading(build);
  showFigures(build);
  showFindings(build, onPick);
  showLegend(build);
  showNotes(build);
}
