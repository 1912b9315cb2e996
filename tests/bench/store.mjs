// Measures the store on repeat crawls, beside what else could keep them. docs/benchmarks.md has the method.
//
// --series names a folder of WARC files that are called SITE_DATE.warc.gz.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { OPTIONS, inputsOf, printTable, reportOf, sum, text, warcsOf } from "./commands.mjs";
import { measured } from "./usage.mjs";
import { TOOLS, launchFor, pywb } from "./viewers.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, parts: text("sizes,pages,hundred") } });
const home = resolve(flags.out, "store");
const within = (name) => join(home, name);
const run = (...args) => measured(flags.leanwarc, args, { codes: [0] });
const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];
const sizeOf = (dir) => sum(readdirSync(dir, { recursive: true }).map((name) => statSync(join(dir, name))).filter((about) => about.isFile()).map(({ size }) => size));
const megabytes = (bytes) => (bytes / 1e6).toFixed(2);
const series = inputsOf(flags, "series").sort();
const sites = [...new Set(series.map((file) => basename(file).split("_")[0]))].map((site) => series.filter((file) => basename(file).startsWith(`${site}_`)));

/** The bytes of a row of the table that `pack` prints: deduplicated, and in the store. */
function rowOf(said, name) {
  const sizes = [...new RegExp(`^${name} .*`, "m").exec(said)[0].matchAll(/([\d.]+) ([kMG]?)B/g)];
  return sizes.slice(1).map(([, number, unit]) => number * 1000 ** " kMG".indexOf(unit || " "));
}

/** Adds the crawls one date at a time. */
async function packByDate(name, ...more) {
  const costs = [];
  for (let date = 0; date < sites[0].length; date++) costs.push(await run("pack", ...sites.map((files) => files[date]), "-o", within(name), ...more));
  const kind = (row) => [0, 1].map((at) => sum(costs.filter(({ said }) => said.includes(`\n${row} `)).map(({ said }) => rowOf(said, row)[at])));
  return { bytes: sizeOf(within(name)), cpuSeconds: sum(costs.map(({ cpuSeconds }) => cpuSeconds)), kind };
}

async function sizes() {
  const rows = [];
  for (const codec of ["gzip", "zstd"]) {
    const { cpuSeconds } = await run("reduce", ...series, "--no-filter", "--no-prune", "--no-remainder", "--compress", codec, "-o", within(codec));
    rows.push({ name: `WARC in ${codec}, with revisits`, bytes: sum(warcsOf(within(codec)).map((file) => statSync(file).size)), cpuSeconds });
  }
  const solid = await measured("sh", ["-c", `cat "$@" | gunzip | zstd -19 --long=31 -q -o ${within("solid")}`, "sh", ...series]);
  rows.push({ name: "One `zstd -19 --long` stream", bytes: statSync(within("solid")).size, ...solid });
  const [kept, full] = [await packByDate("kept", "--keep-images"), await packByDate("full")];
  rows.push({ name: "The store, with `--keep-images`", ...kept }, { name: "The store", ...full });
  const cells = ({ name, bytes, cpuSeconds }) => [name, megabytes(bytes), (bytes / rows[0].bytes).toFixed(3), (bytes / rows[2].bytes).toFixed(3), (cpuSeconds / solid.cpuSeconds).toFixed(2)];
  printTable([`${series.length} crawls of ${sites.length} sites`, "MB", "Over gzip", "Over the stream", "CPU over the stream's"], rows.map(cells));

  const { said } = await run("pack", ...inputsOf(flags, "mirrors"), "-o", within("mirrors"));
  const kinds = ["Scripts", "Other text", "JPEG", "PNG", "Other bodies", "Headers"].map((name) => [name, full.kind(name), rowOf(said, name)]);
  const share = ([deduplicated, stored]) => (stored / deduplicated).toFixed(2);
  printTable(["Kind", "MB in gzip, deduplicated", "In the store, over that", "The same for one crawl of the mirrors"], kinds.map(([name, own, single]) => [name, megabytes(own[0]), share(own), share(single)]));
}

/** The milliseconds until the load of each site's last home page, through a pywb that reads from `archives`. */
async function loads(archives) {
  const tool = await pywb([], { collections: { lean: { index_paths: within("plain/index.cdxj"), archive_paths: archives } } });
  const browser = await launchFor(tool);
  const times = [];
  for (const files of sites) {
    const lines = readFileSync(within("plain/index.cdxj"), "utf8").split("\n").filter((line) => line.includes(basename(files.at(-1))) && line.includes("text/html"));
    const { url, timestamp } = lines.map((line) => ({ ...JSON.parse(line.slice(line.indexOf("{"))), timestamp: line.split(" ")[1] })).sort((a, b) => a.offset - b.offset)[0];
    const page = await (await browser.newContext()).newPage();
    const start = performance.now();
    await page.goto(`${tool.address}${timestamp}mp_/${url}`, { timeout: 120_000 });
    times.push(performance.now() - start);
    await page.context().close();
  }
  await browser.close();
  tool.stop();
  return times;
}

/** Each round starts the servers anew, so nothing has been read before. */
async function pages() {
  await run("convert", flags.series, "-o", within("plain"));
  const rounds = { plain: [], kept: [], full: [] };
  for (const [name, more] of [["kept", ["--keep-images"]], ["full", []]]) await run("pack", within("plain/archive"), "-o", within(`served-${name}`), ...more);
  for (let round = 0; round < 3; round++) {
    rounds.plain.push(await loads(within("plain/archive/")));
    for (const name of ["kept", "full"]) {
      const server = await TOOLS.leanwarc(within(`served-${name}`), flags.leanwarc);
      rounds[name].push(await loads(`${server.address}/warcs/`));
      server.stop();
    }
  }
  const of = (name, site) => median(rounds[name].map((times) => times[site]));
  const cells = (files, site) => [basename(files[0]).split("_")[0], Math.round(of("plain", site)), ...["full", "kept"].map((name) => (of(name, site) / of("plain", site)).toFixed(2))];
  printTable(["First load through pywb", "ms from gzip WARC", "From the store, over that", "With `--keep-images`"], sites.map(cells));
}

/** A hundred crawls of a site, each of which changes a few lines of the largest script of the series. */
async function hundred() {
  await run("reduce", ...series, "--no-filter", "--no-prune", "-o", within("listed"));
  const { url } = reportOf(within("listed")).scripts.sort((a, b) => b.before - a.before)[0];
  await run("restore", within("listed"), "--url", url, "-o", within("script"));
  const lines = readFileSync(within(`script/${readdirSync(within("script")).find((name) => name.startsWith("1-"))}`), "latin1").split(";");
  const [adding, reading] = [[], []];
  for (let crawl = 1; crawl <= 102; crawl++) {
    for (let at = crawl; at < lines.length; at += 1009) lines[at] += `;track("${randomUUID()}")`;
    const block = Buffer.from(`HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n\r\n${lines.join(";")}`, "latin1");
    const head = `WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:uuid:${randomUUID()}>\r\nWARC-Date: 2024-04-01T12:00:00Z\r\nWARC-Target-URI: https://a.test/${crawl}.js\r\nContent-Length: ${block.length}\r\n\r\n`;
    const file = within(`${crawl}.warc.gz`);
    writeFileSync(file, gzipSync(Buffer.concat([Buffer.from(head), block, Buffer.from("\r\n\r\n")])));
    adding.push((await run("pack", file, "-o", within("hundred"))).seconds);
    const start = performance.now();
    execFileSync(flags.leanwarc, ["restore", within("hundred"), "--file", basename(file), "-o", within(`back-${crawl}`)], { stdio: "ignore" });
    reading.push(performance.now() - start);
  }
  const cells = ([name, all]) => [name, (median(all.slice(97)) / median(all.slice(1, 4))).toFixed(2), (Math.max(...all.slice(3)) / median(all.slice(1, 4))).toFixed(2)];
  printTable(["A long series", "Crawls 98 to 102, over 2 to 4", "The slowest, over those"], Object.entries({ Adding: adding, Restoring: reading }).map(cells));
}

rmSync(home, { recursive: true, force: true });
mkdirSync(home, { recursive: true });
for (const part of flags.parts.split(",")) await { sizes, pages, hundred }[part]();
