// A reader who does 30 random things to what is visible, in real time. Neither this code nor its
// seeds are known to the explorer or to the healer.

import { createHash } from "node:crypto";
import { DEVICES, open } from "./replay.mjs";

const ACTIONS = 30;
const KEYS = ["Tab", "Tab", "Shift+Tab", "Enter", "Escape", "Space", "ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "PageDown", "End", "Home"];
const WORDS = ["news", "2024", "a", "hello world", "x@y.nl"];

function randomFrom(seed) {
  let count = 0;
  const next = () => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}

/** Runs in the page: the middle of everything in the window that looks usable and is not covered. */
function usable() {
  const found = [];
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) visit(element.shadowRoot);
      const box = element.getBoundingClientRect();
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      if (!box.width || !box.height || x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) continue;
      const isControl = element.matches("a,button,input,select,textarea,summary,label,iframe,[role=button],[role=tab],[tabindex],[onclick]");
      const pointed = (node) => node && getComputedStyle(node).cursor === "pointer";
      if (!isControl && !(pointed(element) && !pointed(element.parentElement))) continue;
      if (!element.contains(root.elementFromPoint(x, y))) continue;
      const leaves = element.matches("a[href]:not([href^='#'],[href^=javascript])");
      found.push({ x, y, leaves, takesText: element.matches("textarea,input:is([type=text],[type=search],[type=email],:not([type]))") });
    }
  };
  visit(document);
  return found;
}

async function choose(page, random, { width, height }) {
  const all = await page.evaluate(usable);
  const staying = all.filter(({ leaves }) => !leaves);
  const anywhere = { x: random.next() * width, y: random.next() * height };
  const at = random.pick(random.next() < 0.5 && staying.length ? staying : all) ?? anywhere;
  const roll = random.next();
  if (roll < 0.45) return at.takesText ? { kind: "type", at, text: random.pick(WORDS), enter: random.next() < 0.6 } : { kind: "click", at };
  if (roll < 0.5) return { kind: "click", at: anywhere };
  if (roll < 0.6) return { kind: "hover", at };
  if (roll < 0.75) return { kind: "key", key: random.pick(KEYS) };
  if (roll < 0.95) return { kind: "wheel", at: anywhere, by: Math.round((random.next() * 2 - 0.7) * height) };
  return roll < 0.975 ? { kind: "double", at } : { kind: "drag", at, by: (random.next() - 0.5) * 300 };
}

/** A reader's Enter comes some frames after the last letter, and code may count on that. */
export async function type(page, text, enter) {
  await page.keyboard.type(text);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  if (enter) await page.keyboard.press("Enter");
}

async function perform(page, action, { hasTouch }) {
  const { mouse, keyboard, touchscreen } = page;
  const { x, y } = action.at ?? {};
  if (action.kind === "key") return keyboard.press(action.key);
  if (action.kind === "double") return mouse.dblclick(x, y);
  if (action.kind === "click" || action.kind === "type") await (hasTouch ? touchscreen.tap(x, y) : mouse.click(x, y));
  else await mouse.move(x, y);
  if (action.kind === "type") await type(page, action.text, action.enter);
  if (action.kind === "wheel") await mouse.wheel(0, action.by);
  if (action.kind === "drag") {
    await mouse.down();
    await mouse.move(x + action.by, y + 8, { steps: 3 });
    await mouse.up();
  }
}

async function text(page) {
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(() => document.body?.innerText ?? "").catch(() => "")));
  return texts.join("\n").split("\n").map((line) => line.trim()).filter(Boolean);
}

/** One visit: with actions chosen by `seed`, or with those of an earlier visit. */
export async function visit(browser, archive, { page: listed, device, seed }, given) {
  const { page, heard, rest, ranCode, close } = await open(browser, archive, listed, device, !given);
  const limit = setTimeout(close, 120_000);
  try {
    const random = randomFrom(seed);
    const result = { ...heard, actions: [], ranCode: 0, texts: [await text(page)] };
    for (let at = 0; at < ACTIONS; at++) {
      const action = given?.[at] ?? (await choose(page, random, DEVICES[device].viewport));
      result.actions.push(action);
      if (!given) await ranCode();
      await perform(page, action, DEVICES[device]);
      await rest(action.kind === "wheel" ? 200 : 100);
      if (!given && (await ranCode())) result.ranCode++;
    }
    await rest(800);
    result.texts.push(await text(page));
    return result;
  } finally {
    clearTimeout(limit);
    await close();
  }
}

/** A line that `result` lacks though all references show it, or shows though none does. */
export function textDifference(result, references) {
  for (const [at, lines] of result.texts.entries()) {
    const shown = references.map(({ texts }) => new Set(texts[at]));
    const own = new Set(lines);
    const lost = [...shown[0]].find((line) => !own.has(line) && shown.every((set) => set.has(line)));
    if (lost) return `lacks "${lost.slice(0, 60)}"`;
    // A line that no two loads share, such as a clock's, cannot be looked for.
    const changing = [...shown[0]].filter((line) => shown.slice(1).some((set) => !set.has(line))).length;
    const added = [...own].filter((line) => shown.every((set) => !set.has(line)));
    if (added.length > changing) return `adds "${added[0].slice(0, 60)}"`;
  }
  return undefined;
}

export const newError = (result, references) => [...result.errors].find((error) => references.every(({ errors }) => !errors.has(error)));
