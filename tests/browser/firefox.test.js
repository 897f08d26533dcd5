// A tour of chain.html, from page.bats, in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Firefox } from "./firefox.js";

test("the page works in Firefox", async (context) => {
  const firefox = new Firefox();
  context.after(() => firefox.close());
  await firefox.open("chain.html");

  await firefox.click("#peak");
  await firefox.expect("#memory-name", /^Peak memory/);
  await firefox.press("Escape", "/", ...'tool:"ar"', "Enter");
  await firefox.expect("#job-links", /Needs.*one\.c.*Needed by.*app/);
  await firefox.press("Escape", "+", "Enter", "Tab", "Tab", "Enter");
  await firefox.expect("#facts .copy", /^Copied/);
  await firefox.click("#tabs :nth-child(2)");
  await firefox.expect("#range", /^[^0]|^0\./);
  const range = await firefox.evaluate('document.getElementById("range").textContent');

  await firefox.command("reload", { wait: "complete" });
  await firefox.expect("#facts h3, #tabs [aria-pressed=true]", /^ar libparts\.a,Tool$/);
  await firefox.expect("#range", new RegExp(`^${range}$`));
  const colours = await firefox.evaluate(`new Set(new Uint32Array(
    document.querySelector("#overview canvas").getContext("2d").getImageData(0, 0, 1200, 300).data.buffer)).size`);
  assert.ok(colours > 50, `the timeline has ${colours} colours`);

  await firefox.command("traverseHistory", { delta: -1 });
  await firefox.expect("#job-name, h1", /^make[^,]*$/);
  assert.deepEqual(firefox.trouble, []);
});
