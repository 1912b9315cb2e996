// Runs leanwarc for the benchmarks. A run that is in the output folder already is used again.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { measured } from "./usage.mjs";

export const text = (fallback) => ({ type: "string", default: fallback });

/** The flags that all benchmarks take. */
export const OPTIONS = { corpus: { type: "string" }, mirrors: { type: "string" }, series: { type: "string" }, out: text("target/bench"), leanwarc: text("target/release/leanwarc"), tabs: text("4") };

/** The flags of each way to reduce a set. */
export const ARMS = {
  "no-prune": ["--no-prune"],
  default: [],
  max: ["--prune", "max"],
  thorough: ["--explore", "thorough"],
  once: ["--explore", "once", "--prune", "max", "--no-verify"],
};

/** What the command has cost that wrote `dir`, if it came to its end. */
export const costOf = (dir) => (existsSync(`${dir}.json`) ? JSON.parse(readFileSync(`${dir}.json`)) : undefined);

/** Writes the folder `name`, and gives its path. A command that was stopped starts over, so that its cost is whole. */
export async function leanwarc(flags, name, args, env) {
  const dir = join(flags.out, name);
  if (costOf(dir)) return dir;
  rmSync(dir, { recursive: true, force: true });
  console.error(`Writing ${dir}`);
  writeFileSync(`${dir}.json`, JSON.stringify(await measured(flags.leanwarc, [...args, "-o", dir], { env })));
  return dir;
}

/** What `work` gives. It is saved under `key`, so that a benchmark which was stopped goes on from there. */
export async function once(flags, folder, key, work) {
  const file = join(flags.out, folder, createHash("sha256").update(key).digest("hex"));
  if (existsSync(file)) return deserialize(readFileSync(file));
  const result = await work();
  mkdirSync(join(flags.out, folder), { recursive: true });
  writeFileSync(file, serialize(result));
  return result;
}

export const coverageFile = (flags, set = "corpus") => join(flags.out, `${set}-coverage.gz`);

/** The arguments that name the inputs of the set `corpus` or `mirrors`. */
export function inputsOf(flags, set) {
  if (!flags[set]) throw new Error(`give the folder of the set ${set} with --${set}`);
  return readdirSync(flags[set]).map((name) => join(flags[set], name));
}

/** The flags that name the two snapshots in a corpus, by a part of their files' names. */
export const SNAPSHOTS = { earlier: text("_202404"), later: text("_202410") };

/** The files of the corpus that are there in both snapshots. */
export function snapshotsOf(flags) {
  const all = inputsOf(flags, "corpus");
  const earlierOf = (file) => file.replace(flags.later, flags.earlier);
  const later = all.filter((file) => file.includes(flags.later) && all.includes(earlierOf(file)));
  return { earlier: later.map(earlierOf), later };
}

/** Reduces a set. The runs that explore in the default way share the exploring of the default run, which is made first. */
export async function reduceCorpus(flags, arm, args, set = "corpus") {
  const isSharing = !args.includes("--explore") && !args.includes("--no-prune");
  if (isSharing && arm !== "default") await reduceCorpus(flags, "default", [], set);
  if (arm === "default" && !costOf(join(flags.out, `${set}-default`))) rmSync(coverageFile(flags, set), { force: true });
  const shared = isSharing ? ["--coverage", coverageFile(flags, set)] : [];
  return leanwarc(flags, `${set}-${arm}`, ["reduce", ...inputsOf(flags, set), "--workers", flags.tabs, "--wacz", ...shared, ...args]);
}

/** Evaluates a set without visits, on the exploring of its default run. `files` may be some of its inputs. */
export async function evaluateSet(flags, set, repeats, files = inputsOf(flags, set)) {
  await reduceCorpus(flags, "default", [], set);
  const args = ["eval", ...files, "--coverage", coverageFile(flags, set), "--visits", "0", "--repeats", repeats];
  return leanwarc(flags, `${set}-eval-${files.length}`, args);
}

export const warcsOf = (dir) => readdirSync(join(dir, "archive")).map((name) => join(dir, "archive", name));
export const reportOf = (dir) => JSON.parse(readFileSync(join(dir, "report.json")));

export const sum = (numbers) => numbers.reduce((all, one) => all + one, 0);

export const percent = (part, all) => `${((100 * part) / all).toFixed(1)}%`;

/** Prints a Markdown table. */
export function printTable(headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line), ""].join("\n"));
}

/** Calls `work` on each item, so many at a time. */
export async function inParallel(tabs, items, work) {
  const left = [...items];
  const shift = async (_, lane) => {
    while (left.length) await work(left.shift(), lane);
  };
  await Promise.all(Array.from({ length: Number(tabs) }, shift));
}
