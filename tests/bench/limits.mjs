// Gives leanwarc an input past each of its limits, and measures the refusal. It fails if one is not named, or passes a cap.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { OPTIONS, text } from "./commands.mjs";
import { measured } from "./usage.mjs";

const [MOST_SECONDS, MOST_MEGABYTES] = [60, 1000];
const { values: flags } = parseArgs({ options: { ...OPTIONS, only: text("") } });
const home = join(flags.out, "limits");
const [input, good, out] = ["input", "good.warc", "out"].map((name) => join(home, name));
const joined = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part)));

/** gzip members that unpack to `start`, and then to so many MiB of `filler`. */
const packed = (start, mebibytes, filler) => joined(gzipSync(start), Array(mebibytes).fill(gzipSync(Buffer.alloc(1 << 20, filler))));

function response(path, fields, body) {
  const block = joined(`HTTP/1.1 200 OK\r\n${fields}\r\n\r\n`, body);
  const head = `WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2024-04-01T12:00:00Z\r\nWARC-Target-URI: https://a.test/${path}`;
  return joined(`${head}\r\nContent-Length: ${block.length}\r\n\r\n`, block, "\r\n\r\n");
}

function reducing(bytes, more = ["--no-filter", "--no-prune"]) {
  writeFileSync(input, bytes);
  return ["reduce", input, good, "-o", out, ...more];
}

function pruning(script) {
  const page = response("", "Content-Type: text/html", "<!doctype html><p>Text</p><script src=a.js></script>");
  return reducing(joined(page, response("a.js", "Content-Type: text/javascript", script)), ["--no-filter", "--explore", "once"]);
}

function bodies(count, mebibytes) {
  const body = packed("", mebibytes, 0);
  return reducing(gzipSync(joined(Array.from({ length: count }, (_, at) => response(at, "Content-Encoding: gzip", body)))));
}

function longList() {
  writeFileSync(input, "a.test\n".repeat(1000));
  truncateSync(input, 8 * 2 ** 30);
  return ["crawl", "--seeds", input, "--dry-run"];
}

/** Each has its name, what leanwarc has to say, its exit code, and what gives the arguments. */
const CASES = [
  ["A WARC header of 4 GiB", /limit of 1 MiB/, 3, () => reducing(packed("WARC/1.1\r\nX: ", 4096, "x"))],
  ["A record of 4 GiB in 4 MB", /200 times its size/, 3, () => reducing(packed("WARC/1.1\r\nContent-Length: 4294967296\r\n\r\n", 4096, 0))],
  ["85 million empty records", /200 times its size/, 3, () => reducing(packed("", 2600, "WARC/1.1\nContent-Length: 000\n\n\n\n"))],
  ["A body of 4 GiB in 4 MB", /kept as they were sent/, 0, () => bodies(1, 4096)],
  ["2,000 bodies of 60 MiB", /kept as they were sent/, 0, () => bodies(2000, 60)],
  ["A HAR entry of 4 GiB", /limit of 256 MiB/, 3, () => reducing(packed('{"log": {"entries": [{"comment": "', 4096, "x"))],
  ["A HAR nested 100 million deep", /not a whole HAR/, 3, () => reducing(packed('{"log": {"entries": [', 100, "["))],
  ["A seed list of 8 GiB", /limit of 512 MiB/, 1, longList],
  ["A script of 24 million statements", /more than (2 GiB|10 s)/, 0, () => pruning(`function idle() { ${"a;".repeat(24e6)} }`)],
];

rmSync(home, { recursive: true, force: true });
mkdirSync(home, { recursive: true });
writeFileSync(good, response("good", "Content-Type: text/plain", "Hello"));
console.log("| Input | Seconds | Our peak memory |\n|---|---|---|");
for (const [name, refusal, code, prepare] of CASES.filter(([name]) => name.includes(flags.only))) {
  const args = prepare();
  const { said, seconds, ownMegabytes } = await measured(flags.leanwarc, args, { codes: [code] });
  console.log(`| ${name} | ${seconds.toFixed(1)} | ${ownMegabytes ? `${ownMegabytes} MB` : "Too short to sample"} |`);
  assert.match(args[0] === "reduce" ? said + readFileSync(join(out, "report.json")) : said, refusal);
  assert.ok(seconds < MOST_SECONDS && ownMegabytes < MOST_MEGABYTES);
  rmSync(out, { recursive: true, force: true });
}
rmSync(home, { recursive: true });
