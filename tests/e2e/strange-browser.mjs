#!/usr/bin/env node
// Stands between leanwarc and Chromium as a later Chromium might speak: with events, fields and values that nobody knows yet.

import { spawn } from "node:child_process";
import { Socket } from "node:net";
import { browserPath } from "../bench/replay.mjs";

const browser = spawn(browserPath(), process.argv.slice(2), { stdio: ["ignore", "ignore", 2, "pipe", "pipe"] });
new Socket({ fd: 3, writable: false }).pipe(browser.stdio[3]);
const out = new Socket({ fd: 4, readable: false });
let rest = "";
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (rest + text).split("\0");
  rest = messages.pop();
  for (const message of messages.map((json) => JSON.parse(json))) {
    if (message.params) Object.assign(message.params, { novelty: { deep: [1] } });
    if (message.params?.resourceType === "Image") message.params.resourceType = "Hologram";
    if (message.params?.type === "Image") message.params.type = "Hologram";
    const unknown = { method: "Future.happened", params: [], sessionId: message.sessionId };
    out.write(`${JSON.stringify(unknown)}\0${JSON.stringify({ ...message, novelty: true })}\0`);
  }
});
browser.on("exit", () => process.exit());
