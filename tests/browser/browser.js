// Opens pages in the Chromium on PATH.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync"];
const PATIENCE_MS = 60_000;

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: QUIET });
}

/** Returns the page, and a growing list of its errors, dialogs and requests for anything but itself. */
export async function openPage(browser, file, options = {}, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, offline: true, ...options });
  const url = pathToFileURL(file).href;
  const trouble = [];

  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => trouble.push(`error: ${error.stack}`));
  page.on("console", (message) => trouble.push(`${message.type()}: ${message.text()}`));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url() === url || trouble.push(`request: ${request.url()}`));
  await page.goto(url + hash);
  await nextFrame(page);
  return { page, trouble };
}

/** Waits until what was asked for has been drawn. */
export function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** Sweeps the pointer over a chart, and returns the middle of the lowest bar whose tooltip has the title. */
export async function findBar(page, chart, title) {
  const point = await page.locator(`${chart} canvas`).evaluate((canvas, wanted) => {
    const { left, right, top, bottom } = canvas.getBoundingClientRect();
    const tooltip = document.getElementById("tooltip");
    const shows = (clientX, clientY) => {
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      return !tooltip.hidden && tooltip.firstChild.textContent === wanted;
    };
    for (let y = bottom; y > top; y -= 14) {
      const hits = [];
      for (let x = left; x < right; x += 6) if (shows(x, y)) hits.push(x);
      if (hits.length > 0) return [hits[hits.length >> 1], y];
    }
    return null;
  }, title);
  if (!point) throw new Error(`${chart} has no bar called ${title}`);
  return point;
}
