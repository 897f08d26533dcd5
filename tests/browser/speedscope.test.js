// Has speedscope import the exports that page.bats put in the current folder, and save what it understood.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, openPage } from "./browser.js";

const SPEEDSCOPE = fileURLToPath(new URL("node_modules/speedscope/dist/release/index.html", import.meta.url));

const model = JSON.parse(readFileSync("build.json", "utf8"));
const browser = await launchBrowser();
after(() => browser.close());

/** Returns each interval that speedscope found, with the names from its root down. */
async function importFile(file) {
  const { page, trouble } = await openPage(browser, SPEEDSCOPE, { viewport: { width: 400, height: 300 } });
  await page.setInputFiles("input[type=file]", file);
  await page.waitForFunction(() => document.title !== "speedscope");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  const { shared, profiles } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual(trouble.filter((line) => /^(error|dialog|warning): (?!.*(WebGL|GL Driver))/.test(line)), []);

  // It appends an event's arguments to its name.
  const names = shared.frames.map(({ name }) => name.replace(/ \{.*/, ""));
  return profiles.flatMap(({ name: lane, events }) => {
    const open = [];
    return events.flatMap(({ type, frame, at }) => {
      if (type === "O") open.push({ name: names[frame], at });
      return type === "O" ? [] : { lane, stack: open.map(({ name }) => name), length: at - open.pop().at };
    });
  });
}

test("chrome: every process and phase, with its length", async () => {
  const intervals = await importFile("build.trace.json");
  const expected = [
    ...model.processes.map(({ tool, unit, wall_ns }) => [unit ? `${tool} ${unit}` : tool, wall_ns]),
    ...model.phases.filter((phase) => phase.start_ns !== null).map(({ name, wall_ns }) => [name, wall_ns]),
  ];
  for (const [name, ns] of expected) {
    assert.ok(intervals.some(({ stack, length }) => stack.at(-1) === name && Math.abs(length * 1000 - ns) < 250), name);
  }
  assert.ok(intervals.some(({ stack }) => stack.join(";").endsWith("staged;generate;link;touch")));
  assert.ok(intervals.every(({ lane }) => /lane \d/.test(lane)));
});

test("folded: a compiler's stack is as wide as its time", async () => {
  const intervals = await importFile("build.folded");
  const { wall_ns: wall } = model.processes.find((process) => process.tool === "cc1" && process.unit === "one.c");
  const pieces = intervals.filter(({ stack }) => stack.join(";") === "make;gcc;cc1;one.c");
  assert.equal(pieces.reduce((sum, { length }) => sum + length, 0), wall);
});
