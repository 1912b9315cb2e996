// Reads a run's output by its index, as a replay tool does. It shares no code with leanwarc.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync, constants, gunzipSync, unzipSync } from "node:zlib";

const PINS = /<script src="https:\/\/leanwarc\.invalid\/pins\.js"><\/script>|\/\/ leanwarc pins[^]*?\n\}\)\(\{"user_agent.*\n/;

function splitHead(bytes) {
  const end = bytes.indexOf("\r\n\r\n");
  const [first, ...lines] = bytes.subarray(0, end).toString().split("\r\n");
  const fields = lines.map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1).trim()]);
  const get = (name) => fields.find(([key]) => key.toLowerCase() === name)?.[1];
  return { first, fields, get, rest: bytes.subarray(end + 4) };
}

/** A body without its chunks. Some writers take them off and leave the header. */
function unchunked(bytes) {
  const chunks = [];
  for (let at = 0; at < bytes.length; ) {
    const [line, size] = /^([\da-f]+).*\r\n/i.exec(bytes.toString("latin1", at, at + 200)) ?? [];
    if (!line) break;
    const [start, length] = [at + line.length, parseInt(size, 16)];
    chunks.push(bytes.subarray(start, start + length));
    at = start + length + 2;
  }
  return chunks.length ? Buffer.concat(chunks) : bytes;
}

const unzip = (bytes) => unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
const DECODERS = { gzip: unzip, deflate: unzip, br: brotliDecompressSync };

/** The body of a response as a page gets it. A record that nothing has altered has it as it was sent. */
function decoded({ get, rest }) {
  const sent = /chunked/i.test(get("transfer-encoding") ?? "") ? unchunked(rest) : rest;
  try {
    return DECODERS[get("content-encoding")?.toLowerCase()]?.(sent) ?? sent;
  } catch {
    // The header is false.
    return sent;
  }
}

const exactKey = (url) => url.replace(/^https?:|#.*/g, "");
const looseKey = (url) => exactKey(url).replace(/(?<=\?.*)(0\.\d{6,}|\b[12]\d{12}\b|\b[12]\d{9}\b)/g, "");
const fileKey = (url) => unescape(exactKey(url).split("?")[0]);
const seconds = (stamp) => Date.parse(stamp.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6Z")) / 1000;

export class Archive {
  /** @param {object[]} captures */
  constructor(captures) {
    this.captures = captures;
    this.byUrl = new Map();
    // A mirrored file answers its path with any query.
    this.byFile = new Map(captures.filter(({ isRebuilt }) => isRebuilt).reverse().map((capture) => [fileKey(capture.url), capture]));
    for (const capture of captures) {
      const key = `${capture.method} ${looseKey(capture.url)}`;
      this.byUrl.set(key, [...(this.byUrl.get(key) ?? []), capture]);
    }
  }

  static read(dir) {
    const files = new Map();
    const captures = [];
    for (const line of readFileSync(join(dir, "index.cdxj"), "utf8").split("\n").filter(Boolean)) {
      const entry = JSON.parse(line.slice(line.indexOf(" {")));
      if (!entry.status) continue;
      if (!files.has(entry.filename)) files.set(entry.filename, readFileSync(join(dir, "archive", entry.filename)));
      const member = files.get(entry.filename).subarray(+entry.offset, +entry.offset + +entry.length);
      const warc = splitHead(gunzipSync(member));
      const http = splitHead(warc.rest.subarray(0, +warc.get("content-length")));
      captures.push({
        url: entry.url,
        ownUrl: warc.get("leanwarc-original-target-uri") ?? entry.url,
        isAlias: warc.get("leanwarc-added") === "alias",
        method: entry.method ?? "GET",
        time: seconds(line.split(" ")[1]),
        status: +entry.status,
        headers: http.fields,
        location: http.get("location"),
        digest: entry.digest,
        isRebuilt: "rebuilt" in entry,
        original: warc.get("leanwarc-original-payload-digest"),
        body: entry.mime === "warc/revisit" ? undefined : decoded(http),
      });
    }
    const bodies = new Map(captures.filter(({ body }) => body).map(({ digest, body }) => [digest, body]));
    return new Archive(captures.map((capture) => ({ ...capture, body: bodies.get(capture.digest) })).filter(({ body }) => body));
  }

  find(url, method, timestamp) {
    const time = seconds(timestamp);
    const leadsBack = ({ location }) => location && URL.canParse(location, url) && new URL(location, url).href === url;
    const cost = (capture) =>
      Math.abs(capture.time - time) + 1e10 * (exactKey(capture.url) !== exactKey(url)) + 1e11 * [206, 304].includes(capture.status);
    const fitting = (this.byUrl.get(`${method} ${looseKey(url)}`) ?? []).filter((capture) => !leadsBack(capture));
    return fitting.sort((a, b) => cost(a) - cost(b))[0] ?? this.byFile.get(fileKey(url));
  }

  /** This archive with the scripts that `whole` has for it. Documents and workers keep their pins, and nothing has a marker. */
  unpruned(whole) {
    const originals = new Map(whole.captures.map(({ digest, body }) => [digest, body]));
    const restore = (capture) => {
      // The original of a body that had a content coding has another digest once that is decoded.
      const isSame = ({ url, method, time }) => url === capture.ownUrl && method === capture.method && time === capture.time;
      const body = originals.get(capture.original) ?? whole.captures.find(isSame)?.body;
      if (!body) throw new Error(`the original of ${capture.url} is missing`);
      const { index: at = 0, 0: pins = "" } = PINS.exec(capture.body.toString("latin1")) ?? {};
      return { ...capture, url: capture.ownUrl, body: Buffer.concat([body.subarray(0, at), Buffer.from(pins), body.subarray(at)]) };
    };
    return new Archive(this.captures.filter(({ isAlias }) => !isAlias).map((capture) => (capture.original ? restore(capture) : capture)));
  }

  /** This archive with the records of `whole` that it lacks. */
  unfiltered(whole) {
    const held = new Set(this.captures.map(({ url }) => url));
    return new Archive([...this.captures, ...whole.captures.filter(({ url }) => !held.has(url))]);
  }
}
