// Reduces the later recordings of a corpus alone and on top of the earlier ones, and checks both snapshots in one pywb.

import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { OPTIONS, SNAPSHOTS, coverageFile, leanwarc, percent, reduceCorpus, reportOf, snapshotsOf } from "./commands.mjs";
import { TOOLS } from "./viewers.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, ...SNAPSHOTS } });
const files = snapshotsOf(flags);
const reduce = (name, inputs, ...more) => leanwarc(flags, `since-${name}`, ["reduce", ...inputs, "--coverage", coverageFile(flags), ...more]);

mkdirSync(flags.out, { recursive: true });
// Its exploring serves these runs too.
await reduceCorpus(flags, "default", []);
const earlier = await reduce("earlier", files.earlier);
const runs = { Earlier: earlier, "Later, alone": await reduce("alone", files.later), "Later, with --since": await reduce("later", files.later, "--since", earlier) };
console.log(`| ${files.later.length} pages | Archive | Scripts | Saved by deduplication |\n|---|---|---|---|`);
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
