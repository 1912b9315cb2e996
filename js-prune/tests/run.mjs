// Runs each program of a JSON list on standard input in V8, and prints what it logged, what it
// warned of, and the ranges of its functions that ran and that did not.

import { readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";

const session = new Session();
session.connect();
const post = promisify(session.post.bind(session));
await post("Profiler.enable");
await post("Profiler.startPreciseCoverage", { callCount: false, detailed: false });

const results = [];
for (const [index, source] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const result = { log: [], warnings: [], ran: [], idle: [] };
  const globals = { log: (...values) => result.log.push(values.join(" ")), console: { warn: (text) => result.warnings.push(text) } };
  try {
    runInNewContext(source, globals, { filename: `program-${index}` });
  } catch (error) {
    result.log.push(`threw ${error}`);
  }
  await new Promise(setImmediate);
  const scripts = (await post("Profiler.takePreciseCoverage")).result;
  for (const { functionName, ranges } of scripts.find(({ url }) => url === `program-${index}`)?.functions.slice(1) ?? []) {
    const [{ startOffset, endOffset, count }] = ranges;
    if (startOffset < endOffset && !functionName.startsWith("<")) result[count ? "ran" : "idle"].push([startOffset, endOffset]);
  }
  results.push(result);
}
console.log(JSON.stringify(results));
