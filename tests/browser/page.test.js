// Uses the pages that page.bats put in the current folder, as a reader would.

import assert from "node:assert/strict";
import { formatSize, formatTime } from "../../analyzer/output/html/viewer/format.js";
import { clickBar, fact, pixelsOf, readJson, testPage, viewOf } from "./reader.js";

const model = readJson("build.json");

testPage("it opens on the findings and the timeline, in the reader's theme", "build.html", async (page) => {
  assert.match(await page.textContent("h1"), /^make -s -j3/);
  assert.ok(await page.locator("#findings .finding").first().isVisible());
  assert.match(await page.textContent("#legend"), /compile.*link.*critical path/);
  assert.ok((await pixelsOf(page, "compile")).length > 100);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
  assert.ok(await background() < 50);
  await page.click("#theme");
  assert.ok(await background() > 200);
}, { colorScheme: "dark" });

testPage("a click opens a job, down to its phases and pauses", "build.html", async (page) => {
  const { wall_ns: wall, max_rss_bytes: rss, parent_rss_bytes: parentRss } =
    model.processes.find((process) => process.tool === "cc1" && process.unit === "two.c");
  await clickBar(page, "#overview", "two.c");
  await clickBar(page, "#job-chart", "cc1 two.c");
  assert.deepEqual([await fact(page, "Wall"), await fact(page, "Peak RSS"), await fact(page, "Parent's RSS")],
    [formatTime(wall), formatSize(rss), formatSize(parentRss)]);
  assert.match(await page.textContent("#facts"), /Command.*-D TOKEN=hunter2.*Spawn stack/s);

  await page.fill("#search", '"emit"');
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  assert.equal(await page.textContent("#facts h3"), "emit");
  await page.click("#facts li:has-text('staged') button");
  await page.click("#facts li:has-text('emit') button");
  assert.equal(await fact(page, "Thread"), "generate");
  await clickBar(page, "#job-chart", "parse");
  assert.equal(await fact(page, "Wall"), formatTime(model.phases.find((phase) => phase.name === "parse").wall_ns));
  await clickBar(page, "#job-chart", model.gc[0].name ?? "GC");
  assert.equal(await fact(page, "GC pause"), formatTime(model.gc[0].wall_ns));

  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#job"));
});

testPage("a search dims the rest, and Enter visits each match", "build.html", async (page) => {
  const lit = (await pixelsOf(page, "compile")).length;
  await page.keyboard.press("/");
  await page.keyboard.type("CC1 hunter2");
  assert.equal(await page.textContent("#matches"), "3 matches in 3 jobs");
  const visited = [];
  for (let visit = 0; visit < 3; visit++) {
    await page.keyboard.press("Enter");
    visited.push(await page.textContent("#job-name"));
  }
  assert.deepEqual(visited.sort(), ["main.c", "one.c", "two.c"]);

  await page.fill("#search", "no such thing");
  assert.equal(await page.textContent("#matches"), "No match in the timeline");
  assert.ok((await pixelsOf(page, "compile")).length < lit / 10);
});

testPage("the wheel, a drag and the keys zoom and pan", "build.html", async (page) => {
  const whole = await viewOf(page);
  const { x, y, width } = await page.locator("#overview").boundingBox();
  await page.mouse.move(x + width / 2, y + 50);
  await page.mouse.wheel(0, -500);
  await page.waitForFunction(() => !document.getElementById("range").textContent.startsWith("0 to"));
  const zoomed = await viewOf(page);
  assert.ok(zoomed.length < whole.length / 2);

  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + 50);
  await page.mouse.up();
  const dragged = await viewOf(page);
  assert.ok(dragged.start > zoomed.start);
  await page.keyboard.press("ArrowLeft");
  assert.ok((await viewOf(page)).start < dragged.start);
  await page.keyboard.press("+");
  assert.ok((await viewOf(page)).length < dragged.length * 0.8);
  await page.keyboard.press("0");
  assert.deepEqual(await viewOf(page), whole);
});

testPage("the keyboard alone follows the critical path into a job", "build.html", async (page) => {
  await page.focus("#overview");
  for (const key of ["ArrowDown", "n", "n", "n", "n", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#job-name"), "app");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#facts h3"), "collect2 app");
});

testPage("the tables sort by any column, and lead to the timeline", "build.html", async (page) => {
  const names = () => page.locator("tbody td:first-child").allTextContents();
  assert.match(await page.textContent("#tabs"), /^RoleToolUnitPhase/);
  await page.click("#tabs :text-is('Tool')");
  await page.click("th :text-is('Tool')");
  assert.deepEqual(await names(), [...new Set(model.processes.map((process) => process.tool))].sort());
  await page.click("th :text-is('Runs')");
  assert.equal((await names())[0], "gcc");
  await page.click("th :text-is('Runs')");
  assert.equal((await names()).at(-1), "gcc");
  await page.click("td :text-is('ar')");
  assert.equal(await page.textContent("#job-name"), "libparts.a");
});

testPage("a failure is the first finding", "failed.html", async (page) => {
  await page.click("#findings li:first-child :text('cc1 broken.c')");
  assert.equal(await fact(page, "Ended with"), "exit 1");
}, { viewport: { width: 400, height: 800 } });

testPage("a profile without processes opens on its phases", "profile.html", async (page) => {
  await clickBar(page, "#job-chart", "parse");
  assert.equal(await page.textContent("#facts h3"), "parse");
});

testPage("a page with nothing to draw says why", "empty.html", async (page) => {
  assert.match(await page.textContent("#notes"), /left out of the timeline/);
  for (const key of ["+", "n", "f", "/", "Escape"]) await page.keyboard.press(key);
});
