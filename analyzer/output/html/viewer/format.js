// Figures as people read them. One that was not measured is an empty string.

/** @typedef {number | null} Figure */

/** @type {[ns: number, name: string][]} */
const TIME_UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]];
const SIZE_UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

/** @param {number} ns */
function timeUnit(ns) {
  return TIME_UNITS.find(([size]) => ns >= size * 0.9995) ?? [1, "ns"];
}

/** @param {Figure} ns */
export function formatTime(ns) {
  if (ns === null) return "";
  if (ns === 0) return "0 s";
  if (Math.abs(ns) < 99.95e9) {
    const [size, name] = timeUnit(Math.abs(ns));
    return `${size === 1 ? Math.round(ns) : (ns / size).toPrecision(3)} ${name}`;
  }
  const seconds = Math.round(ns / 1e9);
  const [whole, names] = seconds < 3600 ? [seconds, "ms"] : [Math.round(seconds / 60), "hm"];
  return `${Math.floor(whole / 60)}${names[0]} ${String(whole % 60).padStart(2, "0")}${names[1]}`;
}

/**
 * A moment, with the digits that tell it from one `step` later.
 * @param {number} ns
 * @param {number} step
 * @param {number} latest the largest of the moments shown with it
 */
export function formatMoment(ns, step, latest) {
  if (ns === 0) return "0";
  if (step >= 10e9 && latest > 100e9) {
    const seconds = Math.round(ns / 1e9);
    return `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, "0")}s`;
  }
  const [size, name] = timeUnit(latest);
  const decimals = Math.min(9, Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9)));
  return `${(ns / size).toFixed(decimals)} ${name}`;
}

/**
 * @param {Figure} bytes
 * @param {boolean} isBound the true size may be less
 */
export function formatSize(bytes, isBound = false) {
  if (bytes === null) return "";
  let unit = 0;
  for (; Math.abs(bytes) >= 999.5 && unit < SIZE_UNITS.length - 1; unit++) bytes /= 1000;
  const decimals = unit > 0 && Math.abs(bytes) < 9.95 ? 1 : 0;
  return `${isBound ? "≤ " : ""}${bytes.toFixed(decimals)} ${SIZE_UNITS[unit]}`;
}

/** @param {Figure} bytes */
export function formatGrowth(bytes) {
  return (bytes !== null && bytes > 0 ? "+" : "") + formatSize(bytes);
}

/** @param {Figure} count */
export function formatCount(count) {
  return count === null ? "" : count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const plural = /(s|ch)$/.test(noun) ? "es" : "s";
  return `${formatCount(count)} ${noun}${count === 1 ? "" : plural}`;
}

/**
 * @param {Figure} part
 * @param {Figure} whole
 */
export function formatShare(part, whole) {
  if (part === null || !whole) return "";
  const percent = (100 * part) / whole;
  return `${percent.toFixed(percent < 0.95 ? 1 : 0)}%`;
}
