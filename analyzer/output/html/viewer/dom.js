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

/**
 * A button that looks like a link.
 * @param {() => void} onclick
 * @param {(Node | string)[]} children
 */
export function link(onclick, ...children) {
  return element("button", { className: "link", onclick }, ...children);
}

/** @param {HTMLElement} target */
export function focusInView(target) {
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

const ITEMS_AT_A_TIME = 100;

/**
 * Adds the first `count` items to a list, and a link that adds more.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {number} count
 * @param {(item: Item) => (Node | string)[]} render its result includes a button
 */
export function expandable(list, items, count, render) {
  const rest = items.slice(count);
  const more = element("li", {}, link(() => {
    const first = list.children.length - 1;
    more.remove();
    expandable(list, rest, ITEMS_AT_A_TIME, render).children[first].querySelector("button")?.focus();
  }, `and ${rest.length.toLocaleString("en")} more`));
  list.append(...items.slice(0, count).map((item) => element("li", {}, ...render(item))));
  if (rest.length > 0) list.append(more);
  return list;
}

/**
 * Copies the text of `source`. Browsers refuse that to a page served over plain HTTP, so there it selects the text.
 * @param {HTMLElement} source
 * @param {string} what
 */
export function copyButton(source, what) {
  const button = element("button", { className: "copy", ariaLabel: `Copy the ${what}` }, "Copy");
  button.onblur = () => (button.textContent = "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(source);
      button.textContent = "Press Ctrl+C";
    }
  };
  return button;
}

/**
 * A table's cell with a bar in it.
 * @param {number} part
 * @param {number} whole
 * @param {string} colour
 */
export function shareBar(part, whole, colour) {
  const bar = element("div");
  bar.style.width = `${(100 * Math.max(part, 0)) / (whole || 1)}%`;
  bar.style.background = `var(--${colour})`;
  return element("td", { className: "share" }, bar);
}

/** @param {string} colour the name of a colour in theme.css */
export function swatch(colour) {
  const made = element("span", { className: "swatch" });
  made.style.background = `var(--${colour})`;
  return made;
}

/**
 * Terms and values for a `dl`, without the values that are empty.
 * @param {[term: string, value: string | HTMLElement, aside?: string][]} entries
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

  tooltip.replaceChildren(...lines.map((line, index) => element(index ? "div" : "strong", {}, line.slice(0, 300))));
  tooltip.style.left = "0";
  const { width, height } = tooltip.getBoundingClientRect();
  const below = clientY + 18 + height < innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - width - 20))}px`;
  tooltip.style.top = `${below ? clientY + 18 : clientY - height - 10}px`;
}
