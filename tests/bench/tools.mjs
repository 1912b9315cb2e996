// Shows each reduced page in each replay tool beside its unpruned form, and counts those that work.
// docs/benchmarks.md has the method.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { request } from "playwright-core";
import { ARMS, OPTIONS, coverageFile, inParallel, printTable, reduceCorpus, reportOf, text } from "./commands.mjs";
import { textDifference } from "./reader.mjs";
import { TOOLS, launchFor, newContext, show } from "./viewers.mjs";

/** The reader and the server's flags for each count of requests. */
const SWITCHES = {
  desktop: ["desktop"],
  phone: ["phone"],
  "no matching": ["desktop", "--match", "exact"],
  "no pins": ["desktop", "--no-pins"],
  neither: ["desktop", "--match", "exact", "--no-pins"],
};
const { values: flags } = parseArgs({
  options: {
    ...OPTIONS,
    tools: text("leanwarc,pywb,replaywebpage,leanwarc+firefox,pywb+firefox,requests"),
    only: text(""),
    set: text("corpus"),
    readers: text("desktop,phone"),
    healed: { type: "boolean" },
  },
});

/** Starts a tool and a browser for it. `load` gives each page a fresh context, if the tool allows. */
async function start(name, dir, switches) {
  const [tool, engine] = [await TOOLS[name.split("+")[0]](dir, flags.leanwarc, switches), name.split("+")[1]];
  const [browser, kept] = [await launchFor(tool, engine), {}];
  const load = async (page, reader, lane) => {
    const context = await (tool.prepare ? (kept[reader + lane] ??= newContext(browser, tool, reader)) : newContext(browser, tool, reader));
    return show(context, tool, page).finally(() => tool.prepare || context.close());
  };
  return { tool, load, stop: () => browser.close().finally(tool.stop) };
}

/** As for a reader's visit: a removed function always counts, and a text counts unless it comes and goes. */
async function faultOf(reduced, unpruned) {
  let result = await reduced();
  const references = [await unpruned()];
  for (let tries = 0; ; tries++) {
    if (result.removed.size) return `reaches ${[...result.removed][0]}`;
    const difference = textDifference(result, references);
    if (!difference || tries === 3) return difference;
    if (tries === 1) result = await reduced();
    else references.push(await unpruned());
  }
}

/** `leanwarc replay` follows the snapshot that was opened last, so each lane has a server of its own. */
async function startLanes(name, dir, switches) {
  const count = name.startsWith("leanwarc") ? Number(flags.tabs) : 1;
  const lanes = await Promise.all(Array.from({ length: count }, () => start(name, dir, switches)));
  return { of: (lane) => lanes[lane % count], stop: () => Promise.all(lanes.map(({ stop }) => stop())) };
}

async function comparePages(name, dirs, pages) {
  const sides = await Promise.all(dirs.map((dir) => startLanes(name, dir)));
  const rows = [];
  for (const reader of name.endsWith("firefox") ? ["desktop"] : flags.readers.split(",")) {
    const row = { name: `${name}, ${reader}`, faults: [], empty: 0 };
    await inParallel(flags.tabs, pages, async (page, lane) => {
      let hasText = false;
      const loader = (side) => async () => {
        const seen = await side.of(lane).load(page, reader, lane);
        hasText ||= seen.texts[0].length > 0;
        return seen;
      };
      const fault = await faultOf(...sides.map(loader)).catch((error) => `no result: ${error.message.split("\n")[0]}`);
      if (fault) row.faults.push(`${page.url} ${fault}`);
      row.empty += !hasText;
      console.error(row.name, page.url, fault ?? "");
    });
    rows.push(row);
  }
  await Promise.all(sides.map(({ stop }) => stop()));
  return rows;
}

async function compareRequests(dir, pages) {
  const lines = gunzipSync(readFileSync(coverageFile(flags, flags.set))).toString().trim().split("\n");
  const explored = lines.map((line) => JSON.parse(line).page).filter(Boolean);
  const place = (url) => url.replace(/^https?:|[?#].*/g, "");
  const rows = [];
  for (const [name, [reader, ...switches]] of Object.entries(SWITCHES)) {
    const [lanes, row] = [await startLanes("leanwarc", dir, switches), { name: `requests, ${name}`, faults: [] }];
    await inParallel(flags.tabs, pages, async (page, lane) => {
      const { tool, load } = lanes.of(lane);
      const seen = explored.findLast(({ url, timestamp }) => url === page.url && timestamp === page.timestamp)?.seen;
      const known = [...Object.keys({ ...seen?.missing, ...seen?.blocked }), ...[...page.missing, ...page.blocked].map(({ url }) => url)];
      const [unanswered, answered] = [new Set(known.map(place)), seen?.answered ?? []];
      const result = await load(page, reader, lane).catch((error) => ({ failed: [`http: no result: ${error.message}`] }));
      const failed = [...result.failed].filter((url) => /^http/.test(url) && (answered.includes(url) || !unanswered.has(place(url))));
      const client = await request.newContext({ proxy: { server: tool.proxy }, ignoreHTTPSErrors: true });
      for (const url of answered) {
        const response = await client.get(url, { headers: { Range: "bytes=0-0" }, maxRedirects: 0 }).catch(() => undefined);
        if ((response?.headers()["leanwarc-match"] ?? "none") === "none") failed.push(url);
      }
      await client.dispose();
      if (failed.length) row.faults.push(`${page.url} fails ${failed.length}, as ${failed[0].slice(0, 200)}`);
      console.error(row.name, page.url, failed[0] ?? "");
    });
    await lanes.stop();
    rows.push(row);
  }
  return rows;
}

mkdirSync(flags.out, { recursive: true });
const reduced = flags.healed ? ["healed", ["--pywb", ".venv/bin/wayback"]] : ["default", []];
const dirs = [await reduceCorpus(flags, ...reduced, flags.set), await reduceCorpus(flags, "no-prune", ARMS["no-prune"], flags.set)];
const pages = reportOf(dirs[0]).pages.filter(({ url }) => new RegExp(flags.only).test(url));
const rows = [];
for (const name of flags.tools.split(",")) {
  rows.push(...(await (name === "requests" ? compareRequests(dirs[0], pages) : comparePages(name, dirs, pages))));
  writeFileSync(join(flags.out, "tools.json"), JSON.stringify(rows, null, 1));
}
printTable(["Check", `Of ${pages.length} pages, pass`, "Show no text in either form"], rows.map(({ name, faults, empty }) => [name, pages.length - faults.length, empty ?? ""]));
