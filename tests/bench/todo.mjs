// Works through a TodoMVC app as its users do.

import { type } from "./reader.mjs";
import { open } from "./replay.mjs";

/** The first step that fails, or nothing. */
export async function todoFault(browser, archive, listed) {
  const { page, heard, rest, close } = await open(browser, archive, listed, "desktop");
  page.setDefaultTimeout(10_000);
  const items = page.locator("#todo-list li:visible");
  const filter = (name) => page.locator("#filters a", { hasText: name }).click();
  const add = async (title) => {
    await page.locator("#new-todo").focus();
    await type(page, title, true);
    await rest(100);
  };
  const edit = async () => {
    await items.nth(1).locator("label").dblclick();
    await rest(200);
    await page.keyboard.press("Control+a");
    await type(page, "post", true);
  };
  const remove = async () => {
    await items.first().hover();
    await items.first().locator(".destroy").click();
  };
  const steps = [
    ["adding", () => add("milk").then(() => add("mail")).then(() => add("walk")), "milk mail walk"],
    ["editing", edit, "milk post walk"],
    ["completing", () => items.first().locator(".toggle").click().then(() => filter("Completed")), "milk"],
    ["filtering", () => filter("Active"), "post walk"],
    ["deleting", () => remove().then(() => filter("All")), "milk walk"],
    ["clearing", () => page.locator("#clear-completed").click(), "walk"],
  ];
  try {
    for (const [name, act, expected] of steps) {
      const failure = await act().catch((error) => error);
      await rest(300);
      const shown = (await items.locator("label").allInnerTexts()).map((title) => title.trim()).join(" ");
      if (failure instanceof Error || shown !== expected) return `${name} shows "${shown}", not "${expected}"`;
      if (heard.removed.size) return `${name} reaches a removed function at ${[...heard.removed][0]}`;
    }
    return undefined;
  } finally {
    await close();
  }
}
