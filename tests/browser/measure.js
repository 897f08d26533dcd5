// usage: node measure.js PAGE
// Prints the benchmark's figures for a page: the time to open it, to search it, and between frames while panning.

import { launchBrowser, nextFrame, openPage } from "./browser.js";

const FRAMES = 200;

function report(measure, ms, goal = "") {
  console.log(`${measure}\t${ms.toFixed(ms < 100 ? 1 : 0)} ms\t${goal}`);
}

/** Runs in the page. Pans to and fro by the wheel, one step in each frame. */
async function pan(canvas, frames) {
  const times = [await new Promise(requestAnimationFrame)];
  for (let frame = 0; frame < frames; frame++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaX: frame % 20 < 10 ? 9 : -9, cancelable: true }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]).sort((a, b) => a - b);
}

const browser = await launchBrowser();
const { page, trouble } = await openPage(browser, process.argv[2]);
report("time to open it", await page.evaluate(() => performance.now()), "under 3 s");

let zoom = 1;
for (const clicks of [1, 4, 4]) {
  for (let click = 0; click < clicks; click++, zoom *= 2) await page.click("#zoom-in");
  const frames = await page.locator("#overview canvas").evaluate(pan, FRAMES);
  report(`frame time panning at ${zoom}x, median`, frames[FRAMES / 2], "16.7 ms");
  report(`frame time panning at ${zoom}x, 95th percentile`, frames[FRAMES * 0.95], "under 34 ms");
}

const started = performance.now();
await page.fill("#search", "unit12");
await nextFrame(page);
report("time to search it", performance.now() - started, "under 300 ms");

await browser.close();
if (trouble.length > 0) throw new Error(trouble.join("\n"));
