// Says whether a reader's visit to a reduced page is intact. docs/benchmarks.md has the method.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { Archive } from "./archive.mjs";
import { inParallel, inputsOf, leanwarc, once, reduceCorpus, reportOf, sum, warcsOf } from "./commands.mjs";
import { newError, textDifference, visit } from "./reader.mjs";

const VISITS = ["desktop", "phone", "desktop", "narrow"];

export const broke = (error) => ({ cause: "no result", detail: error.message.split("\n")[0] });

/** So many visits to each of `pages`. */
export function plansOf(flags, pages, count) {
  const planOf = (page, at) => ({ page, at, device: VISITS[at % VISITS.length], seed: `${flags.seed} ${page.url} ${page.timestamp} ${at}` });
  return Array.from({ length: Number(count) }, (_, at) => pages.map((page) => planOf(page, at))).flat();
}

/** The pages of a default run that have lost any code. An unfinished page has not, though a capture that no page asked for may be listed with it. */
export function prunedPages({ pages, scripts }) {
  return pages.filter((page) => !page.explored?.cut_short && page.scripts.some((at) => scripts[at].after < scripts[at].before));
}

/** The report of a set's default run, and the input files of the pages that it has pruned, or of the `count` that have lost most. */
export async function prunedInputs(flags, set, count = Infinity) {
  const report = reportOf(await reduceCorpus(flags, "default", [], set));
  const lossOf = (page) => sum(page.scripts.map((at) => report.scripts[at].before - report.scripts[at].after));
  const pages = prunedPages(report).sort((a, b) => lossOf(b) - lossOf(a));
  const fields = pages.slice(0, count).map(({ url }) => `WARC-Target-URI: ${url}\r`);
  const holdsPage = (file) => {
    const records = gunzipSync(readFileSync(file));
    return fields.some((field) => records.includes(field));
  };
  return { report, files: inputsOf(flags, set).sort().filter(holdsPage) };
}

/** Visits to the run `name` that only listen for removed functions. They need no unpruned page, so many can be made. */
export async function listen(flags, browser, name, archive, pages) {
  const visits = [];
  await inParallel(flags.tabs, plansOf(flags, pages, flags["pruned-visits"]), async (plan) => {
    const calls = async () => [...(await visit(browser, archive, plan)).removed];
    const result = await once(flags, `${name}-calls`, plan.seed, calls).then((removed) => ({ removed }), broke);
    visits.push({ url: plan.page.url, device: plan.device, ...result });
    console.error(`${visits.length} ${plan.page.url} ${plan.device}`, result.removed?.[0] ?? result.detail ?? "");
  });
  return visits;
}

/** How many of the `visits` that `listen` has made called a removed function, as the cell of a table. */
export function brokenCell(visits) {
  const ended = visits.filter(({ removed }) => removed);
  const lost = ended.length < visits.length ? `, and ${visits.length - ended.length} without a result` : "";
  return visits.length ? `${ended.filter(({ removed }) => removed.length).length} of ${ended.length}${lost}` : "";
}

/** The records of the run in `dir` as they were read or fetched. */
export async function wholeOf(flags, name, dir) {
  const restored = await leanwarc(flags, `${name}-restored`, ["restore", dir]);
  return Archive.read(await leanwarc(flags, `${name}-whole`, ["reduce", ...warcsOf(restored), "--no-filter", "--no-prune", "--no-remainder"]));
}

/**
 * Why a visit is not intact. A removed function always counts. An error or a text counts unless the
 * unpruned page, visited again, shows it too, or a second visit of the reduced page does not. `made` is a visit
 * to `archive` with the same actions, if there has been one.
 */
export async function faultOf(browser, archive, unpruned, plan, references, made) {
  const repeat = (of) => visit(browser, of, plan, references[0].actions);
  let result = made ?? (await repeat(archive));
  for (let tries = 0; ; tries++) {
    if (result.removed.size) return { cause: "removed", detail: [...result.removed][0] };
    const [error, difference] = [newError(result, references), textDifference(result, references)];
    if (!error && !difference) return undefined;
    if (tries === 3) return error ? { cause: "error", detail: error } : { cause: "text", detail: difference };
    if (tries === 1) result = await repeat(archive);
    else references.push(await repeat(unpruned));
  }
}
