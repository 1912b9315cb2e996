// Prints what a replay tool shows of a run's page, as one line of JSON for each load. The reader has
// a phone with another user agent, language and time zone.
//
// Usage: show.mjs LEANWARC DIR TOOL URL [TIMES] [the file name of a script to answer late]
//                 [a selector to press] [how often] [the text to wait for then]

import { setTimeout as sleep } from "node:timers/promises";
import { reportOf } from "../bench/commands.mjs";
import { TOOLS, launchFor, newContext, show } from "../bench/viewers.mjs";

const [program, dir, name, url, times = 1, late, pressed, presses = 1, awaited] = process.argv.slice(2);
const tool = await TOOLS[name](dir, program);
try {
  const browser = await launchFor(tool);
  const parsed = (page) => page.waitForLoadState("domcontentloaded").then(() => sleep(2000));
  const delay = (page) => late && page.route(`**/${late}*`, (route) => parsed(page).then(() => route.continue()));
  const use = async (frame) => {
    for (let count = 0; pressed && count < presses; count++) await frame.click(pressed).then(() => sleep(100));
    if (awaited) await frame.getByText(awaited).waitFor({ timeout: 40_000 }).catch(() => {});
  };
  for (let count = 0; count < times; count++) {
    const context = await newContext(browser, tool, "phone");
    const seen = await show(context, tool, reportOf(dir).pages.find((page) => page.url === url), delay, use);
    console.log(JSON.stringify(seen, (_, value) => (value instanceof Set ? [...value].sort() : value)));
    await context.close();
  }
  await browser.close();
} finally {
  tool.stop();
}
