// The floor of the speed benchmark: one browser loads each page of a list in a few tabs, and keeps nothing.
// It shares its cache among the tabs, waits for nothing but the load event, and has no library between it and the browser.
// Usage: node floor.mjs BROWSER SEEDS TABS PROXY

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inParallel } from "./commands.mjs";

const [program, seeds, tabs, proxy] = process.argv.slice(2);
const profile = mkdtempSync(join(tmpdir(), "leanwarc-floor-"));
const args = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-extensions",
  "--no-first-run",
  "--window-size=1366,768",
  "--ignore-certificate-errors",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  `--proxy-server=${proxy}`,
  `--user-data-dir=${profile}`,
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];
const browser = spawn(program, args, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
const messages = new EventEmitter();
let [unread, lastId] = ["", 0];
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const whole = (unread + text).split("\0");
  unread = whole.pop();
  for (const { id, method, sessionId, result } of whole.map((line) => JSON.parse(line))) messages.emit(`${id ?? `${method} ${sessionId}`}`, result);
});

async function call(method, params, sessionId) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
  return (await once(messages, `${lastId}`))[0];
}

async function openTab() {
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
  await call("Page.enable", {}, sessionId);
  messages.on(`Page.javascriptDialogOpening ${sessionId}`, () => call("Page.handleJavaScriptDialog", { accept: true }, sessionId));
  return sessionId;
}

const sessions = [];
await inParallel(tabs, readFileSync(seeds, "utf8").trim().split("\n"), async (url, lane) => {
  const session = (sessions[lane] ??= await openTab());
  const loaded = once(messages, `Page.loadEventFired ${session}`, { signal: AbortSignal.timeout(30_000) });
  call("Page.navigate", { url }, session);
  await loaded.catch(() => console.error(`${url} did not load within 30 s`));
});
call("Browser.close", {});
await once(browser, "exit");
rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
