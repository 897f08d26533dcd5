// What the tests of the page share: one Chromium, and a reader's ways to look at a page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { findBar, launchBrowser, nextFrame, openPage } from "./browser.js";

export const LAPTOP = { viewport: { width: 1280, height: 800 } };

export const browser = await launchBrowser();
after(() => browser.close());

export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/** A test of one page, which must raise no error and make no request. */
export function testPage(title, file, use, options) {
  test(title, async () => {
    const { page, trouble } = await openPage(browser, file, options);
    await use(page);
    await nextFrame(page);
    assert.deepEqual(trouble, []);
    await page.close();
  });
}

export function fact(page, term) {
  return page.locator(`#facts dt:text-is("${term}") + dd`).textContent();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function clickBar(page, chart, title) {
  await page.mouse.click(...await findBar(page, chart, title));
  await nextFrame(page);
}

/** The stretch of time in view, in nanoseconds. */
export async function viewOf(page) {
  await nextFrame(page);
  const [start, end] = (await page.textContent("#range")).split(" to ").map((moment) =>
    parseFloat(moment) * ({ s: 1e9, ms: 1e6, µs: 1e3 }[moment.split(" ")[1]] ?? 1));
  return { start, length: end - start };
}

/** The pixels of a chart that have a colour of the theme, line by line, as [x, y]. */
export async function pixelsOf(page, colour, chart = "#overview") {
  await nextFrame(page);
  const { width, found } = await page.locator(`${chart} canvas`).evaluate((canvas, name) => {
    const [red, green, blue] = getComputedStyle(canvas).getPropertyValue(`--${name}`).match(/\w\w/g)
      .map((hex) => parseInt(hex, 16));
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const [wanted] = new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer);
    return { width: canvas.width, found: [...pixels.keys()].filter((at) => pixels[at] === wanted).join() };
  }, colour);
  return (found.match(/\d+/g) ?? []).map((at) => [at % width, Math.floor(at / width)]);
}

/** Fails unless all of an element is in the window. */
export async function assertInView(page, selector) {
  const { y, height } = await page.locator(selector).boundingBox();
  assert.ok(y > -1 && y + height < page.viewportSize().height + 1, `${selector} is from ${y} to ${y + height}`);
}
