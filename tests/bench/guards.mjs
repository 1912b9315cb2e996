// Shows what each step of exploring and each guard of pruning costs and buys. docs/benchmarks.md has the method.

import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Archive } from "./archive.mjs";
import { ARMS, OPTIONS, coverageFile, inputsOf, leanwarc, percent, printTable, reduceCorpus, reportOf, sum, text } from "./commands.mjs";
import { brokenCell, listen, prunedInputs, prunedPages } from "./intact.mjs";
import { launch } from "./replay.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, sets: text("mirrors,corpus"), seed: text("1"), "pruned-visits": text("") } });
const SETS = flags.sets.split(",");
const VISITS = { mirrors: 10, corpus: 2 };

/** The runs that are compared with the default, each with its flags. */
const VARIANTS = [
  ["With `--pywb`", "healed", ["--pywb", ".venv/bin/wayback"]],
  ["Without the margin", "max", ARMS.max],
  ["Without verifying too", "unverified", [...ARMS.max, "--no-verify"]],
];

function printSteps(reports) {
  const cells = (at) => reports.flatMap(({ costs: { plan, stages } }) => {
    const { cpu_seconds: cpu, only_bytes: bytes } = plan[at];
    return [percent(cpu, sum(stages.map((stage) => stage.cpu_seconds))), (bytes / 1000).toFixed(1)];
  });
  const steps = reports[0].costs.plan.map(({ step }, at) => [step, at]);
  const made = steps.filter(([step, at]) => step !== "brief" && reports.some(({ costs }) => costs.plan[at].loads));
  printTable(["Step", ...SETS.flatMap((set) => [`CPU time, ${set}`, "kB that only it ran"])], made.map(([step, at]) => [`\`${step}\``, ...cells(at)]));
}

const nameOf = ({ url, timestamp }) => `${url} ${timestamp}`;

/** What a run has pruned and put back on the pages that have `names`, and how many visits to them call a removed function. */
async function cellsOf(browser, set, arm, dir, names) {
  const { scripts, pages: all } = reportOf(dir);
  const pages = all.filter((page) => names.has(nameOf(page)));
  const own = [...new Set(pages.flatMap((page) => page.scripts))].map((at) => scripts[at]).filter(({ inline }) => !inline);
  const [before, after] = ["before", "after"].map((field) => sum(own.map((script) => script[field])));
  const putBack = sum(pages.map(({ verified }) => verified?.put_back.length ?? 0));
  const cells = [pages.length, percent(before - after, before), putBack];
  // The reader does not use pywb.
  if (arm === "healed") return [...cells, ""];
  const visits = await listen({ ...flags, "pruned-visits": flags["pruned-visits"] || VISITS[set] }, browser, `${set}-${arm}`, Archive.read(dir), pages);
  return [...cells, brokenCell(visits)];
}

async function printGuards(browser, set, report) {
  const finished = new Set(prunedPages(report).map(nameOf));
  // Exploring the unfinished mirrors as `--prune max` does would take longer than all the rest.
  const isPart = set === "mirrors";
  const files = isPart ? (await prunedInputs(flags, set)).files : inputsOf(flags, set);
  const unfinished = new Set(report.pages.filter(({ explored }) => explored?.cut_short).map(nameOf));
  // Other benchmarks must not get what `--prune max` adds to the exploring.
  const coverage = join(flags.out, `${set}-guards-coverage.gz`);
  copyFileSync(coverageFile(flags, set), coverage);
  const rows = [["The default", ...(await cellsOf(browser, set, "default", await reduceCorpus(flags, "default", [], set), finished))]];
  for (const [title, arm, args] of VARIANTS) {
    const dir = await leanwarc(flags, `${set}-guards-${arm}`, ["reduce", ...files, "--workers", flags.tabs, "--coverage", coverage, ...args]);
    rows.push([title, ...(await cellsOf(browser, set, arm, dir, finished))]);
  }
  if (!isPart) rows.push(["Without the margin, on unfinished pages", ...(await cellsOf(browser, set, "max", join(flags.out, `${set}-guards-max`), unfinished))]);
  printTable([`On the ${set}`, "Pages", "Pruned, of their scripts", "Functions put back", "Visits that called a removed function"], rows);
}

mkdirSync(flags.out, { recursive: true });
const defaults = [];
for (const set of SETS) defaults.push(reportOf(await reduceCorpus(flags, "default", [], set)));
printSteps(defaults);
const browser = await launch();
for (const [at, set] of SETS.entries()) await printGuards(browser, set, defaults[at]);
await browser.close();
