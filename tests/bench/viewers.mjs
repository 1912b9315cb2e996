// Starts each replay tool on loopback for a run's folder, and shows a page in it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { browserPath } from "./replay.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const READERS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: {
    viewport: { width: 375, height: 667 },
    isMobile: true,
    hasTouch: true,
    deviceScaleFactor: 3,
    userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1",
    locale: "de-DE",
    timezoneId: "Asia/Tokyo",
  },
};

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Several folders are one collection. */
export async function pywb(dirs, settings) {
  const home = mkdtempSync(join(tmpdir(), "pywb-"));
  const within = (name) => [dirs].flat().map((dir) => resolve(dir, name));
  const paths = { index_group: { ...within("index.cdxj") }, archive_paths: within("archive").map((folder) => `${folder}/`) };
  writeFileSync(join(home, "config.yaml"), JSON.stringify({ collections: { lean: paths }, ...settings }));
  const probe = createServer();
  const address = await listen(probe);
  await once(probe.close(), "close");
  const env = { ...process.env, TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS: "" };
  const child = spawn(join(ROOT, ".venv/bin/wayback"), ["-b", "127.0.0.1", "-p", new URL(address).port], { cwd: home, env, stdio: "ignore" });
  while (!(await fetch(address).catch(() => false))) {
    if (child.exitCode !== null) throw new Error("pywb did not start");
    await sleep(200);
  }
  const stop = () => child.kill() && rmSync(home, { recursive: true });
  return { address: `${address}/lean/`, link: ({ url, timestamp }) => `${address}/lean/${timestamp}/${url}`, content: /mp_\//, stop };
}

/** ReplayWeb.page, embedded as its manual says. Its service worker holds the archive, so a context is used again. */
async function replaywebpage(dir) {
  const tool = (name) => [join(ROOT, "target/replaywebpage/package", name), "text/javascript"];
  const files = { "/ui.js": tool("ui.js"), "/replay/sw.js": tool("sw.js"), "/archive.wacz": [join(dir, "archive.wacz"), "application/zip"] };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://host");
    if (!files[pathname]) {
      const [url, ts] = ["url", "ts"].map((name) => searchParams.get(name)?.replace(/["&]/g, (mark) => `&#${mark.charCodeAt(0)};`));
      const embed = `<script src=/ui.js></script><replay-web-page source=/archive.wacz embed=replayonly url="${url}" ts="${ts}">`;
      response.writeHead(pathname === "/" ? 200 : 404, { "Content-Type": "text/html" });
      return response.end(`<!doctype html><meta name=viewport content="width=device-width"><body style="margin:0;height:100vh">${url ? embed : ""}`);
    }
    const [[file, type], range] = [files[pathname], /(\d+)-(\d*)/.exec(request.headers.range ?? "")];
    const { size } = statSync(file);
    const [start, end] = [Number(range?.[1] ?? 0), Math.min(Number(range?.[2] || size), size - 1)];
    const part = range ? { "Content-Range": `bytes ${start}-${end}/${size}` } : {};
    response.writeHead(range ? 206 : 200, { "Content-Type": type, "Content-Length": end - start + 1, "Accept-Ranges": "bytes", ...part });
    return createReadStream(file, { start, end }).pipe(response);
  });
  const address = await listen(server);
  const prepare = async (page) => {
    await page.goto(address);
    await page.evaluate(async () => {
      const registration = await navigator.serviceWorker.register("/replay/sw.js?serveIndex=1", { scope: "/replay/" });
      while (registration.active?.state !== "activated") await new Promise((next) => setTimeout(next, 50));
    });
  };
  const link = ({ url, timestamp }) => `${address}/?${new URLSearchParams({ url, ts: timestamp })}`;
  return { link, content: /\/w\/.*mp_\//, prepare, stop: () => server.close().closeAllConnections() };
}

async function leanwarc(dir, program, flags = []) {
  const child = spawn(program, ["replay", dir, "--port", "0", ...flags], { stdio: ["ignore", "pipe", 2] });
  const said = [];
  for await (const line of createInterface(child.stdout)) if (said.push(line) && line.startsWith("Ctrl-C")) break;
  const [address] = /http:\/\/[\d.:]+/.exec(said[0]) ?? [];
  if (!address) throw new Error("leanwarc replay did not start");
  const link = ({ url, timestamp }) => `http://open.leanwarc.invalid/${timestamp}/${url}`;
  return { address, pid: child.pid, proxy: address, flags: said.join("\n").match(/--ignore-cert\S+/), link, content: /^http/, stop: () => child.kill() };
}

export const TOOLS = {
  pywb: (dirs) => pywb(dirs),
  "pywb-client": (dirs) => pywb(dirs, { client_side_replay: true }),
  replaywebpage,
  leanwarc,
};

/** A browser that reaches the tool and nothing else. */
export function launchFor(tool, engine) {
  if (engine === "firefox") {
    const { hostname, port } = new URL(tool.proxy ?? "http://127.0.0.1:9");
    const proxy = { type: 1, http: hostname, http_port: +port, ssl: hostname, ssl_port: +port, allow_hijacking_localhost: !!tool.proxy, failover_direct: false };
    const firefoxUserPrefs = Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value]));
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr", firefoxUserPrefs });
  }
  const route = tool.proxy ? [`--proxy-server=${tool.proxy}`, "--proxy-bypass-list=<-loopback>", ...tool.flags] : ["--proxy-server=http://closed.invalid:9"];
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-site-isolation-trials", ...route];
  return chromium.launch({ executablePath: browserPath(), args });
}

export async function newContext(browser, tool, reader) {
  const context = await browser.newContext({ ...READERS[reader], ignoreHTTPSErrors: browser.browserType().name() !== "chromium" });
  // A page may silence its console, which is where a removed function speaks.
  await context.addInitScript(() => {
    for (const [owner, name] of [[console, "warn"], [globalThis, "console"]]) {
      const value = owner[name];
      Object.defineProperty(owner, name, { get: () => value, set() {} });
    }
  });
  if (tool.prepare) {
    const page = await context.newPage();
    await tool.prepare(page);
    await page.close();
  }
  return context;
}

/** The `innerText` of a frame that is not drawn is all its text, its scripts' too. */
const shownText = () => (document.body?.checkVisibility() ? document.body.innerText : "");

const framesUnder = (frame) => [frame, ...frame.childFrames().flatMap(framesUnder)];

/** Loads a page until its requests have stopped, and gives its text, its stubs and its failed requests. `use` gets its frame before that. */
export async function show(context, tool, listed, before, use) {
  const page = await context.newPage();
  const seen = { removed: new Set(), errors: new Set(), failed: new Set(), requested: new Set(), texts: [] };
  let lastEvent = Date.now();
  page.on("console", (message) => {
    const { url, lineNumber, columnNumber } = message.location();
    if (message.text().startsWith("leanwarc: pruned")) seen.removed.add(`${url}:${lineNumber}:${columnNumber}`);
  });
  page.on("pageerror", (error) => seen.errors.add(`${error.message}`.split("\n")[0]));
  page.on("dialog", (dialog) => dialog.dismiss().catch(() => {}));
  page.on("request", (request) => {
    if (!seen.requested.has(request.url())) lastEvent = Date.now();
    seen.requested.add(request.url());
  });
  page.on("response", (response) => response.headers()["leanwarc-match"] === "none" && seen.failed.add(response.url()));
  page.on("requestfailed", (request) => !/ABORT/.test(request.failure().errorText) && seen.failed.add(request.url()));
  const limit = setTimeout(() => page.close(), 120_000);
  try {
    await before?.(page);
    await page.goto(tool.link(listed), { waitUntil: "commit", timeout: 60_000 });
    const content = () => page.frames().find((frame) => tool.content.test(frame.url()) && (tool.proxy || frame.parentFrame()));
    while (!content()) await page.waitForTimeout(100);
    await content().waitForLoadState("load", { timeout: 40_000 }).catch(() => {});
    await use?.(content());
    await page.waitForTimeout(1000);
    for (let tries = 0; tries < 40 && Date.now() - lastEvent < 1000; tries++) await page.waitForTimeout(200);
    const read = async () => (await Promise.all(framesUnder(content()).map((frame) => frame.evaluate(shownText).catch(() => "")))).join("\n");
    // A page may be empty for a moment while it draws itself anew.
    let [earlier, text] = [undefined, await read()];
    for (let tries = 0; tries < 4 && text !== earlier; tries++) [earlier, text] = [text, await page.waitForTimeout(600).then(read)];
    seen.texts.push(text.split("\n").map((line) => line.trim()).filter(Boolean));
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
    return seen;
  } finally {
    clearTimeout(limit);
    await page.close();
  }
}
