// Reduces a corpus and the packaged apps, and counts the reader visits that stay intact.
// docs/benchmarks.md has the method.

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { serveApps } from "./apps.mjs";
import { Archive } from "./archive.mjs";
import { ARMS, OPTIONS, inParallel, leanwarc, once, percent, printTable, reduceCorpus, reportOf, text } from "./commands.mjs";
import { broke, faultOf, listen, plansOf, prunedPages, wholeOf } from "./intact.mjs";
import { visit } from "./reader.mjs";
import { launch } from "./replay.mjs";
import { todoFault } from "./todo.mjs";

const { values: flags } = parseArgs({
  options: {
    ...OPTIONS,
    sets: text("corpus,apps"),
    arms: text("default,once"),
    seed: text("1"),
    visits: text("4"),
    "filter-visits": text("2"),
    "pruned-visits": text("0"),
  },
});
const arms = [...new Set([...flags.arms.split(","), "default"])];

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
  const rows = [];
  await inParallel(flags.tabs, plansOf(flags, pages, flags.visits), async (plan) => {
    const row = { url: plan.page.url, timestamp: plan.page.timestamp, device: plan.device, faults: {} };
    const saved = (name, work) => once(flags, `${set}-${name}-visits`, plan.seed, work);
    try {
      const first = await saved("unpruned", () => visit(browser, unpruned, plan));
      const references = [first];
      Object.assign(row, { actions: first.actions.length, ranCode: first.ranCode });
      for (const arm of arms) row.faults[arm] = await saved(arm, () => faultOf(browser, archives[arm], unpruned, plan, references)).catch(broke);
      if (plan.at < Number(flags["filter-visits"]) && plan.page.blocked.length && set !== "apps") {
        const compare = async () => faultOf(browser, unpruned, unfiltered, plan, [await visit(browser, unfiltered, plan, first.actions)], first);
        row.faults.filtering = await saved("unfiltered", compare).catch(broke);
      }
    } catch (error) {
      for (const arm of arms) row.faults[arm] = broke(error);
    }
    rows.push(row);
    const faults = Object.entries(row.faults).filter(([, fault]) => fault);
    console.error(`${rows.length} ${row.url} ${row.device}`, ...faults.map(([arm, { cause, detail }]) => `| ${arm}: ${cause} ${detail}`));
  });
  const todo = {};
  for (const page of pages.filter(({ url }) => url.includes("/todomvc/"))) {
    todo[page.url.split("/").at(-2)] = (await todoFault(browser, archives.default, page)) ?? "works";
  }
  const cut = prunedPages(reportOf(dirs.default));
  const pruned = { pages: cut.length, of: pages.length, visits: await listen(flags, browser, `${set}-default`, archives.default, cut) };
  return { set, rows, pruned, todo, savings: Object.fromEntries(arms.map((arm) => [arm, savingsOf(reportOf(dirs[arm]))])) };
}

/** Shares of the script bytes and of all bytes. `ofLoaded` is what is pruned of the script files that pages run. */
function savingsOf({ storage: { js_bytes: js, total_bytes: total }, scripts, saving }) {
  const loaded = scripts.filter(({ inline, kept_whole: why }) => !inline && why !== "no page ran it");
  const sum = (field) => loaded.reduce((all, script) => all + script[field], 0);
  return {
    filtered: js.removed_by_filtering === null ? "" : percent(js.removed_by_filtering, js.before),
    pruned: percent(js.removed_by_pruning, js.before),
    ofLoaded: percent(sum("before") - sum("after"), sum("before")),
    gross: percent(saving.gross, total.before),
    net: percent(saving.net, total.before),
  };
}

function print({ rows, pruned, todo, savings }) {
  const cells = (arm) => {
    const count = (cause) => rows.filter(({ faults }) => faults[arm]?.cause === cause).length;
    return [`\`${arm}\``, ...Object.values(savings[arm]), `${count(undefined)} of ${rows.length}`, count("removed")];
  };
  const headings = ["Run", "Script bytes filtered", "Script bytes pruned", "Pruned, of the scripts that run", "All bytes saved", "Net of the remainder"];
  printTable([...headings, "Intact visits", "Visits that reached a removed function"], arms.map(cells));
  if (pruned.visits.length) {
    const clean = pruned.visits.filter(({ removed }) => removed?.length === 0);
    console.log(`The default run pruned ${pruned.pages} of ${pruned.of} pages. Of ${pruned.visits.length} visits to those, ${clean.length} called no removed function.`);
  }
  const compared = rows.filter(({ faults }) => "filtering" in faults);
  const alike = compared.filter(({ faults }) => !faults.filtering);
  if (compared.length) console.log(`With filtering alone, ${alike.length} of ${compared.length} visits to pages with blocked scripts were intact against the unfiltered page.`);
  for (const [name, verdict] of Object.entries(todo)) console.log(`TodoMVC ${name}: ${verdict}`);
  const sum = (field) => rows.reduce((total, row) => total + (row[field] ?? 0), 0);
  console.log(`Code ran during ${sum("ranCode")} of the reader's ${sum("actions")} actions.`);
}

mkdirSync(join(flags.out, "packages"), { recursive: true });
const browser = await launch();
for (const set of flags.sets.split(",")) {
  const result = await measure(browser, set);
  writeFileSync(join(flags.out, `${set}-visits.json`), JSON.stringify(result, null, 1));
  print(result);
}
await browser.close();
