// Shows what marked URLs cost and buy. The earlier snapshots of a corpus are reduced, and the later pages then get
// their scripts wherever the URL is the same, as a replay tool may serve them.

import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { Archive } from "./archive.mjs";
import { OPTIONS, SNAPSHOTS, coverageFile, leanwarc, percent, printTable, reduceCorpus, reportOf, snapshotsOf, text } from "./commands.mjs";
import { brokenCell, listen } from "./intact.mjs";
import { launch } from "./replay.mjs";

const { values: flags } = parseArgs({ options: { ...OPTIONS, ...SNAPSHOTS, seed: text("1"), "pruned-visits": text("4") } });
const { earlier, later } = snapshotsOf(flags);

mkdirSync(flags.out, { recursive: true });
// Its exploring serves these runs too.
await reduceCorpus(flags, "default", []);
const laterDir = await leanwarc(flags, "markers-later", ["reduce", ...later, "--no-prune"]);
const [{ captures }, { pages, scripts }] = [Archive.read(laterDir), reportOf(laterDir)];
const [browser, rows] = [await launch(), []];
for (const [title, name, args] of [["With markers", "since-earlier", []], ["With `--own-collection`", "markers-own", ["--own-collection"]]]) {
  const dir = await leanwarc(flags, name, ["reduce", ...earlier, "--coverage", coverageFile(flags), ...args]);
  const cut = Archive.read(dir).captures.filter(({ body }) => body.includes("leanwarc: pruned"));
  const prunedUrls = new Set(reportOf(dir).scripts.filter(({ inline, cuts }) => !inline && cuts).map(({ url }) => url));
  const bodies = new Map(cut.filter(({ url }) => prunedUrls.has(url)).map(({ url, body }) => [url, body]));
  const mixed = new Archive(captures.map((capture) => ({ ...capture, body: bodies.get(capture.url) ?? capture.body })));
  const exposed = pages.filter((page) => page.scripts.some((at) => bodies.has(scripts[at].url)));
  const visits = await listen(flags, browser, name, mixed, exposed);
  const { saving, storage } = reportOf(dir);
  rows.push([title, percent(saving.gross, storage.total_bytes.before), exposed.length, brokenCell(visits)]);
}
await browser.close();
printTable([`${pages.length} pages`, "All bytes saved", "Later pages that get a pruned script", "Visits to those that called a removed function"], rows);
