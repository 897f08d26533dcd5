// Keeps the view in the page's address, so that it survives a reload and can be sent to somebody.

/** @typedef {Record<string, string | undefined>} View a key with no value is left out of the address */

/** Browsers limit how often a page may change its address, so a zoom or a pan must rest this long first. */
const REST_MS = 150;

/** The keys that describe each panel. At most one panel is open. */
const PANEL_KEYS = { job: ["job", "select", "jobZoom"], memory: ["memory"] };

/** @param {View} view */
function panelIn(view) {
  return Object.keys(PANEL_KEYS).find((panel) => view[panel]) ?? "";
}

/** @param {View} view */
function withoutPanels(view) {
  const keys = Object.values(PANEL_KEYS).flat();
  return Object.fromEntries(Object.entries(view).filter(([key]) => !keys.includes(key)));
}

/** @param {View} view */
function urlOf(view) {
  const url = new URL(location.href);
  url.hash = String(new URLSearchParams(Object.entries(view).flatMap(([key, value]) => (value ? [[key, value]] : []))));
  return url.href;
}

/** Opening or closing a panel adds an entry to the history, so Back undoes it. Any other change edits the entry. */
export class Address {
  /**
   * @param {() => View} describe
   * @param {(view: View) => void} restore must ignore values that make no sense
   */
  constructor(describe, restore) {
    this.describe = describe;
    this.restore = restore;
    this.timer = 0;
    addEventListener("popstate", () => this.load());
    for (const type of ["click", "keyup", "input"]) addEventListener(type, () => this.save());
  }

  /** Shows the view that the address describes. */
  load() {
    const view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    // An address from elsewhere gets an entry before it, so that Back closes its panel too.
    if (!history.state) history.replaceState({ panel: "" }, "", urlOf(withoutPanels(view)));
    this.restore(view);
    this.save();
  }

  /** @param {boolean} undoable false for what the page did of its own accord */
  save(undoable = true) {
    const view = this.describe();
    const [state, url] = [{ panel: panelIn(view) }, urlOf(view)];
    clearTimeout(this.timer);
    if (url === location.href) return;
    if (undoable && state.panel !== history.state?.panel) history.pushState(state, "", url);
    else history.replaceState(state, "", url);
  }

  saveSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), REST_MS);
  }
}
