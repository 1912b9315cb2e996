// Opens a run's report from disk in a browser with no network, and uses it. It throws if anything is wrong.
//
// Usage: report.mjs DIR

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { reportOf } from "../bench/commands.mjs";
import { DEVICES, launch } from "../bench/replay.mjs";

const dir = process.argv[2];
const [report, browser] = [reportOf(dir), await launch()];

async function open(name, device) {
  const page = await (await browser.newContext(DEVICES[device])).newPage();
  page.on("pageerror", assert.ifError);
  page.on("console", (message) => assert.fail(message.text()));
  page.on("request", (request) => assert.match(request.url(), /^file:/));
  await page.goto(pathToFileURL(resolve(dir, name)).href);
  return page;
}

const urlsShown = (page) => page.locator("#pages tbody .link").allTextContents();
const overflow = (page) => page.evaluate(() => Math.max(...[document.documentElement, ...document.querySelectorAll("dialog")].map((box) => box.scrollWidth - box.clientWidth)));

for (const device of ["desktop", "phone"]) {
  const page = await open("report.html", device);
  const { before, after } = report.storage.js_bytes;
  assert.equal((await page.locator(".card strong").first().textContent()).replace(",", ""), `${Math.abs(100 - (100 * after) / before).toFixed(1)}% ${after < before ? "less" : "more"}`);
  assert.doesNotMatch(await page.locator("main").innerHTML(), /undefined|NaN|\[object|>null</);
  assert.equal(await overflow(page), 0);

  for (const [at, own] of report.pages.entries()) {
    const snapshot = report.pages.slice(0, at).filter(({ url }) => url === own.url).length;
    await page.locator("#pages").getByRole("button", { name: own.url, exact: true }).nth(snapshot).click();
    const text = await page.locator("dialog").textContent();
    const scores = report.evaluation?.pages[at];
    const missing = scores?.visits.filter(({ comparison }) => comparison !== "noise").flatMap(({ layout }) => layout.missing_elements.map(({ name }) => name)) ?? [];
    const parts = [own.title ?? own.url, own.reason ?? "", ...own.blocked.map(({ rule }) => rule), ...own.scripts.map((place) => report.scripts[place].url), ...missing];
    for (const part of parts) assert.ok(text.includes(part), `${part} is not in ${text}`);
    const widths = await page.locator("dialog img").evaluateAll((images) => Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))));
    assert.deepEqual(widths, scores?.pictures ? [683, 683, 683] : []);
    assert.equal(await overflow(page), 0);
    await page.getByRole("button", { name: "Close" }).click();
    await page.locator("dialog").waitFor({ state: "detached" });
  }
  assert.equal(await page.title(), `leanwarc ${report.command}`);

  const arms = report.headline?.arms ?? [];
  const points = arms.filter(({ intact }) => intact).length + arms.some(({ intact }) => intact) + arms.filter((arm) => arm.cpu_seconds_a_page).length;
  assert.equal(await page.locator("#arms circle").count(), points);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Save as SVG: What became" }).click()]);
  await download.saveAs(resolve(dir, "../chart.svg"));
  const chart = await open("../chart.svg", "desktop");
  assert.deepEqual(await chart.evaluate(() => [document.documentElement.constructor.name, document.querySelector("text").textContent]), ["SVGSVGElement", "What became of the bytes"]);
}

// The same report with 10,000 pages, of which one has failed.
const sound = report.pages.findIndex(({ status }) => status === "ok");
const many = (make) => Array.from({ length: 10_000 }, (_, at) => make(at));
const pages = many((at) => ({ ...report.pages[sound], url: `https://site.test/${at}/`, status: at === 7777 ? "failed" : "ok", total_bytes: { before: 20_000 + at, after: 20_000 } }));
const evaluation = report.evaluation && { ...report.evaluation, pages: many(() => report.evaluation.pages[sound]), unmeasured: [] };
const inputs = many((at) => ({ path: `${at}.log`, errors: at === 9999 ? ["It is cut"] : [], warnings: ["It is passed over"] }));
const data = JSON.stringify({ ...report, inputs, pages, evaluation }).replaceAll("<", "\\u003c");
writeFileSync(resolve(dir, "../large.html"), readFileSync(resolve(dir, "report.html"), "utf8").replace(/(?<=id="report">)[^<]*/, () => data));
const page = await open("../large.html", "desktop");
const section = page.locator("#pages");
assert.ok((await page.locator("*").count()) < 3000);
assert.equal(await page.locator(".warning").first().textContent(), "It is cut");
assert.match(await page.locator("#gaps").textContent(), /of 10,001/);
assert.deepEqual((await urlsShown(page)).slice(0, 2), ["https://site.test/7777/", "https://site.test/0/"]);
await section.getByRole("button", { name: "Before" }).dblclick();
await section.getByRole("button", { name: "Next" }).click();
assert.equal((await urlsShown(page))[0], "https://site.test/9974/");
await section.getByRole("searchbox").fill("TEST/777");
assert.equal(await section.getByRole("status").textContent(), "1 to 11 of 11");
await section.getByRole("combobox").selectOption("Failed");
assert.deepEqual(await urlsShown(page), ["https://site.test/7777/"]);
await browser.close();
