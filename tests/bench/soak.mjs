// Crawls the Python documentation on loopback twice: undisturbed, and with failing responses and kills.
// Then it stores large downloads. docs/benchmarks.md has the method.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable, pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { OPTIONS, reportOf, text, warcsOf } from "./commands.mjs";
import { documents, fileAt } from "./docs.mjs";
import { childrenOf, peakOf } from "./usage.mjs";

const [FAILING, KILLS, MOST_MEGABYTES] = [0.05, 20, 300];
const { values: flags } = parseArgs({ options: { ...OPTIONS, crawl: text("--capture-only"), only: text("") } });

const pages = documents().filter((name) => name.includes(flags.only));
const served = { rate: 0, all: 0, failed: 0 };
const block = randomBytes(1_000_000);

function answer(request, response) {
  const path = decodeURIComponent(new URL(request.url, "http://host").pathname);
  const [, megabytes] = /^\/large-(\d+)/.exec(path) ?? [];
  if (megabytes) {
    response.writeHead(200, { "Content-Type": "video/webm", "Content-Length": megabytes * block.length + path.length });
    return pipeline(Readable.from([path, ...Array(Number(megabytes)).fill(block)]), response, () => {});
  }
  const made = {
    "/sitemap.xml": () => `<urlset>${pages.map((name) => `<url><loc>${address}/${name}</loc></url>`).join("")}</urlset>`,
    "/videos.html": () => [1, 2, 3, 4, 5].map((number) => `<video src=large-100-${number}></video>`).join(""),
  };
  const { type = "text/plain", body } = made[path] ? { type: path.endsWith("html") ? "text/html" : undefined, body: Buffer.from(made[path]()) } : (fileAt(path) ?? {});
  const fault = Math.random() < served.rate ? 1 + Math.floor(Math.random() * 4) : 0;
  served.all++;
  served.failed += Math.sign(fault);
  if (fault === 1 || fault === 2) return response.writeHead(fault === 1 ? 500 : 503).end("Try again");
  if (fault === 3 || (fault && !body)) return request.socket.destroy();
  if (!body) return response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": type, "Content-Length": body.length });
  return fault ? response.write(body.subarray(0, body.length >> 1), () => request.socket.destroy()) : response.end(body);
}

const server = createServer(answer);
await once(server.listen(0, "127.0.0.1"), "listening");
const address = `http://127.0.0.1:${server.address().port}`;

/** The browsers of a run are its children, and each leads a process group. */
const browsersOf = (run) => childrenOf(run).filter(({ id, parent, state, group }) => parent === run && state !== "Z" && group === id).map(({ id }) => id);

/** Runs a crawl to its end. A kill comes a random time after each of `kills` pages have been loaded. */
async function crawl(name, args, kills = []) {
  const dir = join(flags.out, name);
  const run = { dir, megabytes: 0, killed: { browser: 0, leanwarc: 0 }, loaded: [], started: Date.now() };
  rmSync(dir, { recursive: true, force: true });
  for (let code = null; code === null; ) {
    const all = ["crawl", ...args, "--workers", flags.tabs, "--log-format", "json", "--resume", "-o", dir];
    const child = spawn(flags.leanwarc, all, { stdio: ["ignore", "ignore", "pipe"] });
    createInterface(child.stderr).on("line", (line) => {
      const event = JSON.parse(line);
      if (event.event === "loaded") run.loaded.push(event.url);
      if (event.message) console.error(event.message);
    });
    const closed = once(child, "close");
    while (child.exitCode === null && !child.killed) {
      run.megabytes = Math.max(run.megabytes, peakOf(child.pid));
      if (run.loaded.length >= kills[0]) {
        await sleep(Math.random() * 500);
        const browsers = kills.length % 2 ? browsersOf(child.pid) : [];
        if (browsers.length) process.kill(-browsers[Math.floor(Math.random() * browsers.length)], "SIGKILL");
        else child.kill("SIGKILL");
        run.killed[browsers.length ? "browser" : "leanwarc"]++;
        kills.shift();
      }
      await sleep(20);
    }
    [code] = await closed;
    if (code) throw new Error(`${name} ended with ${code}`);
  }
  const warcs = warcsOf(dir);
  execFileSync(".venv/bin/warcio", ["check", ...warcs]);
  for (const warc of warcs) execFileSync(".venv/bin/fastwarc", ["check", "-p", "-q", warc]);
  const index = readFileSync(join(dir, "index.cdxj"), "utf8").trim().split("\n").map((line) => JSON.parse(line.slice(line.indexOf(" {"))));
  // The pins hold the time of the crawl.
  const payloads = index.filter(({ url }) => url.startsWith(address)).map(({ url, status, digest }) => `${url} ${status} ${digest}`);
  const rows = reportOf(dir).pages.map(({ url, status, http_status, title }) => `${url} ${status} ${http_status} ${title}`);
  return { ...run, seconds: Math.round((Date.now() - run.started) / 1000), warcs, payloads: payloads.sort(), rows: rows.sort() };
}

mkdirSync(flags.out, { recursive: true });
const docs = [`${address}/index.html`, "--sitemap", "--rollover-size", "2MB", ...flags.crawl.split(" ").filter(Boolean), ...(flags.only ? ["--depth", "0"] : [])];
const calm = await crawl("soak-calm", docs);
Object.assign(served, { rate: FAILING, all: 0, failed: 0 });
const kills = Array.from({ length: KILLS }, () => Math.random() * pages.length * 0.95).sort((a, b) => a - b);
const rough = await crawl("soak-rough", docs, kills);
const failed = `${served.failed} of ${served.all}`;
served.rate = 0;
const download = await crawl("soak-download", [`${address}/large-2000`, "--capture-only"]);
const videos = await crawl("soak-videos", [`${address}/videos.html`, "--capture-only"]);
server.close().closeAllConnections();

const runs = { Undisturbed: calm, Disturbed: rough, "A 2 GB download": download, "Five 100 MB videos": videos };
console.log("| Run | Pages | Captures | WARC files | Archive | Seconds | Peak memory |\n|---|---|---|---|---|---|---|");
for (const [name, { rows, payloads, warcs, seconds, megabytes, dir }] of Object.entries(runs)) {
  const size = (reportOf(dir).storage.total_bytes.after / 1e6).toFixed(1);
  console.log(`| ${name} | ${rows.length} | ${payloads.length} | ${warcs.length} | ${size} MB | ${seconds} | ${megabytes} MB |`);
}
console.log(`Responses that failed: ${failed}. Kills: ${JSON.stringify(rough.killed)}.`);
const differing = (field) => [[calm, rough], [rough, calm]].flatMap(([a, b]) => a[field].filter((line) => !b[field].includes(line)));
const checks = {
  [`All ${pages.length} documents are pages`]: pages.length > 0 && pages.every((name) => rough.rows.some((row) => row.startsWith(`${address}/${name} ok 200`))),
  [`All ${KILLS} kills were made`]: rough.killed.browser + rough.killed.leanwarc === KILLS,
  "The pages are the same": isDeepStrictEqual(calm.rows, rough.rows),
  "The payloads are the same, each as often": isDeepStrictEqual(calm.payloads, rough.payloads),
  "No page was loaded again once it was done": new Set(rough.loaded).size === rough.loaded.length,
  "No download is cut": [download, videos].every(({ dir }) => !reportOf(dir).truncated.length) && videos.payloads.length === 6,
  [`Memory stays under ${MOST_MEGABYTES} MB`]: Object.values(runs).every(({ megabytes }) => megabytes > 0 && megabytes < MOST_MEGABYTES),
};
for (const [name, holds] of Object.entries(checks)) console.log(`${name}: ${holds ? "yes" : "NO"}`);
for (const line of [...differing("rows"), ...differing("payloads")]) console.log(`In one run only: ${line}`);
for (const { dir } of [download, videos]) rmSync(dir, { recursive: true });
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1;
