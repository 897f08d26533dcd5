// What the pages of page.bats explain: memory, failures, advice, dependencies and rebuilds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { formatSize, formatTime } from "../../analyzer/output/html/viewer/format.js";
import { clickBar, fact, pixelsOf, press, readJson, testPage } from "./reader.js";

const model = readJson("chain.json");
const report = readJson("chain.report.json");

const cells = (page, selector) => page.locator(selector).allTextContents();
const why = (page) => page.textContent("#job-links dt:text-is('Why it ran') + dd");

async function openMatch(page, query) {
  await page.fill("#search", query);
  await press(page, "Enter");
}

for (const file of ["chain.html", "chain.redacted.html", "chain.long.html"]) {
  testPage(`${file} names the holders of memory at the marked peak`, file, async (page) => {
    const { peak_bytes: peak, at_ns: at, holders } = report.memory;
    const title = `Peak memory ${formatSize(peak)} at ${formatTime(at)}`;
    const largest = `${formatSize(holders[0].bytes)} · ${model.processes[holders[0].process].tool}`;
    await page.hover("#peak");
    assert.ok((await page.textContent("#tooltip")).startsWith(title + largest));

    // The dot is the only solid patch of the curve's colour above the curve's top.
    const [[x, y]] = await pixelsOf(page, "memory");
    await page.hover("#overview canvas", { position: { x: x + 1, y: y + 20 } });
    assert.ok((await page.textContent("#tooltip")).startsWith(title + largest));
    await page.mouse.down();
    await page.mouse.up();
    assert.equal(await page.textContent("#memory-name"), title);
    await press(page, "Escape");

    await page.click("#peak");
    assert.deepEqual(await cells(page, "#holders td:nth-child(2)"), holders.map(({ bytes }) => formatSize(bytes)));
    assert.match(await page.textContent("#memory"), /RSS counts those pages too/);
  });

  testPage(`${file} shows the advice, and the time spent waiting for a CPU`, file, async (page) => {
    const advice = report.advice.find(({ subject }) => subject === "app");
    const card = await page.textContent(`.finding:has-text("${advice.evidence}")`);
    assert.ok(card.includes(advice.fix), card);
    assert.ok(card.includes(`${formatTime(advice.saving_ns ?? advice.max_saving_ns)}to save`), card);
    const waited = report.machine.cpu_wait_ns;
    assert.equal((await page.textContent("#figures")).includes(`CPU wait${formatTime(waited)}`), waited > 0);
  });
}

for (const [file, label] of [["chain.html", "Critical path"], ["inferred.html", "Critical path (at least)"]]) {
  testPage(`${file} says whether its critical path is only a lower bound`, file, async (page) => {
    assert.ok((await cells(page, "#figures dt")).includes(label));
  });
}

testPage("another moment has other holders, which lead to their processes", "chain.html", async (page) => {
  const staged = model.processes.find((process) => process.tool === "staged");
  const { width } = await page.locator("#overview canvas").boundingBox();
  const x = 104 + ((width - 114) * (staged.start_ns + staged.wall_ns * 0.8)) / report.wall_ns;
  await page.click("#overview canvas", { position: { x, y: 100 } });
  await page.click("#holders button:has-text('staged')");
  assert.equal(await fact(page, "Pid"), String(staged.pid));
  await page.goBack();
  await page.waitForSelector("#memory");
});

testPage("figures that seem to disagree are explained beside them", "chain.html", async (page) => {
  assert.match(await page.textContent("#table-note"), /Self .* can exceed Wall.*RSS .* can be larger/);
  const largest = model.processes.reduce((most, each) => (each.max_rss_bytes > most.max_rss_bytes ? each : most));
  await openMatch(page, `tool:"${largest.tool}" unit:"${largest.unit}"`);
  assert.equal(await fact(page, "CPU wait"), formatTime(largest.cpu_wait_ns));
  assert.match(await page.textContent("#facts"), /RSS counts the pages of programs.*peak memory/);
});

testPage("headers and templates have tables", "chain.html", async (page) => {
  await page.click("#tabs :text-is('Header')");
  assert.ok((await cells(page, "#table td:first-child")).some((name) => name.endsWith("/vector")));
  await page.click("#tabs :text-is('Template')");
  assert.ok((await cells(page, "#table td:first-child")).some((name) => name.startsWith("std::")));
});

testPage("an open job has arrows and links to what it needs and what needs it", "chain.html", async (page) => {
  const arrows = async () => [(await pixelsOf(page, "needs")).length > 0, (await pixelsOf(page, "needed")).length > 0];
  assert.deepEqual(await arrows(), [false, false]);
  await openMatch(page, 'tool:"ar"');
  assert.deepEqual(await cells(page, "#job-links li"), ["one.c", "app"]);
  assert.deepEqual(await arrows(), [true, true]);
  await page.click("#job-links :text-is('app')");
  assert.deepEqual((await cells(page, "#job-links li")).sort(), ["libparts.a", "main.cc"]);
  assert.deepEqual(await arrows(), [true, false]);
  await page.click("#job-close");
  assert.deepEqual(await arrows(), [false, false]);
});

for (const file of ["rebuild.html", "rebuild.redacted.html"]) {
  testPage(`${file} says why each job ran`, file, async (page) => {
    await openMatch(page, 'tool:"ar"');
    assert.equal(await why(page), "one.h changed, so one.c ran, and then this job.");
    await page.click("#job-links dd :text-is('one.c')");
    assert.equal(await why(page), "one.h changed.");
    await page.click("#tabs :text-is('Why steps ran')");
    await page.click("#table :text-is('one.h')");
    assert.equal(await page.textContent("#job-name"), "app");
  });
}

testPage("a job's reason and arrows reach past the jobs that are left out", "rebuild.long.html", async (page) => {
  await clickBar(page, "#overview", "app");
  assert.equal(await why(page), "one.h changed, so libparts.a ran, and then this job.");
});

for (const file of ["failures.html", "failures.long.html"]) {
  testPage(`${file} has a cross, a name and a link for each failure`, file, async (page) => {
    const red = await pixelsOf(page, "bad");
    const topLine = red.filter(([, y]) => y === red[0][1]).map(([x]) => x);
    const crosses = topLine.filter((x) => !topLine.includes(x - 1));
    assert.equal(crosses.length, 4);
    assert.match(await page.textContent("#failures"), /messages are not recorded/);

    const failures = [["lint", "exit 3"], ["docs", "exit 4"], ["check", "exit 5"], ["hog", "killed by SIGKILL"]];
    for (const [index, failure] of failures.entries()) {
      const shown = async () => [await page.textContent("#job-name"), await fact(page, "Ended with")];
      await page.click(`#failures button:has-text('${failure[0]}')`);
      assert.deepEqual(await shown(), failure);
      await page.click("#job-close");
      await page.click("#zoom-reset");
      await page.click("#overview canvas", { position: { x: crosses[index] + 6, y: red[0][1] + 5 } });
      assert.deepEqual(await shown(), failure);
      await openMatch(page, `failed ${failure[0]}`);
      assert.equal(await page.textContent("#matches"), "1 of 1 match in 1 job");
      await press(page, "Escape", "Escape");
    }
  });
}

testPage("a kill is told as in the terminal", "failures.html", async (page) => {
  const [sentence] = readFileSync("failures.txt", "utf8").match(/was killed by SIGKILL at .*/);
  const card = page.locator("#findings button:has-text('Running then: make')");
  assert.ok((await card.textContent()).includes(sentence), sentence);
  await card.click();
  assert.match(await page.textContent("#memory-name"), /just before the kill/);
});
