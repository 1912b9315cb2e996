// What keeps a reader from a page: a layer that covers it, or a style that hides it or stops it from scrolling.

/**
 * Whether a box takes up nearly all of the window.
 * @param {Element} element
 */
function fillsWindow(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const area = Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
  return area >= innerWidth * innerHeight * 0.8;
}

/** @returns {Set<Element>} The positioned boxes that fill the window and get the pointer. */
function findLayers() {
  /** @type {Set<Element>} */
  const layers = new OwnSet();
  for (const [across, down] of [[0.5, 0.5], [0.05, 0.1], [0.95, 0.1], [0.05, 0.9], [0.95, 0.9]]) {
    let element = elementUnder({ x: innerWidth * across, y: innerHeight * down });
    for (; element && !element.matches("html,body"); element = parentOf(element)) {
      const isLayer = /fixed|absolute/.test(getComputedStyle(element).position) && fillsWindow(element);
      if (isLayer || element.matches(":modal")) layers.add(element);
    }
  }
  return layers;
}

/** Whether such a layer lies over the page. An app that is itself such a layer has nothing under it. */
function isCovered() {
  const layers = findLayers();
  const content = { under: 0, free: 0 };
  if (!layers.size) return false;
  walk((element) => {
    if (layers.has(element) || !isLaidOut(element) || element.matches("dialog,[role$=dialog]")) return false;
    if (getComputedStyle(element).position === "fixed" && !fillsWindow(element)) return false;
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const found = (hasText || element.localName === "img") && isShown(element) && pointOn(element);
    if (found) content[found instanceof Element ? "under" : "free"]++;
    return true;
  });
  return content.under > content.free;
}

/** @returns {HTMLElement[]} The boxes around the page that cut it off at the window, outermost first. */
function findLocks() {
  const locks = [];
  /** @type {Element | null | undefined} */
  let element = document.documentElement;
  for (let depth = 0; element instanceof HTMLElement && depth < 6; depth++) {
    const { overflowY, position } = getComputedStyle(element);
    if (/auto|scroll/.test(overflowY) && depth > 1) break;
    const isClosed = /hidden|clip/.test(overflowY) || (position === "fixed" && overflowY === "visible");
    // Of the root and the body, `overflow` is about the window, however tall they are themselves.
    const isShort = depth < 2 || element.clientHeight <= innerHeight * 1.1;
    const height = depth ? element.scrollHeight : Math.max(element.scrollHeight, document.body?.scrollHeight ?? 0);
    if (isClosed && isShort && height > innerHeight * 1.5) locks.push(element);
    element = depth ? [...element.children].sort((a, b) => b.scrollHeight - a.scrollHeight)[0] : document.body;
  }
  return locks;
}

/** Whether a reader could not read the page as it is now. */
function isObstructed() {
  const isHidden = !document.body?.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return (isHidden && Boolean(document.body?.firstElementChild)) || findLocks().length > 0 || isCovered();
}

/** @type {Map<HTMLElement, string | null>} The `style` attribute that each opened lock had. */
const openedLocks = new OwnMap();

/** Lets the window scroll through a page that a dialog holds still. */
function openLocks() {
  for (const element of findLocks()) {
    if (!openedLocks.has(element)) openedLocks.set(element, element.getAttribute("style"));
    const open = { overflow: "visible", height: "auto", "max-height": "none" };
    for (const [name, value] of Object.entries(open)) element.style.setProperty(name, value, "important");
    if (getComputedStyle(element).position === "fixed") element.style.setProperty("position", "relative", "important");
  }
}

function closeLocks() {
  for (const [element, style] of openedLocks) {
    if (style === null) element.removeAttribute("style");
    else element.setAttribute("style", style);
  }
  openedLocks.clear();
}
