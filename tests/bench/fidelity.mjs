// Reduces a corpus and the packaged apps, and counts the reader visits that stay intact.
// docs/benchmarks.md has the method.

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { serveApps } from "./apps.mjs";
import { Archive } from "./archive.mjs";
import { OPTIONS, inParallel, leanwarc, percent, reduceCorpus, reportOf, text } from "./commands.mjs";
import { VISITS, broke, faultOf, wholeOf } from "./intact.mjs";
import { newError, visit } from "./reader.mjs";
import { launch } from "./replay.mjs";
import { todoFault } from "./todo.mjs";

const ARMS = {
  default: [],
  once: ["--explore", "once", "--prune", "max", "--no-verify"],
  safe: ["--prune", "safe"],
  max: ["--prune", "max"],
};

const { values: flags } = parseArgs({ options: { ...OPTIONS, sets: text("corpus,apps"), arms: text("default,once"), seed: text("1") } });
const arms = [...new Set(["default", ...flags.arms.split(",")])];

async function runArms(set) {
  const apps = set === "apps" && (await serveApps(resolve(flags.out, "packages")));
  const crawl = (arm) => leanwarc(flags, `apps-${arm}`, ["crawl", ...apps.seeds, ...ARMS[arm]], apps.env);
  const dirs = {};
  for (const arm of arms) dirs[arm] = await (apps ? crawl(arm) : reduceCorpus(flags, arm, ARMS[arm], set));
  if (apps) apps.close();
  return { dirs, whole: await wholeOf(flags, set, dirs.default) };
}

async function measure(browser, set) {
  const { dirs, whole } = await runArms(set);
  const archives = Object.fromEntries(arms.map((arm) => [arm, Archive.read(dirs[arm])]));
  const unpruned = archives.default.unpruned(whole);
  const unfiltered = unpruned.unfiltered(whole);
  const { pages } = reportOf(dirs.default);
  const plans = pages.flatMap((page) => VISITS.map((device, at) => ({ page, device, seed: `${flags.seed} ${page.url} ${page.timestamp} ${at}`, at })));
  const rows = [];
  await inParallel(flags.tabs, plans, async (plan) => {
    const row = { url: plan.page.url, timestamp: plan.page.timestamp, device: plan.device, faults: {} };
    try {
      const references = [await visit(browser, unpruned, plan)];
      Object.assign(row, { actions: references[0].actions.length, ranCode: references[0].ranCode });
      for (const arm of arms) row.faults[arm] = await faultOf(browser, archives[arm], unpruned, plan, references).catch(broke);
      row.revisited = references.length > 1;
      if (plan.at === 0 && plan.page.blocked.length && set !== "apps") {
        const all = [await visit(browser, unfiltered, plan, references[0].actions)];
        const lost = all[0].texts[0].filter((line) => !references[0].texts[0].includes(line));
        row.unfiltered = { lost, error: newError(references[0], all) };
      }
    } catch (error) {
      for (const arm of arms) if (!(arm in row.faults)) row.faults[arm] = broke(error);
    }
    rows.push(row);
    const faults = Object.entries(row.faults).filter(([, fault]) => fault);
    console.error(`${rows.length} ${row.url} ${row.device}`, ...faults.map(([arm, { cause, detail }]) => `| ${arm}: ${cause} ${detail}`));
  });
  const todo = {};
  for (const page of pages.filter(({ url }) => url.includes("/todomvc/"))) {
    todo[page.url.split("/").at(-2)] = (await todoFault(browser, archives.default, page)) ?? "works";
  }
  return { set, rows, todo, scripts: Object.fromEntries(arms.map((arm) => [arm, reportOf(dirs[arm]).storage.js_bytes])) };
}

function print({ set, rows, todo, scripts }) {
  console.log(`\n${set}: ${rows.length / VISITS.length} pages, ${rows.length} visits\n`);
  console.log("| Arm | Script bytes removed | Intact visits | Removed function | New error | Other text | No result |\n|---|---|---|---|---|---|---|");
  for (const arm of arms) {
    const count = (cause) => rows.filter(({ faults }) => faults[arm]?.cause === cause).length;
    const { before, after } = scripts[arm];
    const causes = ["removed", "error", "text", "no result"].map(count).join(" | ");
    console.log(`| ${arm} | ${percent(before - after, before)} | ${count(undefined)} (${percent(count(undefined), rows.length)}) | ${causes} |`);
  }
  const sum = (field) => rows.reduce((total, row) => total + (row[field] ?? 0), 0);
  console.log(`\nCode ran during ${sum("ranCode")} of ${sum("actions")} actions. ${sum("revisited")} visits were made again to tell a difference from chance.`);
  const compared = rows.filter(({ unfiltered }) => unfiltered);
  const differing = compared.filter(({ unfiltered }) => unfiltered.lost.length || unfiltered.error);
  if (compared.length) console.log(`Of ${compared.length} pages with blocked scripts, ${differing.length} differ from their unfiltered form:`);
  for (const { url, unfiltered } of differing) {
    const lost = unfiltered.lost.length ? `lacks ${unfiltered.lost.length} lines, as in "${unfiltered.lost[0].slice(0, 60)}"` : "";
    console.log(`  ${url} ${lost} ${unfiltered.error ? `throws ${unfiltered.error}` : ""}`);
  }
  for (const [name, verdict] of Object.entries(todo)) console.log(`TodoMVC ${name}: ${verdict}`);
}

mkdirSync(join(flags.out, "packages"), { recursive: true });
const browser = await launch();
for (const set of flags.sets.split(",")) {
  const result = await measure(browser, set);
  writeFileSync(join(flags.out, `${set}-visits.json`), JSON.stringify(result, null, 1));
  print(result);
}
await browser.close();
