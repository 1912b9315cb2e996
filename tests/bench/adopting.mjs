// Measures the remainder, the cost of marked URLs, and how often an estimate's intervals hold.
// docs/benchmarks.md has the method.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { OPTIONS, coverageFile, inputsOf, once, percent, reduceCorpus, reportOf, text } from "./commands.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, sets: text("corpus"), seeds: text("10"), "first-seed": text("1") } });
/** Verifying varies between runs, which would blur the comparisons. */
const STEADY = ["--no-verify"];

function estimate(set, more) {
  const args = ["estimate", ...inputsOf(flags, set), "--json", ...STEADY, ...more];
  return JSON.parse(execFileSync(flags.leanwarc, args, { stdio: ["ignore", "pipe", "ignore"] }));
}

async function compareEstimates(set, saving) {
  const count = Math.ceil(estimate(set, []).scan.pages / 3);
  const held = { gross: 0, net: 0 };
  const first = Number(flags["first-seed"]);
  for (let seed = first; seed < first + Number(flags.seeds); seed++) {
    const args = [`--sample=${count}`, `--seed=${seed}`, "--coverage", coverageFile(flags, set)];
    const { projection } = await once(flags, `${set}-estimates`, `${seed}`, () => estimate(set, args));
    for (const kind of Object.keys(held)) {
      const { value, low, high } = projection[`${kind}_saving`];
      held[kind] += low !== null && low <= saving[kind] && saving[kind] <= high;
      console.log(`Seed ${seed}, ${kind}: ${[value, low, high].map(Math.round).join(" ")}`);
    }
  }
  console.log(`Of ${flags.seeds} samples of ${count} pages, the interval holds the gross saving in ${held.gross}, and the net saving in ${held.net}.`);
}

mkdirSync(flags.out, { recursive: true });
for (const set of flags.sets.split(",")) {
  const own = reportOf(await reduceCorpus(flags, "own", [...STEADY, "--own-collection"], set));
  const shared = reportOf(await reduceCorpus(flags, "shared", STEADY, set));
  console.log(`\n| ${set} | Script bytes removed | Gross saving | Remainder | Of the gross saving | Net saving |\n|---|---|---|---|---|---|`);
  for (const [name, { storage, saving }] of Object.entries({ default: shared, "--own-collection": own })) {
    const { js_bytes: scripts, remainder_bytes: remainder } = storage;
    const figures = [percent(scripts.before - scripts.after, scripts.before), saving.gross, remainder, percent(remainder, saving.gross), saving.net];
    console.log(`| ${name} | ${figures.join(" | ")} |`);
  }
  await compareEstimates(set, shared.saving);
}
