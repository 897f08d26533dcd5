// Finding one's way in the pages of page.bats: the address, the focus, the search, the tables' links, and touch.

import assert from "node:assert/strict";
import { nextFrame, openPage } from "./browser.js";
import {
  LAPTOP, assertInView, browser, clickBar, fact, pixelsOf, press, readJson, testPage, viewOf,
} from "./reader.js";

const model = readJson("chain.json");
const { evidence } = readJson("chain.report.json").advice.find(({ subject }) => subject === "app");
const LINK_FINDING = `.findings button:has-text("${evidence}")`;

async function describeView(page) {
  await nextFrame(page);
  const parts = ["#matches", "#range", "#job-name", "#facts h3", "#tabs [aria-pressed=true]", "th[aria-sort]"];
  return [await page.inputValue("#search"), ...await Promise.all(parts.map((part) => page.textContent(part)))];
}

async function assertFocus(page, selector) {
  assert.ok(await page.locator(selector).evaluate((wanted) => wanted === document.activeElement), selector);
  await assertInView(page, selector);
}

/** A loaded machine gives other findings too, which may push this one among the lesser. */
async function linkFinding(page) {
  if (await page.isHidden(LINK_FINDING)) await page.click("#lesser summary");
  return page.locator(LINK_FINDING);
}

testPage("the view survives a reload and a journey, and Back closes the job", "chain.html", async (page) => {
  await page.fill("#search", "cc1 &=#");
  await page.fill("#search", '"emit"');
  await press(page, "Enter", "Enter");
  await page.click("#zoom-in");
  await page.click("#tabs :text-is('Tool')");
  await page.click("th :text-is('Runs')");
  const view = await describeView(page);
  assert.match(view.join(), /^"emit",2 of 2 matches.*,emit,Tool,Runs$/);

  const sent = await openPage(browser, "chain.html", {}, new URL(page.url()).hash);
  await page.reload();
  for (const each of [page, sent.page]) {
    assert.deepEqual(await describeView(each), view);
    await each.goBack();
    await each.waitForSelector("#job", { state: "hidden" });
    assert.equal(await each.inputValue("#search"), '"emit"');
    await each.goForward();
    await each.waitForSelector("#job");
    assert.deepEqual(await describeView(each), view);
  }
  assert.deepEqual(sent.trouble, []);
  await sent.page.close();
});

testPage("an address that makes no sense shows the whole build", "chain.html", async (page) => {
  const whole = await viewOf(page);
  await page.click("#zoom-in");
  await page.goto(`${page.url().split("#")[0]}#job=length&memory=-1&zoom=1..x&tab=%&sort=99&match=7`);
  assert.deepEqual(await viewOf(page), whole);
  assert.ok(await page.isHidden("#job"));
});

testPage("Tab reaches a button that copies the command", "chain.html", async (page) => {
  await page.fill("#search", 'tool:"ar"');
  await press(page, "Enter", "Escape", "Enter", "Tab", "Tab");
  await assertFocus(page, "[aria-label='Copy the command']");
  await press(page, "Enter");
  await page.waitForSelector("#facts :text-is('Copied')");
  await press(page, "/", "Control+V");
  assert.equal(await page.inputValue("#search"), "ar rc libparts.a one.o");
});

testPage("a job that a search opens has its phases in full colour", "chain.html", async (page) => {
  const counts = () => Promise.all([0, 1, 2, 3, 4].map(async (tint) =>
    (await pixelsOf(page, `phase-${tint}`, "#job-chart")).length));
  await clickBar(page, "#overview", "first");
  const unsearched = await counts();
  assert.ok(Math.max(...unsearched) > 1000);
  await page.fill("#search", 'tool:"staged"');
  await press(page, "Enter");
  assert.deepEqual(await counts(), unsearched);
  assert.ok((await pixelsOf(page, "match", "#job-chart")).length > 100);
});

testPage("a table's row leads to its own process, phase or job", "chain.html", async (page) => {
  await page.click("#tabs :text-is('Tool')");
  await page.click("td :text-is('make')");
  assert.equal(await fact(page, "Pid"), String(model.processes[0].pid));

  await page.click("#tabs :text-is('Phase')");
  await page.click("#more");
  for (const [tool, job] of [["staged", "first"], ["restaged", "second"]]) {
    await page.click(`tr:has(td:text-is('${tool}')) :text-is('emit')`);
    assert.deepEqual([await page.textContent("#job-name"), await page.textContent("#facts h3")], [job, "emit"]);
  }

  await page.click("#tabs :text-is('Critical path')");
  await page.click("th :text-is('Started at')");
  for (const [index, needs] of ["one.c", "second"].entries()) {
    await page.locator("#table td :text-is('one.c')").nth(index).click();
    assert.equal(await page.textContent("#job-links .needs + dd"), needs);
  }
});

testPage("a phase under the granularity is no link, and the table says why", "chain.html", async (page) => {
  await page.click("#tabs :text-is('Phase')");
  while (await page.isVisible("#more")) await page.click("#more");
  const timed = new Set(model.phases.filter((phase) => phase.start_ns !== null).map((phase) => phase.name));
  assert.deepEqual(new Set(await page.locator("#table td button").allTextContents()), timed);
  assert.ok(await page.locator("#table .unlinked").count() > 0);
  assert.match(await page.textContent("#table-note"), /under the granularity/);
});

testPage("the focus follows the reader, and stays on the screen", "chain.html", async (page) => {
  await (await linkFinding(page)).press("Enter");
  await assertFocus(page, "#job-chart");
  await page.click("#job-close");
  await assertFocus(page, LINK_FINDING);

  await press(page, "/", "a", "p", "p", "Enter");
  await assertFocus(page, "#search");
  await page.click("#facts .parent button");
  await assertFocus(page, "#job-chart");
  await press(page, "Escape", "Escape");
  assert.ok(await page.isHidden("#job"));
  await press(page, "ArrowDown");
  await page.waitForSelector("#job");
  await assertFocus(page, "#overview");

  await page.locator("#table td button").first().press("Enter");
  await assertFocus(page, "#job-chart");
  await press(page, "Escape", "Escape");
  await assertFocus(page, "#table tbody tr:first-child button");
}, { viewport: { width: 1280, height: 700 } });

testPage("Enter visits every match in a job, and quoted words mix with others", "chain.html", async (page) => {
  const expected = model.processes.filter((process) => process.argv.some((word) => word.includes("libparts.a")));
  await page.fill("#search", "libparts.a");
  const pids = [];
  for (let visit = 0; visit < expected.length; visit++) {
    await press(page, "Enter");
    pids.push(Number(await fact(page, "Pid")));
  }
  assert.ok(expected.length > 3);
  assert.deepEqual(pids.sort(), expected.map((process) => process.pid).sort());

  for (const [query, title] of [['"AR" parts', "ar libparts.a"], ['restag "emit"', "emit"]]) {
    await page.fill("#search", query);
    await press(page, "Enter");
    assert.deepEqual([await page.textContent("#matches"), await page.textContent("#facts h3")],
      ["1 of 1 match in 1 job", title]);
  }
});

testPage("a finding shows its command, stack and parent, in whole lines", "chain.html", async (page) => {
  await (await linkFinding(page)).click();
  await assertInView(page, "#job");
  assert.match(await page.textContent("#facts"), /Parent.*ld app.*Command.*libparts\.a.*Spawn stack/s);
  const lines = await page.locator("#facts pre").evaluateAll((blocks) =>
    blocks.map((block) => block.clientHeight / parseFloat(getComputedStyle(block).lineHeight)));
  assert.ok(lines.length === 3 && lines.every(Number.isInteger), String(lines));
}, LAPTOP);

testPage("two fingers zoom in and out", "chain.html", async (page) => {
  const session = await page.context().newCDPSession(page);
  await page.locator("#overview").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#overview").boundingBox();
  const pinch = async (gaps) => {
    for (const [index, gap] of gaps.entries()) {
      const touchPoints = [-1, 1].map((side, id) =>
        ({ x: x + width / 2 + side * gap, y: y + 100 + side * gap / 4, id }));
      await session.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    return (await viewOf(page)).length;
  };
  const whole = (await viewOf(page)).length;
  assert.equal(Math.round(whole / await pinch([50, 100, 150, 200])), 4);
  assert.equal(Math.round(whole / await pinch([200, 150, 100])), 2);
  assert.ok(await page.isHidden("#job") && await page.isHidden("#memory"));
}, { ...LAPTOP, hasTouch: true });
