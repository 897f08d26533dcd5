// Text from a build enters the page only as text nodes, never as markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} colour the name of a colour in theme.css */
export function swatch(colour) {
  const made = element("span", { className: "swatch" });
  made.style.background = `var(--${colour})`;
  return made;
}

/**
 * Terms and values for a `dl`, without the values that are empty.
 * @param {[term: string, value: string, aside?: string][]} entries
 */
export function definitions(entries) {
  return entries
    .filter(([, value]) => value !== "")
    .map(([term, value, aside]) =>
      element("div", {},
        element("dt", {}, term),
        element("dd", {}, value, aside ? element("small", {}, aside) : "")));
}

/**
 * @param {string[] | null} lines a title and details, or null to hide it
 * @param {{clientX: number, clientY: number}} pointer
 */
export function showTooltip(lines, { clientX, clientY } = { clientX: 0, clientY: 0 }) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !lines;
  if (!lines) return;

  const [title, ...details] = lines;
  tooltip.replaceChildren(element("strong", {}, title.slice(0, 300)), details.filter(Boolean).join(" · "));
  tooltip.style.left = "0";
  const { width, height } = tooltip.getBoundingClientRect();
  const below = clientY + 18 + height < innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - width - 20))}px`;
  tooltip.style.top = `${below ? clientY + 18 : clientY - height - 10}px`;
}
