// Finds the next element to press for `--click`, and tells whether a press has brought anything new.

/** @type {Set<string>} Each text, picture and link that the frame has shown. */
const shownItems = new OwnSet();
/** @type {WeakMap<Element, number>} How often in a row pressing an element has brought nothing. */
const vainPresses = new OwnWeakMap();
/** @type {HTMLElement | undefined} */
let lastPressed;

/** Whether the frame shows anything that it has not shown before. The label of the pressed element does not count. */
function showsMore() {
  const before = shownItems.size;
  walk((element) => {
    if (element === lastPressed || !isLaidOut(element)) return false;
    const texts = [...element.childNodes].map((node) => (node instanceof Text ? node.data.trim() : ""));
    shownItems.add(`${element.getAttribute("src")} ${element.getAttribute("href")} ${texts.join("")}`);
    return true;
  });
  const isNew = shownItems.size > before;
  if (lastPressed && isNew) vainPresses.delete(lastPressed);
  return isNew;
}

/**
 * Scrolls to the first usable element that matches. One that is covered is clicked from here.
 * @param {string} selector
 * @returns {{ point: Point | null } | null} Where the driver is to click, or null if nothing is left to press.
 */
function nextToPress(selector) {
  /** @type {HTMLElement[]} */
  const usable = [];
  walk((element) => {
    const isUsable = element.matches(selector) && isShown(element) && !element.matches(":disabled") && !isNeverClicked(element);
    // The second try is for a page that was still busy with the last batch.
    if (isUsable && (vainPresses.get(element) ?? 0) < 2) usable.push(/** @type {HTMLElement} */ (element));
    return !usable.length;
  });
  lastPressed = usable[0];
  if (!lastPressed) return null;
  vainPresses.set(lastPressed, (vainPresses.get(lastPressed) ?? 0) + 1);
  lastPressed.scrollIntoView({ block: "center", behavior: "instant" });
  const point = pointOn(lastPressed);
  if (point && !(point instanceof Element)) return { point };
  lastPressed.click?.();
  return { point: null };
}
