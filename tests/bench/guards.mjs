// Shows what each step of exploring and each guard of pruning costs and buys. docs/benchmarks.md has the method.

import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { Archive } from "./archive.mjs";
import { ARMS, OPTIONS, percent, printTable, reduceCorpus, reportOf, sum, text } from "./commands.mjs";
import { listen, prunedPages } from "./intact.mjs";
import { launch } from "./replay.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, set: text("corpus"), seed: text("1"), "pruned-visits": text("2") } });
const SETS = ["mirrors", "corpus"];

/** The runs that are compared, each with the flags that take guards away. They share one exploring. */
const WITHOUT = [
  ["With all guards", "default", []],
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

/** What is pruned on `pages`, and how many visits to them call a removed function. */
async function cellsOf(browser, name, dir, pages) {
  const { scripts } = reportOf(dir);
  const own = [...new Set(pages.flatMap((page) => page.scripts))].map((at) => scripts[at]).filter(({ inline }) => !inline);
  const [before, after] = ["before", "after"].map((field) => sum(own.map((script) => script[field])));
  const visits = await listen(flags, browser, name, Archive.read(dir), pages);
  return [pages.length, percent(before - after, before), `${visits.filter(({ removed }) => removed?.length !== 0).length} of ${visits.length}`];
}

mkdirSync(flags.out, { recursive: true });
const defaults = {};
for (const set of SETS) defaults[set] = reportOf(await reduceCorpus(flags, "default", [], set));
printSteps(Object.values(defaults));

const nameOf = ({ url, timestamp }) => `${url} ${timestamp}`;
const finished = new Set(prunedPages(defaults[flags.set]).map(nameOf));
const unfinished = new Set(defaults[flags.set].pages.filter(({ explored }) => explored?.cut_short).map(nameOf));
const [browser, rows] = [await launch(), []];
for (const [title, arm, args] of WITHOUT) {
  const dir = await reduceCorpus(flags, arm, args, flags.set);
  const among = (names) => cellsOf(browser, `${flags.set}-${arm}`, dir, reportOf(dir).pages.filter((page) => names.has(nameOf(page))));
  rows.push([title, ...(await among(finished))]);
  if (arm === "max") rows.push(["Without the margin, on unfinished pages", ...(await among(unfinished))]);
}
await browser.close();
printTable([`On the ${flags.set}`, "Pages", "Pruned, of their scripts", "Visits that called a removed function"], rows);
