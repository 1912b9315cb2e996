// Reduces the later recordings of a corpus alone and on top of the earlier ones, and checks both snapshots in one pywb.

import { execFile } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { OPTIONS, coverageFile, leanwarc, percent, reduceCorpus, reportOf, text } from "./commands.mjs";
import { TOOLS } from "./viewers.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, earlier: text("_202404"), later: text("_202410") } });
if (!flags.corpus) throw new Error("give the folder of recordings with --corpus");
const names = readdirSync(flags.corpus);
const paired = names.filter((name) => name.includes(flags.later) && names.includes(name.replace(flags.later, flags.earlier)));
const reduce = (name, mark, ...more) => {
  const files = paired.map((file) => join(flags.corpus, file.replace(flags.later, mark)));
  return leanwarc(flags, `since-${name}`, ["reduce", ...files, "--coverage", coverageFile(flags), ...more]);
};

mkdirSync(flags.out, { recursive: true });
// Its exploring serves these runs too.
await reduceCorpus(flags, "default", []);
const earlier = await reduce("earlier", flags.earlier);
const runs = { Earlier: earlier, "Later, alone": await reduce("alone", flags.later), "Later, with --since": await reduce("later", flags.later, "--since", earlier) };
console.log(`| ${paired.length} pages | Archive | Scripts | Saved by deduplication |\n|---|---|---|---|`);
for (const [name, dir] of Object.entries(runs)) {
  const { total_bytes: { after, removed_by_earlier_run: left }, js_bytes: scripts } = reportOf(dir).storage;
  console.log(`| ${name} | ${(after / 1e6).toFixed(2)} MB | ${(scripts.after / 1e6).toFixed(2)} MB | ${percent(left, after + left)} |`);
}
const snapshots = [earlier, runs["Later, with --since"]];
const pywb = await TOOLS.pywb(snapshots);
for (const dir of snapshots) {
  const said = await new Promise((done) => execFile(flags.leanwarc, ["verify", dir, "--replayer", pywb.address], (_, stdout) => done(stdout)));
  console.log(`\nIn pywb, the ${dir === earlier ? "earlier" : "later"} snapshot gives: ${said.trim().split("\n").at(-1).replace(` at ${pywb.address}`, "")}`);
}
pywb.stop();
