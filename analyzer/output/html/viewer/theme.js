// Light or dark, and the colours of theme.css for a canvas.

/** @type {Map<string, string>} */
const themeValues = new Map();

/** @param {string} name a property of theme.css, without its dashes */
export function themed(name) {
  let value = themeValues.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
    themeValues.set(name, value);
  }
  return value;
}

/**
 * Follows the system's choice, and turns it round when `button` is pressed.
 * @param {HTMLElement} button
 * @param {() => void} redraw
 */
export function followTheme(button, redraw) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  /** @param {boolean} dark */
  const apply = (dark) => {
    dataset.theme = dark ? "dark" : "light";
    themeValues.clear();
    redraw();
  };
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(dataset.theme !== "dark"));
  apply(system.matches);
}
