// Who held the memory at one moment.

import { byId, element, link, shareBar } from "./dom.js";
import { counted, formatShare, formatSize, formatTime } from "./format.js";

/** @import { Build, Holder, Moment, Process } from "./data.js" */

export const MEMORY_MEANING = "Memory is the sum over all processes at one moment, without the pages of programs and " +
  "other files. A process's RSS counts those pages too, so it can be larger.";

const HOLDERS_IN_TOOLTIP = 5;

/** A moment that lasts longer may have begun well to the left of the pointer. */
const BRIEF_SLICES = 24;

/**
 * The first holders, and then one that stands for all the others.
 * @param {Moment} moment
 * @param {number} most
 * @returns {Holder[]}
 */
export function holdersOf({ holders, count, total }, most = Infinity) {
  const named = holders.slice(0, most);
  if (named.length === count) return named;
  const bytes = named.reduce((rest, holder) => rest - holder.bytes, total);
  return [...named, { process: null, name: counted(count - named.length, "other process"), bytes }];
}

/**
 * @param {Build} build
 * @param {Moment} moment
 */
function momentTitle({ memory, kill }, moment) {
  const what = moment === memory.peakMoment ? "Peak memory" : "Memory";
  const estimate = memory.estimated ? " (estimated)" : "";
  const occasion = moment === kill?.moment ? ", just before the kill" : "";
  const when = moment.slices > BRIEF_SLICES && moment !== memory.peakMoment ? "since" : "at";
  return `${what} ${formatSize(moment.total)}${estimate} ${when} ${formatTime(moment.time)}${occasion}`;
}

/**
 * @param {Build} build
 * @param {Moment} moment
 * @returns {string[]} the lines of a tooltip
 */
export function describeMoment(build, moment) {
  const holders = holdersOf(moment, HOLDERS_IN_TOOLTIP);
  return [momentTitle(build, moment), ...holders.map(({ name, bytes }) => `${formatSize(bytes)} · ${name}`)];
}

export class MemoryPanel {
  /**
   * @param {Build} build
   * @param {(process: Process) => void} onPick
   */
  constructor(build, onPick) {
    this.build = build;
    this.onPick = onPick;
    this.card = byId("memory");
    this.moment = /** @type {Moment | null} */ (null);
    byId("memory-meaning").textContent = MEMORY_MEANING;
  }

  /** @param {Moment} moment */
  open(moment) {
    const { limit } = this.build.memory;
    this.moment = moment;
    this.card.hidden = false;
    byId("memory-name").textContent = momentTitle(this.build, moment);
    byId("memory-figures").textContent = [
      counted(moment.count, "process"),
      limit && `${formatShare(moment.total, limit)} of the limit of ${formatSize(limit)}`,
    ].filter(Boolean).join(" · ");
    byId("holders").replaceChildren(...holdersOf(moment).map((holder) => this.line(holder, moment.total)));
  }

  /**
   * @param {Holder} holder
   * @param {number} total
   */
  line({ process: id, name, bytes }, total) {
    const process = this.build.processes.get(id);
    return element("tr", {},
      element("td", {}, process ? link(() => this.onPick(process), name) : name),
      element("td", {}, formatSize(bytes || null)),
      element("td", {}, formatShare(bytes || null, total)),
      shareBar(bytes, total, "memory"));
  }

  close() {
    this.card.hidden = true;
    this.moment = null;
  }
}
