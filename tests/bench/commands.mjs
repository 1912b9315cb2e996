// Runs leanwarc for the benchmarks. A run that is in the output folder already is used again.

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";

export const text = (fallback) => ({ type: "string", default: fallback });

/** The flags that all benchmarks take. */
export const OPTIONS = { corpus: { type: "string" }, mirrors: { type: "string" }, out: text("target/bench"), leanwarc: text("target/release/leanwarc"), tabs: text("4") };

/** Writes the folder `name`, and gives its path. */
export async function leanwarc(flags, name, args, env) {
  const dir = join(flags.out, name);
  if (existsSync(dir)) return dir;
  const child = spawn(flags.leanwarc, [...args, "-o", dir], { stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
  const code = await new Promise((done) => child.on("exit", done));
  if (code !== 0 && code !== 3) throw new Error(`leanwarc ${args[0]} ended with ${code}`);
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
  const paths = readdirSync(flags[set]).map((name) => join(flags[set], name));
  return set === "mirrors" ? paths.map((path) => `--mirror=${path}`) : paths;
}

/** Reduces a set. Runs that explore in the default way share one exploring. */
export function reduceCorpus(flags, arm, args, set = "corpus") {
  const shared = args.includes("--explore") ? [] : ["--coverage", coverageFile(flags, set)];
  return leanwarc(flags, `${set}-${arm}`, ["reduce", ...inputsOf(flags, set), "--wacz", ...shared, ...args]);
}

export const warcsOf = (dir) => readdirSync(join(dir, "archive")).map((name) => join(dir, "archive", name));
export const reportOf = (dir) => JSON.parse(readFileSync(join(dir, "report.json")));

export const percent = (part, all) => `${((100 * part) / all).toFixed(1)}%`;

/** Calls `work` on each item, so many at a time. */
export async function inParallel(tabs, items, work) {
  const left = [...items];
  const shift = async (_, lane) => {
    while (left.length) await work(left.shift(), lane);
  };
  await Promise.all(Array.from({ length: Number(tabs) }, shift));
}
