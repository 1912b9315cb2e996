// Runs each benchmark whose figures are published, and writes them into docs/benchmarks.md and the README.
//
// What it has measured lies in a folder that is named after the program's digest. So a run that is
// stopped goes on from there, and figures of two builds are never mixed.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { OPTIONS, reportOf, text } from "./commands.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, out: text("target/bench-all"), only: text("") } });
if (!flags.corpus || !flags.mirrors) throw new Error("give --corpus the folder of recordings, and --mirrors that of the recorded mirrors");
const out = join(flags.out, createHash("sha256").update(readFileSync(flags.leanwarc)).digest("hex").slice(0, 16));

/** Each table by its name in the docs, with the benchmark that prints it. */
const TABLES = {
  "mirrors-speed": ["speed", "--sets=mirrors", "--runs=capture-only,no-prune,default,since"],
  "mirrors-fidelity": ["fidelity", "--sets=mirrors", "--arms=default", "--visits=2", "--pruned-visits=20"],
  "mirrors-evaluation": ["evaluation", "--set=mirrors"],
  "mirrors-replay": ["tools", "--set=mirrors", "--tools=pywb,replaywebpage", "--readers=desktop"],
  "docs-speed": ["speed", "--sets=docs-200", "--runs=capture-only,crawl,peer"],
  "corpus-speed": ["speed", "--sets=corpus", "--runs=capture-only,no-prune,default"],
  "corpus-fidelity": ["fidelity", "--sets=corpus", "--arms=default", "--visits=1", "--filter-visits=1", "--pruned-visits=4"],
  "corpus-replay": ["tools", "--tools=pywb,replaywebpage", "--readers=desktop"],
  guards: ["guards"],
  markers: ["markers"],
  busy: ["busy"],
  since: ["since"],
  store: ["store"],
  timing: ["timing"],
};

/** The text that `make` gives, unless an earlier run has saved it under `name`. */
function saved(name, make) {
  const file = join(out, `${name}.md`);
  if (!existsSync(file)) writeFileSync(file, make());
  return readFileSync(file, "utf8").trim();
}

function run(script, ...args) {
  console.error(`\nRunning ${script} ${args.join(" ")}`);
  const shared = ["corpus", "mirrors", "series", "leanwarc", "tabs"].map((name) => `--${name}=${flags[name]}`);
  const file = fileURLToPath(new URL(`${script}.mjs`, import.meta.url));
  return execFileSync("node", [file, ...shared, `--out=${out}`, ...args], { stdio: ["ignore", "pipe", "inherit"] });
}

/** The README's figures, which are those of the default run on the mirrors. */
function headline() {
  const [{ pruned: checked, savings }, { floor, rows }] = ["visits", "speed"].map((name) => JSON.parse(readFileSync(join(out, `mirrors-${name}.json`))));
  const pages = checked.of;
  const { filtered, pruned, gross, net } = savings.default;
  const cost = (name) => {
    const { cpuSeconds } = rows.find((row) => row.name === name);
    return `${(cpuSeconds / pages).toFixed(0)} CPU seconds a page, or ${(cpuSeconds / floor.cpuSeconds).toFixed(0)} times that of only loading it`;
  };
  const figures = {
    "Script bytes removed by filtering": filtered,
    "Script bytes removed by pruning": pruned,
    "All bytes saved": `${gross}, or ${net} if you keep the remainder`,
    "Pages that were pruned": checked.pages,
    "Random visits to those that called no removed function": `${checked.visits.filter(({ removed }) => removed?.length === 0).length} of ${checked.visits.length}`,
    "Cost of filtering alone": cost("no-prune"),
    "Cost with pruning": cost("default"),
  };
  return [`| On the ${pages} pages of the mirrors | |`, "|---|---|", ...Object.entries(figures).map((cells) => `| ${cells.join(" | ")} |`)].join("\n");
}

/** Puts each of `parts` between the two comments in `file` that have its name. */
function publish(file, parts) {
  let page = readFileSync(file, "utf8");
  for (const [name, part] of Object.entries(parts)) {
    const place = new RegExp(`(?<=<!-- ${name} -->\n)[^]*?(?=<!-- end -->)`);
    if (!place.test(page)) throw new Error(`${file} has no place for ${name}`);
    page = page.replace(place, () => `${part}\n`);
  }
  writeFileSync(file, page);
}

mkdirSync(out, { recursive: true });
const commit = saved("commit", () => execFileSync("git", ["describe", "--always", "--dirty"]));
const due = Object.entries(TABLES).filter(([name]) => new RegExp(flags.only).test(name));
const tables = Object.fromEntries(due.map(([name, args]) => [name, `${saved(name, () => run(...args))}\n\nThis is from commit \`${commit}\`.`]));
const { browser } = reportOf(join(out, "mirrors-default"));
const machine = `The machine has ${availableParallelism()} cores (${cpus()[0].model.trim()}), and the browser is ${browser}.`;
publish("docs/benchmarks.md", { machine, ...tables });
publish("README.md", { headline: headline() });
