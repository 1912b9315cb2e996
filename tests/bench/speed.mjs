// Times crawls and reductions beside the floor. docs/benchmarks.md has the method.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ARMS, OPTIONS, costOf, inputsOf, leanwarc, printTable, reduceCorpus, reportOf, text } from "./commands.mjs";
import { documents, serveDocs } from "./docs.mjs";
import { browserPath } from "./replay.mjs";
import { measured } from "./usage.mjs";
import { TOOLS } from "./viewers.mjs";

const { values: flags } = parseArgs({
  options: { ...OPTIONS, sets: text("docs-200,corpus"), runs: text("capture-only,crawl,no-prune,default,since,peer") },
});
const FLOOR = fileURLToPath(new URL("floor.mjs", import.meta.url));
/** The runs that can be timed, as the tables name them. */
const TITLES = {
  "capture-only": "`crawl --capture-only`",
  crawl: "`crawl`",
  peer: "The peer",
  "no-prune": "`reduce --no-prune`",
  once: "`reduce`, firing once",
  default: "`reduce`",
  thorough: "`reduce --explore thorough`",
  since: "`reduce --since`, all unchanged",
};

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
  // Only a run with a browser tells the frames from the pages.
  const { pages } = reportOf(await reduceCorpus(flags, "no-prune", ARMS["no-prune"], set));
  return { seeds: [...new Set(pages.map(({ url }) => url))], proxy, servers: [pid], close: stop };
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
  const isRecorded = !set.startsWith("docs-");
  const commands = { "capture-only": (dir) => crawl(dir, "--capture-only"), crawl };
  if (process.env.PEER) commands.peer = () => ["sh", ["-c", process.env.PEER]];
  const floor = () => measured("node", [FLOOR, browserPath(), list, flags.tabs, proxy], { servers });
  const [floors, rows] = [[await floor(), await floor()], []];
  for (const name of flags.runs.split(",")) {
    if (isRecorded && ARMS[name]) rows.push({ name, ...costOf(await reduceCorpus(flags, name, ARMS[name], set)) });
    if (isRecorded && name === "since") {
      const args = ["reduce", ...inputsOf(flags, set), "--workers", flags.tabs, "--since", await reduceCorpus(flags, "default", [], set)];
      rows.push({ name, ...costOf(await leanwarc(flags, `${set}-since`, args)) });
    }
    if (!commands[name]) continue;
    const dir = resolve(flags.out, `${set}-${name}`);
    rmSync(dir, { recursive: true, force: true });
    const env = { SEEDS: list, OUT: dir, TABS: flags.tabs, PROXY: proxy, BROWSER: browserPath() };
    const cost = await measured(...commands[name](dir), { env, servers });
    rows.push({ name, ...cost, urls: urlsIn(dir) });
  }
  floors.push(await floor());
  close();
  const median = (field) => floors.map((cost) => cost[field]).sort((a, b) => a - b)[1];
  return { pages: seeds.length, floor: { seconds: median("seconds"), cpuSeconds: median("cpuSeconds"), megabytes: median("megabytes") }, rows };
}

mkdirSync(flags.out, { recursive: true });
for (const set of flags.sets.split(",")) {
  const result = await measure(set);
  writeFileSync(join(flags.out, `${set}-speed.json`), JSON.stringify(result));
  const { pages, floor, rows } = result;
  const cells = ({ name, seconds, cpuSeconds, megabytes, urls = "" }) => {
    const times = [seconds.toFixed(0), (seconds / floor.seconds).toFixed(1), cpuSeconds.toFixed(0), (cpuSeconds / floor.cpuSeconds).toFixed(1)];
    return [TITLES[name] ?? "The floor", ...times, `${megabytes} MB`, urls];
  };
  printTable([`${pages} URLs`, "Seconds", "Over the floor", "CPU seconds", "Over the floor", "Peak memory", "URLs stored"], [floor, ...rows].map(cells));
}
