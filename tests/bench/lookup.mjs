// Times `leanwarc replay` on an archive of a thousand URLs and on one of a million.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { OPTIONS } from "./commands.mjs";
import { TOOLS } from "./viewers.mjs";

const REQUESTS = 1000;
const { values: flags } = parseArgs({ options: OPTIONS });

/** Half of the URLs are one beacon with random values, which is the worst case for near matching. */
const recorded = (at) => (at % 2 ? `http://a.test/collect/beacon?x=a${at}b7c9` : `http://site${at % 500}.test/assets/${at}/app.js?v=1`);
const KINDS = {
  exact: (at) => recorded(at),
  "without-query": (at) => recorded(at - (at % 2)).replace("v=1", "v=2"),
  near: (at) => `http://a.test/collect/beacon?x=z${at}y7x9`,
  none: (at) => `http://a.test/item?id=${at}`,
};

/** All captures are one record, since it is finding them that is timed. */
function writeArchive(count) {
  const dir = join(flags.out, `lookup-${count}`);
  mkdirSync(join(dir, "archive"), { recursive: true });
  const block = "HTTP/1.1 200 OK\r\n\r\nbody";
  writeFileSync(join(dir, "archive/a.warc"), `WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.test/\r\nContent-Length: ${block.length}\r\n\r\n${block}\r\n\r\n`);
  const line = (_, at) => `key 20240401120000 ${JSON.stringify({ url: recorded(at), digest: "d", filename: "a.warc", offset: 0 })}\n`;
  writeFileSync(join(dir, "index.cdxj"), Array.from({ length: count }, line).join(""));
  return dir;
}

async function measure(count) {
  const dir = writeArchive(count);
  let started = performance.now();
  const tool = await TOOLS.leanwarc(dir, flags.leanwarc);
  const [row, agent] = [{ start: performance.now() - started }, new Agent({ keepAlive: true })];
  try {
    for (const [kind, urlOf] of Object.entries(KINDS)) {
      started = performance.now();
      for (let at = 0; at < REQUESTS; at++) {
        const response = await new Promise((done) => get(tool.address, { agent, path: urlOf((at * 7919) % count) }, done));
        if (response.headers["leanwarc-match"] !== kind) throw new Error(`${urlOf(at)} is not matched as ${kind}`);
        await response.toArray();
      }
      row[kind] = (performance.now() - started) / REQUESTS;
    }
    return { ...row, memory: /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${tool.pid}/status`))[1] / 1024 };
  } finally {
    agent.destroy();
    tool.stop();
  }
}

const [small, large] = [await measure(1e3), await measure(1e6)];
console.log("| Match | ms, 1,000 URLs | ms, 1,000,000 URLs | Ratio |\n|---|---|---|---|");
for (const kind of Object.keys(KINDS)) console.log(`| ${[kind, ...[small[kind], large[kind], large[kind] / small[kind]].map((value) => value.toFixed(2))].join(" | ")} |`);
console.log(`\nThe large archive opens in ${(large.start / 1000).toFixed(1)} s and takes ${large.memory.toFixed(0)} MiB.`);
