// Crawls four sites on one machine and on Slurm, kills a task of that midway, and compares the two archives.
// Then runs a crawl that outlasts the time limit of its tasks, and one of 200 shards in a queue of 1,000 places.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { OPTIONS, leanwarc, reportOf, text } from "../bench/commands.mjs";
import { documents, serveDocs } from "../bench/docs.mjs";
import { childrenOf, readOr } from "../bench/usage.mjs";
import { startSlurm } from "./nodes.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, out: text("target/cluster") } });
const [SITES, PAGES, TOLERANCE] = [4, 24, 0.02];
rmSync(flags.out, { recursive: true, force: true });
mkdirSync(flags.out, { recursive: true });

const { address, close } = await serveDocs();
const host = (at) => `site${at % SITES}.test`;
const names = documents().filter((name) => name.startsWith("library/")).filter((_, at) => at % 11 === 0).slice(0, PAGES);
writeFileSync(join(flags.out, "seeds.txt"), names.map((name, at) => `${address.replace("127.0.0.1", host(at))}/${name}\n`).join(""));
const crawl = ["crawl", "--seeds", join(flags.out, "seeds.txt"), ...Array.from({ length: SITES }, (_, at) => `--resolve=${host(at)}=127.0.0.1`)];
const single = await leanwarc(flags, "single", crawl);

const daemons = await startSlurm(resolve(flags.out, "slurm"));
const shared = join(flags.out, "shared");
const submitter = spawn(flags.leanwarc, ["cluster", "slurm", "--shards", SITES, "--wait", "--", ...crawl, "-o", shared], { stdio: "inherit" });
const ended = once(submitter, "exit");

/** Slurm's step daemons leave their parents, so it is asked for the processes of this run's jobs. */
async function exploringTask() {
  const said = (program, ...args) => promisify(execFile)(program, args).then(({ stdout }) => stdout, () => "");
  const [job, node] = (await said("squeue", "-h", "-t", "R", "-n", "leanwarc-observe", "-o", "%A %N")).split("\n")[0].split(" ");
  const ids = job ? (await said("env", `SLURMD_NODENAME=${node}`, "scontrol", "listpids", job)).match(/^\d+/gm) : [];
  return ids?.map(Number).find((id) => readOr(`/proc/${id}/cmdline`, "").includes("\0cluster\0observe\0") && childrenOf(id).length > 5);
}
let victim;
while (submitter.exitCode === null && !(victim = await exploringTask())) await sleep(300);
assert(victim, "no task was seen to explore");
await sleep(2000);
process.kill(victim, "SIGKILL");
assert.deepEqual(await ended, [0, null]);

/** How many logs of the run in `dir` have this text. */
const logsWith = (dir, part) => readdirSync(join(dir, "logs")).filter((name) => readFileSync(join(dir, "logs", name), "utf8").includes(part)).length;
assert.equal(logsWith(shared, "Killed"), 1);
const pages = (dir) => reportOf(dir).pages.map(({ url, status, title }) => `${url} ${status} ${title}`).sort();
assert.deepEqual(pages(shared), pages(single));
assert.equal(pages(shared).length, PAGES);
const captures = readFileSync(join(shared, "index.cdxj"), "utf8").trim().split("\n").map((line) => JSON.parse(line.slice(line.indexOf(" {"))));
const libraries = captures.filter(({ url }) => url.includes("/jquery.js;leanwarc-"));
assert.deepEqual([new Set(libraries.map(({ filename }) => filename)).size, new Set(libraries.map(({ digest }) => digest)).size], [SITES, 1]);
const [one, many] = [single, shared].map((dir) => reportOf(dir).storage.total_bytes.after);
console.log(`One machine: ${one} bytes. Slurm: ${many} bytes, which is ${((many / one - 1) * 100).toFixed(2)}% more.`);
assert(Math.abs(many / one - 1) <= TOLERANCE);
console.log((await promisify(execFile)(flags.leanwarc, ["verify", shared])).stdout);

/** Runs a crawl without a browser on Slurm, and gives its folder. */
async function plainCrawl(name, slurmFlags, crawlFlags) {
  const dir = join(flags.out, name);
  const child = spawn(flags.leanwarc, ["cluster", "slurm", "--wait", ...slurmFlags, "--", "crawl", "--no-browser", ...crawlFlags, "-o", dir], { stdio: "inherit" });
  assert.deepEqual(await once(child, "exit"), [0, null]);
  return dir;
}
const slow = await plainCrawl("slow", ["--shards=1", "--sbatch=--time=1"], [...names.map((name) => `${address}/${name}`), "--delay=5s"]);
assert.deepEqual([logsWith(slow, "DUE TO TIME LIMIT"), pages(slow).length], [1, PAGES]);

const sites = Array.from({ length: 200 }, (_, at) => `many${at}.test`);
const seeds = sites.flatMap((site) => [`${address.replace("127.0.0.1", site)}/_static/basic.css`, `--resolve=${site}=127.0.0.1`]);
assert.equal(pages(await plainCrawl("many", ["--shards=200", "--sbatch=--cpus-per-task=1"], seeds)).length, sites.length);
console.log("A task that reached its time limit went on, and 200 shards ran in a queue of 1,000 places.");
close();
daemons.forEach((daemon) => daemon.kill());
