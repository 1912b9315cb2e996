// Reduces the mirrors that the default run has pruned again, beside two endless loops, and compares the bytes that are pruned.

import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { OPTIONS, leanwarc, percent, reportOf } from "./commands.mjs";
import { prunedInputs, prunedPages } from "./intact.mjs";

const { values: flags } = parseArgs({ options: OPTIONS });

mkdirSync(flags.out, { recursive: true });
const { report, files } = await prunedInputs(flags, "mirrors");
const loops = [0, 1].map(() => spawn("node", ["-e", "for (const parent = process.ppid; process.ppid === parent; );"]));
const dir = await leanwarc(flags, "mirrors-busy", ["reduce", ...files, "--workers", flags.tabs]).finally(() => loops.forEach((loop) => loop.kill()));
const [idle, busy] = [report, reportOf(dir)].map(({ storage }) => storage.js_bytes.removed_by_pruning);
const counts = `${prunedPages(reportOf(dir)).length} of those ${files.length} mirrors`;
console.log(`Beside two endless loops, a run pruned ${counts} again, and the bytes that it pruned differ by ${percent(Math.abs(busy - idle), idle)}.`);
