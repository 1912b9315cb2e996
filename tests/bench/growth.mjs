// Runs three jobs at one size and at ten times that, and compares their time and memory. docs/benchmarks.md has the method.

import { createHash, randomBytes, randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { OPTIONS, reportOf, text } from "./commands.mjs";
import { measured } from "./usage.mjs";

const [MOST_TIMES, MOST_MEGABYTES] = [11, 500];
const { values: flags } = parseArgs({ options: { ...OPTIONS, jobs: text("warc,merge,pages") } });
const home = join(flags.out, "growth");
const out = join(home, "out");
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** A script of 200 functions that calls one of them. */
const script = (name) => `${times(200, (at) => `function f${at}(a) { return a + "${name} has a function ${at} that is worth a cut"; }`).join("\n")}\nf1();`;

/** Each page has a script of its own, one that all share, and twenty pictures. */
function warc(megabytes) {
  const [path, pictures] = [join(home, "input.warc"), times(20, (at) => `<img src=${at}.png>`).join("")];
  const file = openSync(path, "w");
  let written = 0;
  const record = (url, type, head, body = "") => {
    const block = Buffer.concat([Buffer.from(`${head}\r\n\r\n`), Buffer.from(body)]);
    const fields = `WARC-Type: ${type}\r\nWARC-Record-ID: <urn:uuid:${randomUUID()}>\r\nWARC-Date: 2024-04-01T12:00:00Z\r\nWARC-Target-URI: ${url}`;
    const start = `WARC/1.1\r\n${fields}\r\nContent-Type: application/http; msgtype=${type}\r\nContent-Length: ${block.length}\r\n\r\n`;
    written += writeSync(file, Buffer.concat([Buffer.from(start), block, Buffer.from("\r\n\r\n")]));
  };
  for (let page = 0; written < megabytes * 1e6; page++) {
    const base = `https://site${page}.test/`;
    const parts = [
      ["", "text/html", `<!doctype html><title>${page}</title>${pictures}<script src=own.js></script><script src=shared.js></script>`],
      ["own.js", "text/javascript", script(page)],
      ["shared.js", "text/javascript", script("shared")],
      ...times(20, (at) => [`${at}.png`, "image/png", randomBytes(randomInt(100_000))]),
    ];
    for (const [name, type, body] of parts) {
      record(base + name, "response", `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nETag: "${randomUUID()}"\r\nCache-Control: max-age=600`, body);
      record(base + name, "request", `GET /${name} HTTP/1.1\r\nHost: site${page}.test\r\nReferer: ${base}`);
    }
  }
  closeSync(file);
  const describe = () => `${(written / 1e9).toFixed(1)} GB, ${reportOf(out).inputs[0].records} records`;
  return { args: ["reduce", path, "--page", "https://site0.test/", "--explore", "once", "-o", out], describe };
}

/** Each shard has 200 pages. A page has two scripts of its own and five of 500 common ones, each with 80 cuts. */
function merge(pages) {
  const [work, shards] = [join(out, ".work"), pages / 200];
  const digest = (name) => `sha256:${createHash("sha256").update(`${name}`).digest("hex")}`;
  mkdirSync(join(work, "screen"), { recursive: true });
  writeFileSync(join(work, "cluster.json"), JSON.stringify({ version: 1, shards, folder: ".", command: [], source: digest("") }));
  let bytes = 0;
  for (let shard = 0; shard < shards; shard++) {
    const names = [...new Set(times(200, (page) => [`${shard}-${page}-a`, `${shard}-${page}-b`, ...times(5, () => randomInt(500))]).flat())];
    const kept = () => ({ removable: times(100, (at) => [at * 700, at * 700 + 450]).filter(() => randomInt(5)), verbatim: [] });
    const verdict = () => ({ cut: { reading: { inline: false, charset: "UTF-8", goal: "Script" }, kept: kept() } });
    const scripts = names.map(digest).sort().map((name) => ({ script: { body: { digest: name, len: 70_000 }, verdict: verdict() } }));
    const urls = names.map((name) => `cdn.test/${name}.js?`).sort().map((url) => ({ url: { url, held: true, lacked: false } }));
    const lines = [{ "leanwarc-verdicts": { version: 1 } }, ...scripts, ...urls].map((line) => `${JSON.stringify(line)}\n`).join("");
    writeFileSync(join(work, "screen", `${shard}.jsonl.gz`), gzipSync(lines, { level: 1 }));
    bytes += lines.length;
  }
  const describe = () => `${pages} pages, ${Math.round(bytes / 1e6)} MB into ${Math.round(statSync(join(work, "screen.jsonl.gz")).size / 1e6)} MB of gzip`;
  return { args: ["cluster", "merge", out], describe };
}

/** A crawl of one template, with all stages. */
async function pages(count) {
  const server = createServer(({ url }, response) => {
    const links = [1, 2].map((side) => `<a href=/${(Number(url.slice(1)) * 2 + side) % count}>On</a>`).join("");
    response.writeHead(200, { "Content-Type": url.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(url.endsWith(".js") ? script("app") : `<!doctype html><p>Page ${url}</p>${links}<script src=/app.js></script>`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const args = ["crawl", `http://127.0.0.1:${server.address().port}/0`, "--scope", "host", "--ignore-robots", "-o", out];
  return { args, describe: () => `${reportOf(out).pages.length} pages` };
}

const JOBS = { warc: [warc, 500], merge: [merge, 10_000], pages: [pages, 100] };
console.log("| Job | Size | Seconds | CPU seconds | Our peak memory | Times the small one |\n|---|---|---|---|---|---|");
for (const name of flags.jobs.split(",")) {
  const [prepare, size] = JOBS[name];
  let small;
  for (const factor of [1, 10]) {
    mkdirSync(home, { recursive: true });
    const { args, describe } = await prepare(size * factor);
    const { seconds, cpuSeconds, ownMegabytes } = await measured(flags.leanwarc, args, { codes: [0] });
    console.log(`| ${name} | ${describe()} | ${seconds.toFixed(1)} | ${cpuSeconds.toFixed(0)} | ${ownMegabytes} MB | ${small ? (seconds / small).toFixed(1) : ""} |`);
    if (seconds / small > MOST_TIMES || (small && !ownMegabytes) || ownMegabytes > MOST_MEGABYTES) process.exitCode = 1;
    small = seconds;
    rmSync(home, { recursive: true });
  }
}
