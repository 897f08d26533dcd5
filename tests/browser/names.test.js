// usage: node names.test.js PAGE
// Shows the hostile names of inert.bats in every part of the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser, nextFrame, openPage } from "./browser.js";

test("names stay text", async (context) => {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const { page, trouble } = await openPage(browser, process.argv[2]);

  for (const name of ["<img src=x onerror=alert(1)>", "</script><!--", "\\x1b[41m", "\\xff"]) {
    await page.fill("#search", name);
    await page.keyboard.press("Enter");
    assert.ok((await page.textContent("#job")).includes(name), name);
    for (const tab of await page.locator("#tabs button").all()) await tab.dispatchEvent("click");
    assert.equal(await page.locator("img, script").count(), 2);
  }
  await nextFrame(page);
  assert.deepEqual(trouble, []);
});
