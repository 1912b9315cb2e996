// Evaluates a set with `eval`, on the exploring of its default run, and converts that run to zstd.
// docs/benchmarks.md has the method.

import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { OPTIONS, evaluateSet, leanwarc, percent, printTable, reduceCorpus, reportOf, text } from "./commands.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, set: text("corpus"), repeats: text("1") } });

function withInterval(estimate, write) {
  if (!estimate) return "";
  return write(estimate.value) + (estimate.low < estimate.high ? ` (${write(estimate.low)} to ${write(estimate.high)})` : "");
}

mkdirSync(flags.out, { recursive: true });
const reduced = await reduceCorpus(flags, "default", [], flags.set);
const { headline: { arms, caveat }, evaluation } = reportOf(await evaluateSet(flags, flags.set, flags.repeats));
const cells = (arm) => {
  const shares = [arm.saving, arm.js_saving, arm.js_functions, arm.js_white_space].map((share) => withInterval(share, (value) => percent(value, 1)));
  const speedup = evaluation.summary.throughput.find((timed) => timed.arm === arm.arm)?.speedup;
  const rounds = speedup && { value: speedup.median, low: speedup.min, high: speedup.max };
  return [`\`${arm.arm}\``, ...shares, withInterval(rounds, (value) => value.toFixed(2))];
};
const headings = ["Arm", "All bytes saved", "Script bytes saved", "Functions removed", "White space removed", "Speed over the baseline's"];
printTable(headings, arms.filter(({ arm }) => arm !== "baseline").map(cells));
if (caveat) console.log(`There are ${caveat}.`);

const { converted, storage } = reportOf(await leanwarc(flags, `${flags.set}-zstd`, ["convert", reduced, "--compress", "zstd"]));
console.log(`In zstd, the archive of the default run is ${percent(storage.total_bytes.after - converted.total_bytes, storage.total_bytes.after)} smaller than in gzip.`);
