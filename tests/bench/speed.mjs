// Times crawls and reductions beside the floor, and visits what they wrote. docs/benchmarks.md has the method.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { OPTIONS, inputsOf, leanwarc, percent, reportOf, text } from "./commands.mjs";
import { documents, serveDocs } from "./docs.mjs";
import { faultsOf } from "./intact.mjs";
import { browserPath, launch } from "./replay.mjs";
import { measured } from "./usage.mjs";
import { TOOLS } from "./viewers.mjs";

const { values: flags } = parseArgs({
  options: { ...OPTIONS, sets: text("docs-24,docs-200,corpus"), runs: text("capture-only,full,reduce,no-prune,quick,peer"), visits: text("100") },
});
const FLOOR = fileURLToPath(new URL("floor.mjs", import.meta.url));
/** The runs that read a set's recordings, with their flags. `busy` has two endless loops beside it. */
const REDUCTIONS = { reduce: [], "no-prune": ["--no-prune"], quick: ["--explore", "quick"], thorough: ["--explore", "thorough"], busy: [] };

/** So many pages, evenly from the whole list. */
async function docs(count) {
  const [{ address, close }, all] = [await serveDocs(), documents()];
  const seeds = Array.from({ length: count }, (_, at) => `${address}/${all[Math.floor((at * all.length) / count)]}`);
  return { seeds, proxy: address, servers: [], close };
}

/** A replay of the recordings stands in for the web. */
async function recorded(set) {
  const dir = await leanwarc(flags, `speed-web-${set}`, ["reduce", ...inputsOf(flags, set), "--no-filter", "--no-prune", "--no-remainder"]);
  const { proxy, pid, stop } = await TOOLS.leanwarc(dir, flags.leanwarc);
  return { seeds: [...new Set(reportOf(dir).pages.map(({ url }) => url))], proxy, servers: [pid], close: stop };
}

/** The distinct URLs that have a good response in any WARC under `dir`. */
function urlsIn(dir) {
  const warcs = readdirSync(dir, { recursive: true }).filter((name) => /\.warc(\.gz)?$/.test(name)).map((name) => join(dir, name));
  const index = execFileSync(".venv/bin/warcio", ["index", "-f", "warc-target-uri,http:status", ...warcs], { maxBuffer: 1 << 30 });
  const good = `${index}`.trim().split("\n").map((line) => JSON.parse(line)).filter((record) => record["http:status"] < 400);
  return new Set(good.map((record) => record["warc-target-uri"]).filter((url) => !url.includes("leanwarc.invalid"))).size;
}

async function measure(set) {
  const { seeds, proxy, servers, close } = await (set.startsWith("docs-") ? docs(Number(set.split("-")[1])) : recorded(set));
  const list = resolve(flags.out, `${set}.txt`);
  writeFileSync(list, `${seeds.join("\n")}\n`);
  const crawl = (dir, ...more) => [flags.leanwarc, ["crawl", "--seeds", list, "--workers", flags.tabs, "--proxy", proxy, "--insecure", "--allow-private", ...more, "-o", dir]];
  const commands = { "capture-only": (dir) => crawl(dir, "--capture-only"), full: crawl, peer: () => ["sh", ["-c", process.env.PEER]] };
  for (const [name, more] of set.startsWith("docs-") ? [] : Object.entries(REDUCTIONS)) {
    commands[name] = (dir) => [flags.leanwarc, ["reduce", ...inputsOf(flags, set), "--workers", flags.tabs, ...more, "-o", dir]];
  }
  const floor = () => measured("node", [FLOOR, browserPath(), list, flags.tabs, proxy], { servers });
  const [floors, rows] = [[await floor(), await floor()], []];
  for (const name of flags.runs.split(",").filter((run) => commands[run] && (run !== "peer" || process.env.PEER))) {
    const dir = resolve(flags.out, `${set}-${name}`);
    for (const end of ["", "-restored", "-whole"]) rmSync(dir + end, { recursive: true, force: true });
    const env = { SEEDS: list, OUT: dir, TABS: flags.tabs, PROXY: proxy, BROWSER: browserPath() };
    const loops = Array.from({ length: name === "busy" ? 2 : 0 }, () => spawn("node", ["-e", "for (const parent = process.ppid; process.ppid === parent; );"]));
    const bystanders = [...servers, ...loops.map(({ pid }) => pid)];
    const cost = await measured(...commands[name](dir), { env, servers: bystanders }).finally(() => loops.forEach((loop) => loop.kill()));
    rows.push({ name, dir, ...cost, urls: urlsIn(dir) });
  }
  floors.push(await floor());
  close();
  return { pages: seeds.length, floors: floors.sort((a, b) => a.seconds - b.seconds), rows };
}

async function describePruning(name, dir) {
  const { pages, storage } = reportOf(dir);
  const { before, after, removed_by_pruning: pruned } = storage.js_bytes;
  const [early, whole] = [pages.filter(({ explored }) => explored?.cut_short), pages.filter(({ status }) => status === "kept-whole")];
  console.log(`\n${name} removed ${percent(before - after, before)} of the script bytes, ${pruned} bytes by pruning.`);
  console.log(`Pages that ended early: ${early.length}. Pages that were kept whole: ${whole.length}.`);
  const count = Math.min(Number(flags.visits), pages.length * 4);
  if (!count) return;
  const browser = await launch();
  const faults = await faultsOf(browser, flags, name, dir, count);
  await browser.close();
  console.log(`Intact visits: ${count - faults.length} of ${count}.`);
  for (const fault of faults) console.log(`  ${fault}`);
}

mkdirSync(flags.out, { recursive: true });
for (const set of flags.sets.split(",")) {
  const { pages, floors, rows } = await measure(set);
  console.log(`\n${set}: ${pages} pages; the floor took ${floors.map(({ seconds }) => seconds.toFixed(1)).join(", ")} s\n`);
  console.log("| Run | Seconds | Over the floor | CPU seconds | Over the floor | Peak memory | Of that, the program | URLs |\n|---|---|---|---|---|---|---|---|");
  const floor = { seconds: floors[1].seconds, cpuSeconds: floors.map(({ cpuSeconds }) => cpuSeconds).sort((a, b) => a - b)[1] };
  for (const { name, seconds, cpuSeconds, megabytes, ownMegabytes, urls = "" } of [{ name: "floor", ...floors[1], ...floor }, ...rows]) {
    const own = ["floor", "peer"].includes(name) ? "" : `${ownMegabytes} MB`;
    const times = [seconds.toFixed(1), (seconds / floor.seconds).toFixed(2), cpuSeconds.toFixed(0), (cpuSeconds / floor.cpuSeconds).toFixed(1)];
    console.log(`| ${name} | ${times.join(" | ")} | ${megabytes} MB | ${own} | ${urls} |`);
  }
  for (const row of rows.filter(({ name }) => !["capture-only", "no-prune", "peer"].includes(name))) await describePruning(`${set}-${row.name}`, row.dir);
}
