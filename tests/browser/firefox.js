// Drives Debian's Firefox through WebDriver BiDi, since Playwright needs a build of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const PATIENCE_MS = 60_000;
const KEYS = { Enter: "\uE007", Escape: "\uE00C", Tab: "\uE004" };

async function startFirefox() {
  const profile = resolve(mkdtempSync("firefox-"));
  writeFileSync(`${profile}/user.js`, 'user_pref("network.dns.disabled", true);\n');
  const child = spawn("firefox-esr", ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"],
    { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, HOME: profile } });
  for await (const line of createInterface(child.stderr)) {
    const [address] = line.match(/ws:\/\/\S+/) ?? [];
    if (address) return { child, address };
  }
  throw new Error("Firefox did not start");
}

export class Firefox {
  /** The page's errors, dialogs, and requests for anything but itself. */
  trouble = [];
  #answers = [];

  async open(file) {
    const { child, address } = await startFirefox();
    const url = pathToFileURL(file).href;
    this.child = child;
    child.stderr.resume();
    this.socket = new WebSocket(`${address}/session`);
    this.socket.onmessage = ({ data }) => {
      const { id, method, params, ...answer } = JSON.parse(data);
      const requested = params?.request?.url.split("#")[0];
      if (!method) this.#answers[id](answer);
      else if (requested !== url && requested !== "data:,") this.trouble.push(`${method}: ${JSON.stringify(params)}`);
    };
    await once(this.socket, "open");
    await this.send("session.new", { capabilities: {} });
    this.context = (await this.send("browsingContext.create", { type: "tab" })).context;
    await this.send("session.subscribe", {
      events: ["log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"],
      contexts: [this.context],
    });
    await this.command("setViewport", { viewport: { width: 1280, height: 800 } });
    await this.command("navigate", { url, wait: "complete" });
  }

  async send(method, params) {
    const { error, message, result } = await new Promise((done) =>
      this.socket.send(JSON.stringify({ id: this.#answers.push(done) - 1, method, params })));
    if (error) throw new Error(`${method}: ${message}`);
    return result;
  }

  command(name, params) {
    return this.send(`browsingContext.${name}`, { context: this.context, ...params });
  }

  /** Returns the value of an expression, by way of JSON. */
  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("script.evaluate",
      { expression: `JSON.stringify(${expression})`, target: { context: this.context }, awaitPromise: false });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value);
  }

  /** Waits until an element that is not hidden has matching text. */
  async expect(selector, pattern) {
    let text;
    for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await setTimeout(50)) {
      text = await this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
        .filter((each) => each.checkVisibility()).map((each) => each.value || each.textContent).join()`);
      if (pattern.test(text)) return;
    }
    throw new Error(`${selector} has "${text}", not ${pattern}`);
  }

  act(type, actions) {
    return this.send("input.performActions", { context: this.context, actions: [{ type, id: type, actions }] });
  }

  async click(selector) {
    const { x, y, width, height } = await this.evaluate(`((each) => (each.scrollIntoView({ block: "nearest" }),
      each.getBoundingClientRect()))(document.querySelector(${JSON.stringify(selector)}))`);
    await this.act("pointer", [
      { type: "pointerMove", x: Math.round(x + width / 2), y: Math.round(y + height / 2) },
      { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 },
    ]);
  }

  press(...keys) {
    const strokes = keys.flatMap((key) => ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key })));
    return this.act("key", strokes);
  }

  async close() {
    this.socket?.close();
    if (this.child?.kill()) await once(this.child, "exit");
  }
}
