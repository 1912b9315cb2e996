// Moves through a frame as a reader does, by a little less than a window or a pane at a time.

const STRIDE = 0.9;
const MAX_PANE_STEPS = 40;
/** @type {WeakMap<Element, number>} How often each pane has been moved. */
const paneSteps = new OwnWeakMap();
/** @type {{ height: number, list: Element[] }} The panes, as they were when the document had that height. */
const panes = { height: -1, list: [] };

const SCROLLING = ["scroll", "scrollend", "scrollsnapchange", "contentvisibilityautostatechange"];
const observing = { count: 0 };
intercept(IntersectionObserver.prototype, "observe", (observe, observer, values) => {
  observing.count++;
  return invoke(observe, observer, values);
});

/** Whether scrolling could run code or load anything. A timer may poll the position. */
function heedsScrolling() {
  const listens = [...listeners.values(), assignedTypes].some((types) => SCROLLING.some((type) => types.has(type)));
  const isLazy = document.querySelector("[loading=lazy i],[onscroll],[onscrollend],iframe,object,embed,video,template[shadowrootmode]");
  const hasShadows = shadows.count > 0 || document.querySelector(":not(:defined)");
  return Boolean(listens || isLazy || hasShadows || observing.count || timers.size || realm.onscroll || document.onscroll);
}

/** @returns {boolean} Whether the window moved down. */
function scrollOn() {
  const before = scrollY;
  const step = () => scrollBy({ top: innerHeight * STRIDE, behavior: "instant" });
  step();
  // A slider that fills the window looks like a lock too, but nothing lies over it.
  if (scrollY === before && (isCovered() || findLocks().some((lock) => lock.matches("html,body")))) {
    openLocks();
    step();
  }
  return scrollY > before;
}

function scrollToEnd() {
  scrollTo({ top: heightNow(), behavior: "instant" });
}

/** @returns {Element[]} */
function findPanes() {
  /** @type {Element[]} */
  const found = [];
  walk((element) => {
    if (!element.firstElementChild && !shadowOf(element)) return false;
    const isTall = element.scrollHeight > element.clientHeight + 9;
    // Wide tables and code have nothing to load.
    const isWide = element.scrollWidth > element.clientWidth + 9 && element.querySelector("img,video,iframe,div,li");
    const scrolls = (isTall || isWide) && element !== document.scrollingElement && /auto|scroll/.test(getComputedStyle(element).overflow);
    return !scrolls || found.push(element);
  });
  return found;
}

/**
 * @param {Element} pane
 * @returns {boolean} Whether it moved: down, or across once it is at the bottom.
 */
function scrollPane(pane) {
  const [{ top, bottom }, steps] = [pane.getBoundingClientRect(), paneSteps.get(pane) ?? 0];
  // Either its end has come into the window, or the next step would take its start out.
  const isInView = bottom > 0 && top < innerHeight && (bottom <= innerHeight + 1 || top < innerHeight * STRIDE || isAtBottom());
  if (!isInView || steps >= MAX_PANE_STEPS) return false;
  paneSteps.set(pane, steps + 1);
  const { scrollTop, scrollLeft } = pane;
  pane.scrollBy({ top: Math.min(pane.clientHeight, innerHeight) * STRIDE, behavior: "instant" });
  if (pane.scrollTop === scrollTop) pane.scrollBy({ left: Math.min(pane.clientWidth, innerWidth) * STRIDE, behavior: "instant" });
  return pane.scrollTop !== scrollTop || pane.scrollLeft !== scrollLeft;
}

const heightNow = () => document.scrollingElement?.scrollHeight ?? 0;
const isAtBottom = () => scrollY + innerHeight >= heightNow() - 1;

/**
 * Moves the panes that are in the window, or the window if none of them can move.
 * @returns {{ moved: boolean, grew: boolean }}
 */
function scrollThrough() {
  const grew = panes.height !== heightNow();
  if (grew) Object.assign(panes, { height: heightNow(), list: findPanes() });
  const moved = panes.list.filter(scrollPane).length > 0 || scrollOn();
  return { moved, grew };
}

function scrollBack() {
  for (const pane of [...panes.list, realm]) pane.scrollTo({ top: 0, left: 0, behavior: "instant" });
  closeLocks();
}
