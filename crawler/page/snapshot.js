// What a frame shows, in a form that two visits can be compared by.

/**
 * @typedef {object} Snapshot
 * @property {string[]} lines All visible text.
 * @property {string[]} content The text that is part of the page, not floating over it.
 * @property {number} layout A hash of the visible boxes.
 * @property {number} images How many images and canvases are part of the page.
 * @property {string[]} notices The text of notices about cookies.
 * @property {string} url
 * @property {boolean} isLarge Whether the frame has room to show anything.
 * @property {string[]} scripts The URLs of its script elements.
 */

/** A notice is a few sentences and some buttons. More than this is the page's own text. */
const MAX_NOTICE_LENGTH = 800;
/** Its buttons say such things. The words are model-labelled. */
const CONSENTING = /accept|agree|allow|consent|got it|understand|\bok\b|akzept|zustimm|einverstanden|akkoord|toestaan|acept|accett|aceit/i;

/**
 * The notice that a text about cookies belongs to: the smallest box around it that also has a button to accept them.
 * @param {Element} element
 */
function noticeAround(element) {
  for (let box = /** @type {Element | null} */ (element); box && box !== document.body; box = parentOf(box)) {
    if ((box.textContent ?? "").replace(/\s+/g, " ").length > MAX_NOTICE_LENGTH) return null;
    const buttons = [...box.querySelectorAll("button,a,input,[role=button],[onclick]")];
    if (buttons.some((button) => CONSENTING.test(button.textContent || (button.getAttribute("value") ?? "")))) return box;
  }
  return null;
}

/** @param {Element} box */
function linesIn(box) {
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const lines = [];
  while (texts.nextNode()) lines.push(`${texts.currentNode.nodeValue}`.replace(/\s+/g, " ").trim());
  return lines;
}

/** @returns {Snapshot} */
function snapshot() {
  const frame = { url: document.URL, isLarge: innerWidth * innerHeight > 10000, scripts: [...document.scripts].map(({ src }) => `${src}`) };
  const shot = /** @type {Snapshot} */ ({ lines: [], content: [], layout: 0, images: 0, notices: [], ...frame });
  /** @type {Set<Element | null>} */
  const floating = new OwnSet();
  walk((element) => {
    if (!isLaidOut(element)) return false;
    const style = getComputedStyle(element);
    // A dialog may hold the page still by fixing its body.
    const isFixed = style.position === "fixed" && !element.matches("html,body");
    const floats = floating.has(parentOf(element)) || isFixed || element.matches("dialog,[role$=dialog]");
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
        const notice = !floats && /cookie/i.test(text) && noticeAround(element);
        if (notice) shot.notices.push(...linesIn(notice));
      }
    }
    return true;
  });
  return shot;
}

/** @type {Set<string>} */
const mediaQueries = new OwnSet();
intercept(realm, "matchMedia", (match, _, values) => {
  const query = `${values[0]}`;
  if (!mediaQueries.has(query) && /prefers-|forced-colors|print/i.test(query)) sendNote(`media ${query.toLowerCase()}`);
  mediaQueries.add(query);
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
