// Why a job ran, in words.

import { link } from "./dom.js";
import { counted } from "./format.js";

/** @import { Cause, Job, Why } from "./data.js" */

/** @param {Cause} cause */
function describeCause({ file, reason }) {
  if (reason === "changed") return `${file ?? "A file"} changed`;
  if (reason === "rewritten") return `The build wrote ${file ?? "a file"} again with the same bytes`;
  if (reason === "missing") return file ? `The output ${file} was missing` : "An output was missing";
  return `The build tool remade ${file ?? "an output"} although nothing that it read had changed`;
}

/**
 * @param {Why} why
 * @param {(job: Job) => void} onFollow
 * @returns {(Node | string)[]}
 */
export function describeWhy({ cause, causes, previousName, previous }, onFollow) {
  const step = previous ? link(() => onFollow(previous), previous.name) : previousName;
  return [
    describeCause(cause),
    ...(step ? [", so ", step, " ran, and then this job"] : []),
    causes > 1 ? `. It has ${counted(causes - 1, "other cause")}.` : ".",
  ];
}
