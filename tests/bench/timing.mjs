// Times each command that needs no browser, on a small and a large input, beside the nearest thing that another tool does.

import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { OPTIONS, inputsOf, printTable } from "./commands.mjs";
import { measured } from "./usage.mjs";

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

const mirrors = inputsOf(flags, "mirrors").sort();
const [small, large] = [await timeAll(mirrors.slice(0, 1)), await timeAll([...mirrors, ...inputsOf(flags, "series").sort()])];
rmSync(home, { recursive: true });
printTable(
  ["Command", "Peer", ...small.headings, ...large.headings],
  COMMANDS.map(([name, , peer], at) => [name, `\`${peer}\``, ...small.cells[at], ...large.cells[at]]),
);
