// Shows an archived page in a browser that has no network, and listens to what it says.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const STUB = 'console.warn("leanwarc: pruned")';
/** A page may silence its console, so stubs are made to speak through one that it cannot reach. */
const LOUD_STUB = 'globalThis[Symbol.for("removed")]?.();console.warn("leanwarc: pruned")';
const NOT_SERVED = /^(content-(length|security-policy.*)|x-frame-options|cross-origin-.*|www-authenticate|access-control-allow-.*)$/i;

export const DEVICES = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
  narrow: { viewport: { width: 412, height: 800 } },
};

export function browserPath() {
  const names = ["chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  return process.env.LEANWARC_BROWSER ?? execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();
}

export function launch() {
  const args = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://closed.invalid:9",
    "--proxy-bypass-list=<-loopback>",
    "--disable-site-isolation-trials",
    "--disable-gpu",
    // Pages are laid out and hit-tested, but not turned into pixels.
    "--force-gpu-mem-available-mb=0",
    "--allow-running-insecure-content",
    "--blink-settings=allowRunningOfInsecureContent=true",
  ];
  return chromium.launch({ executablePath: browserPath(), args });
}

function reply(capture, request, resourceType) {
  const origin = request.headers.Origin ?? "*";
  const open = [["Origin", origin], ["Credentials", "true"], ["Headers", request.headers["Access-Control-Request-Headers"] ?? "*"]];
  const headers = [
    ...(capture?.headers ?? []).filter(([name]) => /^[\w-]+$/.test(name) && !NOT_SERVED.test(name)),
    ...open.map(([name, value]) => [`Access-Control-Allow-${name}`, value]),
  ];
  let body = capture?.body ?? Buffer.from("");
  if (resourceType === "Document" || body.includes(STUB)) {
    const text = body.toString("latin1").replaceAll(STUB, LOUD_STUB);
    body = Buffer.from(resourceType === "Document" ? text.replace(/\sintegrity=/g, " data-integrity=") : text, "latin1");
  }
  return {
    responseCode: capture?.status ?? (request.method === "OPTIONS" ? 204 : 404),
    responsePhrase: "Replayed",
    responseHeaders: headers.map(([name, value]) => ({ name, value })),
    body: body.toString("base64"),
  };
}

/** Loads a page. Links do not leave it. `ranCode` needs `takesCoverage`, which slows the page's code down. */
export async function open(browser, archive, { url, timestamp }, device, takesCoverage = false) {
  const context = await browser.newContext({ ...DEVICES[device], bypassCSP: true, serviceWorkers: "block", acceptDownloads: false });
  await context.addInitScript(() => {
    globalThis[Symbol.for("removed")] = console.warn.bind(console, "leanwarc: pruned");
  });
  const page = await context.newPage();
  const heard = { removed: new Set(), errors: new Set() };
  page.on("console", (message) => {
    const { url: script, lineNumber, columnNumber } = message.location();
    if (message.text().startsWith("leanwarc: pruned")) heard.removed.add(`${script}:${lineNumber}:${columnNumber}`);
  });
  page.on("pageerror", (error) => heard.errors.add(`${error.message}`.split("\n")[0]));
  page.on("dialog", (dialog) => dialog.dismiss().catch(() => {}));
  page.on("popup", (popup) => popup.close().catch(() => {}));
  page.on("filechooser", () => {});

  const session = await context.newCDPSession(page);
  const top = (await session.send("Page.getFrameTree")).frameTree.frame.id;
  let arrived = false;
  let lastRequest = 0;
  session.on("Fetch.requestPaused", ({ requestId, request, resourceType, frameId }) => {
    const isPage = resourceType === "Document" && frameId === top;
    const capture = isPage && arrived ? { status: 204 } : archive.find(request.url, request.method, timestamp);
    arrived ||= isPage && !capture?.location;
    lastRequest = Date.now();
    session.send("Fetch.fulfillRequest", { requestId, ...reply(capture, request, resourceType) }).catch(() => {});
  });
  await session.send("Fetch.enable");
  if (takesCoverage) {
    await session.send("Profiler.enable");
    await session.send("Profiler.startPreciseCoverage", { callCount: true });
  }
  await page.goto(url, { waitUntil: "commit", timeout: 60_000 });
  await page.waitForLoadState("load", { timeout: 30_000 }).catch(() => {});
  await session.send("Page.resetNavigationHistory");
  /** Waits at least `time`, and until requests have stopped. */
  const rest = async (time) => {
    await page.waitForTimeout(time);
    for (let tries = 0; tries < 20 && Date.now() - lastRequest < 150; tries++) await page.waitForTimeout(100);
  };
  await rest(600);
  /** Whether any of the page's own functions ran since the last call. */
  const ranCode = async () => {
    const { result } = await session.send("Profiler.takePreciseCoverage");
    return result.some((script) => /^http/.test(script.url) && !script.url.includes("leanwarc.invalid"));
  };
  return { page, session, heard, rest, ranCode, close: () => context.close() };
}
