// Opens an exported page in the Chromium on PATH.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync"];

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: QUIET });
}

/** Returns the page, and a growing list of its errors, dialogs and requests for anything but itself. */
export async function openPage(browser, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 }, ...options });
  const url = pathToFileURL(file).href;
  const trouble = [];

  page.on("pageerror", (error) => trouble.push(`error: ${error.stack}`));
  page.on("console", (message) => trouble.push(`console: ${message.text()}`));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url() === url || trouble.push(`request: ${request.url()}`));
  await page.goto(url);
  await nextFrame(page);
  return { page, trouble };
}

/** Waits until what was asked for has been drawn. */
export function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
