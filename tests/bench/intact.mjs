// Says whether a reader's visit to a reduced page is intact. docs/benchmarks.md has the method.

import { Archive } from "./archive.mjs";
import { leanwarc, warcsOf } from "./commands.mjs";
import { newError, textDifference, visit } from "./reader.mjs";

export const VISITS = ["desktop", "phone", "desktop", "narrow"];

export const broke = (error) => ({ cause: "no result", detail: error.message.split("\n")[0] });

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
