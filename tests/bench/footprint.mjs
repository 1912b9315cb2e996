// Measures peak disk, peak memory and the cost of plain copying on generated inputs. docs/benchmarks.md has the method.

import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, rmSync, statfsSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { OPTIONS, reportOf, text } from "./commands.mjs";
import { measured } from "./usage.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, jobs: text("crawl-disk,reduce-disk,copy-cpu,records-memory,store-memory,pages-memory") } });
const home = join(flags.out, "footprint");
const [input, out] = [join(home, "input.warc.gz"), join(home, "out")];
const UNALTERED = ["--no-filter", "--no-prune"];
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

/** Writes the input. `parts` gives the URL, the type and the body of each response, and each gets a request. */
function writeInput(parts) {
  const file = openSync(input, "w");
  const record = (url, type, head, body = "") => {
    const block = Buffer.concat([Buffer.from(`${head}\r\n\r\n`), Buffer.from(body)]);
    const fields = `WARC-Type: ${type}\r\nWARC-Record-ID: <urn:uuid:${randomUUID()}>\r\nWARC-Date: 2024-04-01T12:00:00Z\r\nWARC-Target-URI: ${url}`;
    const start = `WARC/1.1\r\n${fields}\r\nContent-Type: application/http; msgtype=${type}\r\nContent-Length: ${block.length}\r\n\r\n`;
    writeSync(file, gzipSync(Buffer.concat([Buffer.from(start), block, Buffer.from("\r\n\r\n")]), { level: 1 }));
  };
  for (const [url, type, body] of parts) {
    record(url, "response", `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nContent-Length: ${body.length}\r\nETag: "${randomUUID()}"`, body);
    record(url, "request", `GET ${new URL(url).pathname} HTTP/1.1\r\nHost: ${new URL(url).host}\r\nAccept: */*`);
  }
  closeSync(file);
}

/** Responses of about a kilobyte, all different. */
function* smallParts(records) {
  for (let at = 0; at < records / 2; at++) {
    const rows = Array.from({ length: 16 }, (_, row) => ({ row, name: "An item of a list", key: randomBytes(8).toString("hex") }));
    yield [`https://site${at % 1000}.test/data/${at}.json`, "application/json", JSON.stringify(rows)];
  }
}

/** The same after a page that has a tracker to drop and a script to cut, so that every stage has work. */
function* smallPartsWithPage(records) {
  yield ["https://page.test/", "text/html", "<!doctype html><p>Text</p><script src=app.js></script><script src=https://www.google-analytics.com/analytics.js></script>"];
  yield ["https://page.test/app.js", "text/javascript", `function unused() { return "${randomBytes(2000).toString("hex")}" }`];
  yield ["https://www.google-analytics.com/analytics.js", "text/javascript", "window.counted = 1"];
  yield* smallParts(records - 6);
}

const [MEDIA_PAGES, MEDIA_NAMES] = [100, ["a.jpg", "b.jpg", "c.jpg", "d.jpg", "e.mp4"]];
const nextOf = (page, count) => [1, 2].map((side) => `<a href=/${(page * 2 + side) % count}/>On</a>`).join("");

/** A site of 0.6 GB: each page has four pictures of 0.5 MB and a video of 4 MB. */
function mediaPart(path) {
  if (path.endsWith(".jpg")) return ["image/jpeg", randomBytes(500_000)];
  if (path.endsWith(".mp4")) return ["video/mp4", randomBytes(4_000_000)];
  const tags = MEDIA_NAMES.map((name) => (name.endsWith(".jpg") ? `<img src=${name}>` : `<video src=${name}></video>`));
  return ["text/html", `<!doctype html>${tags.join("")}${nextOf(parseInt(path.slice(1)), MEDIA_PAGES)}<script>document.title = "Page"</script>`];
}

function* mediaParts() {
  for (let page = 0; page < MEDIA_PAGES; page++) {
    for (const name of ["", ...MEDIA_NAMES]) yield [`https://media.test/${page}/${name}`, ...mediaPart(`/${page}/${name}`)];
  }
}

/** Serves what `partOf` gives for each path, and gives the arguments that crawl it. */
async function crawlOf(partOf) {
  const server = createServer(({ url }, response) => {
    const [type, body] = partOf(url);
    response.writeHead(200, { "Content-Type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return ["crawl", `http://127.0.0.1:${server.address().port}/0/`, "--scope", "host", "--ignore-robots"];
}

/** The whole file system is watched, so that files without a name and the browser's own count too. */
function diskUse() {
  const { blocks, bfree, bsize } = statfsSync(home);
  return (blocks - bfree) * bsize;
}

async function peakDisk(args) {
  execFileSync("sync");
  const before = diskUse();
  let peak = 0;
  const watcher = setInterval(() => (peak = Math.max(peak, diskUse() - before)), 20);
  await measured(flags.leanwarc, [...args, "-o", out]).finally(() => clearInterval(watcher));
  const last = parseInt(execFileSync("du", ["-sB1", out]));
  return [peak / last, 1.3, `${megabytes(peak)} for an output of ${megabytes(last)}`];
}

/** Each gives its figure, the most that it may be, and what it was made from. */
const JOBS = {
  "crawl-disk": async () => peakDisk(await crawlOf(mediaPart)),
  "reduce-disk": () => {
    writeInput(mediaParts());
    return peakDisk(["reduce", input]);
  },
  "copy-cpu": async () => {
    writeInput(smallParts(200_000));
    const ours = await measured(flags.leanwarc, ["reduce", input, ...UNALTERED, "-o", out]);
    const theirs = await measured(".venv/bin/warcio", ["recompress", input, join(home, "copy.warc.gz")]);
    return [ours.cpuSeconds / theirs.cpuSeconds, 0.5, `${ours.cpuSeconds.toFixed(0)} CPU seconds, and ${theirs.cpuSeconds.toFixed(0)} for warcio`];
  },
  "store-memory": async () => {
    writeInput(smallParts(1_000_000));
    const first = await measured(flags.leanwarc, ["pack", input, "-o", out]);
    writeInput(smallParts(1000));
    const later = [await measured(flags.leanwarc, ["pack", input, "-o", out]), await measured(flags.leanwarc, ["audit", out])];
    const peaks = [first, ...later].map(({ ownMegabytes }) => ownMegabytes);
    return [Math.max(...peaks), 1000, `MB: ${peaks.join(", ")} to pack a million records, to add to them and to audit them`];
  },
  "records-memory": async () => {
    writeInput(smallPartsWithPage(1_000_000));
    const { ownMegabytes, seconds } = await measured(flags.leanwarc, ["reduce", input, "-o", out]);
    return [ownMegabytes, 250, `MB for ${reportOf(out).inputs[0].records} records in ${seconds.toFixed(0)} s`];
  },
  "pages-memory": async () => {
    const page = (path) => ["text/html", `<!doctype html><title>${path}</title><img src=own.png>${nextOf(parseInt(path.slice(1)), 10_000)}<script src=/app.js></script>`];
    const partOf = (path) => (path.endsWith(".js") ? ["text/javascript", "document.title += '!'"] : path.endsWith(".png") ? ["image/png", randomBytes(2000)] : page(path));
    const { ownMegabytes, seconds } = await measured(flags.leanwarc, [...(await crawlOf(partOf)), "--capture-only", "-o", out]);
    return [ownMegabytes, 250, `MB for ${reportOf(out).pages.length} pages in ${seconds.toFixed(0)} s`];
  },
};

console.log("| Job | Figure | At most | |\n|---|---|---|---|");
for (const name of flags.jobs.split(",")) {
  mkdirSync(home, { recursive: true });
  const [figure, most, detail] = await JOBS[name]();
  console.log(`| ${name} | ${Number(figure.toFixed(2))} | ${most} | ${detail} |`);
  // A figure of 0 or NaN has not been measured.
  if (!(figure > 0 && figure <= most)) process.exitCode = 1;
  rmSync(home, { recursive: true });
}
