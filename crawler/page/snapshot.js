// What a frame shows, in a form that two visits can be compared by.

/**
 * @typedef {object} Snapshot
 * @property {string[]} lines All visible text.
 * @property {string[]} content The text that is part of the page, not floating over it.
 * @property {number} layout A hash of the visible boxes.
 * @property {number} images How many images and canvases are part of the page.
 */

/** @returns {Snapshot} */
function snapshot() {
  const shot = /** @type {Snapshot} */ ({ lines: [], content: [], layout: 0, images: 0 });
  /** @type {Set<Element | null>} */
  const floating = new OwnSet();
  walk((element) => {
    if (!isLaidOut(element)) return false;
    const style = getComputedStyle(element);
    const floats = floating.has(parentOf(element)) || style.position === "fixed" || element.matches("dialog,[role$=dialog]");
    if (floats) floating.add(element);
    if (style.visibility !== "visible") return true;
    const { width, height, x } = element.getBoundingClientRect();
    for (const value of [width, height, x]) shot.layout = (Math.imul(shot.layout, 31) + Math.round(value)) | 0;
    if (!floats && width * height > 10000 && /^(img|canvas|svg)$/.test(element.localName)) shot.images++;
    for (const parent of [element, shadowOf(element)]) {
      for (let node = parent?.firstChild; node; node = node.nextSibling) {
        const text = node instanceof Text ? node.data.replace(/\s+/g, " ").trim() : "";
        if (text) shot.lines.push(text);
        if (text && !floats) shot.content.push(text);
      }
    }
    return true;
  });
  return shot;
}

/** @type {Set<string>} */
const mediaQueries = new OwnSet();
intercept(realm, "matchMedia", (match, _, values) => {
  mediaQueries.add(`${values[0]}`);
  return invoke(match, realm, values);
});

/** @returns {number[]} The window widths at which the page's scripts or styles change. */
function breakpoints() {
  const queries = [...mediaQueries];
  for (const sheet of document.styleSheets) {
    try {
      for (const rule of sheet.cssRules) if (rule instanceof CSSMediaRule) queries.push(rule.conditionText);
    } catch {
      // Another origin's sheet is closed to us.
    }
  }
  const widths = `${queries}`.matchAll(/width\s*[:<>=]+\s*([\d.]+)(px|r?em)/g);
  return [...widths].map(([, size, unit]) => Math.round(Number(size) * (unit === "px" ? 1 : 16)));
}
