// Times each command but `crawl` and `reduce` with a browser, on a small and a large input, beside the nearest thing that another tool does.

import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { OPTIONS, costOf, evaluateSet, inParallel, inputsOf, leanwarc, printTable, reduceCorpus, reportOf } from "./commands.mjs";
import { prunedInputs } from "./intact.mjs";
import { measured } from "./usage.mjs";
import { TOOLS } from "./viewers.mjs";

const { values: flags } = parseArgs({ options: OPTIONS });
const home = resolve(flags.out, "timing");
const [input, run, store, other] = ["input.warc.gz", "run", "store", "other"].map((name) => join(home, name));

const PEERS = {
  "warcio recompress": [".venv/bin/warcio", "recompress", input, other],
  "fastwarc check -p": [".venv/bin/fastwarc", "check", "-p", "-q", input],
  "cdxj-indexer": [".venv/bin/cdxj-indexer", input, "-o", other],
  "zstd -19 --long -T0": ["sh", "-c", 'gunzip < "$0" | zstd -19 --long=31 -T0 -q -o "$1"', input, other],
};

/** Each command with its arguments and its peer. The later ones read what the earlier have written. */
const COMMANDS = [
  ["`reduce`, altering nothing", ["reduce", input, "--no-filter", "--no-prune", "-o", run], "warcio recompress"],
  ["`estimate`", ["estimate", input], "cdxj-indexer"],
  ["`audit`", ["audit", run], "fastwarc check -p"],
  ["`verify`, with nothing pruned", ["verify", run], "fastwarc check -p"],
  ["`convert`", ["convert", run, "-o", other], "warcio recompress"],
  ["`restore`", ["restore", run, "-o", other], "warcio recompress"],
  ["`pack`", ["pack", input, "-o", store], "zstd -19 --long -T0"],
  ["`audit` of a store", ["audit", store], "fastwarc check -p"],
  ["`restore` of a store", ["restore", store, "-o", other], "warcio recompress"],
];

async function secondsOf(program, ...args) {
  const { seconds } = await measured(program, args, { codes: [0] });
  rmSync(other, { recursive: true, force: true });
  return seconds;
}

/** The size of the joined `files`, and for each command its seconds and those over its peer's. */
async function timeAll(files) {
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  writeFileSync(input, Buffer.concat(files.map((file) => readFileSync(file))));
  const [peers, cells] = [{}, []];
  for (const [, args, peer] of COMMANDS) {
    peers[peer] ??= await secondsOf(...PEERS[peer]);
    const own = await secondsOf(flags.leanwarc, ...args);
    cells.push([own.toFixed(2), (own / peers[peer]).toFixed(2)]);
  }
  return { headings: [`Seconds for ${(statSync(input).size / 1e6).toFixed(1)} MB`, "Over the peer"], cells };
}

/** The seconds from the start of a replay tool until it has answered each good `GET` of the run in `dir`. */
async function secondsToServe(name, dir) {
  const lines = readFileSync(join(dir, "index.cdxj"), "utf8").trim().split("\n");
  const captures = lines.map((line) => ({ ...JSON.parse(line.slice(line.indexOf(" {"))), timestamp: line.split(" ")[1] }));
  const started = performance.now();
  const { address, stop } = await TOOLS[name](dir, flags.leanwarc);
  const get = async ({ timestamp, url }) => (await fetch(`${address.replace(/\/$/, "")}/${timestamp}id_/${url}`, { redirect: "manual" })).arrayBuffer();
  await inParallel(flags.tabs, captures.filter(({ status, method }) => status === "200" && !method), get);
  const seconds = (performance.now() - started) / 1000;
  stop();
  return seconds;
}

/** The commands that read a pruned run: the one in `dir`, which is of `files`. */
async function timeReaders(dir, files) {
  cpSync(dir, run, { recursive: true });
  const [{ url }] = reportOf(run).scripts.filter(({ inline }) => !inline).sort((a, b) => b.before - b.after - (a.before - a.after));
  const reducing = costOf(dir).seconds;
  const pairs = [
    [await secondsToServe("leanwarc", run), await secondsToServe("pywb", run)],
    [await secondsOf(flags.leanwarc, "explain", run, url), await secondsOf("zgrep", "-c", "-F", url, join(run, "explanations.jsonl.gz"))],
    [(await measured(flags.leanwarc, ["verify", run])).seconds, reducing],
    [costOf(await evaluateSet(flags, "mirrors", "1", files)).seconds, reducing],
  ];
  rmSync(run, { recursive: true });
  return pairs.map(([own, peer]) => [own.toFixed(2), (own / peer).toFixed(2)]);
}

const mirrors = inputsOf(flags, "mirrors").sort();
const [small, large] = [await timeAll(mirrors.slice(0, 1)), await timeAll([...mirrors, ...inputsOf(flags, "series").sort()])];
rmSync(home, { recursive: true });
const { files: one } = await prunedInputs(flags, "mirrors", 1);
const ofOne = await timeReaders(await leanwarc(flags, "one-mirror", ["reduce", ...one]), one);
const ofAll = await timeReaders(await reduceCorpus(flags, "default", [], "mirrors"), mirrors);
printTable(
  ["Command", "Peer", ...small.headings, ...large.headings],
  COMMANDS.map(([name, , peer], at) => [name, `\`${peer}\``, ...small.cells[at], ...large.cells[at]]),
);
const READERS = [["`replay`, to serve each URL once", "pywb"], ["`explain`", "`zgrep`"], ["`verify`", "`reduce`"], ["`eval --visits 0 --repeats 1`", "`reduce`"]];
printTable(
  ["Command", "Peer", "Seconds for one mirror", "Over the peer", "For all mirrors", "Over the peer"],
  READERS.map((names, at) => [...names, ...ofOne[at], ...ofAll[at]]),
);
