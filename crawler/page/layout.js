// The visible elements of a frame and their boxes, under names that hold from one load to the next.

/**
 * What an element shows by itself: its own text, or which picture.
 * @param {Element} element
 */
function labelOf(element) {
  if (element instanceof HTMLImageElement) {
    const file = element.currentSrc.startsWith("http") ? element.currentSrc.replace(/[?#].*/, "").replace(/.*\//, "") : "";
    return element.alt || file;
  }
  let text = "";
  for (let node = element.firstChild; node && text.length < 200; node = node.nextSibling) if (node instanceof Text) text += node.data;
  return text;
}

/**
 * A name is the nearest ID above, the tag with its own ID, and the label: `#menu a "Home"`. It has no index and no
 * class, so an element that goes or changes its state renames no other. A box counts from that of the parent, so what
 * moves does not take its contents along.
 * @returns {{ names: string[], elements: number[] }} For each element the place of its name, left, top, width and height.
 */
function layout() {
  /** @type {Map<string, number>} */
  const places = new OwnMap();
  /** @type {Map<Element | null, { within: string, x: number, y: number }>} */
  const parents = new OwnMap();
  const answer = { names: /** @type {string[]} */ ([]), elements: /** @type {number[]} */ ([]) };
  walk((element) => {
    if (!isLaidOut(element)) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    const parent = parents.get(parentOf(element)) ?? { within: "", x, y };
    // An ID with a number in it may be made up anew in each load.
    const id = /^[a-z_-]+$/i.exec(element.getAttribute("id") ?? "")?.[0];
    const corner = width || height ? { x, y } : parent;
    parents.set(element, { within: id ? `#${id} ` : parent.within, x: corner.x, y: corner.y });
    const isBroken = element instanceof HTMLImageElement && element.complete && !element.naturalWidth;
    if (width * height < 4 || isBroken || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
    const label = labelOf(element).replace(/\s+/g, " ").trim().slice(0, 60).toWellFormed();
    const name = `${id ? `${element.localName}#${id}` : parent.within + element.localName}${label ? ` "${label}"` : ""}`;
    if (!places.has(name)) places.set(name, answer.names.push(name) - 1);
    // What is fixed to the window keeps its place there while its parent scrolls.
    const from = getComputedStyle(element).position === "fixed" ? { x: 0, y: 0 } : parent;
    answer.elements.push(places.get(name) ?? 0, Math.round(x - from.x) | 0, Math.round(y - from.y) | 0, Math.round(width) | 0, Math.round(height) | 0);
    return true;
  });
  return answer;
}
