// Prints the text and the warnings of a page on loopback, as a reader with another browser set-up
// sees it. With a second argument, it saves a screenshot there.

import { chromium } from "playwright-core";
import { browserPath } from "../bench/replay.mjs";

const [url, screenshot] = process.argv.slice(2);
const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
const browser = await chromium.launch({ executablePath: browserPath(), args });
const page = await browser.newPage({ userAgent: "Another/1.0", locale: "de-DE", timezoneId: "Asia/Tokyo" });
page.on("console", (message) => message.type() === "warning" && console.log(message.text()));
page.on("pageerror", (error) => console.log(`error: ${error.message}`));
await page.goto(url, { waitUntil: "networkidle" });
console.log(await page.innerText("body"));
if (screenshot) await page.screenshot({ path: screenshot });
await browser.close();
