// Finds what a reader could use now, and where to point at it.

/**
 * @typedef {object} Target
 * @property {string} path Finds the element again, in a later load too.
 * @property {string} group The same for elements that have the same code as handlers, and are likely to behave alike.
 * @property {number} code A hash of the text of its handlers, or 0 if it has none.
 * @property {number} feature The same for alike elements on other pages too.
 * @property {"text" | "choice" | "control" | "link" | "pane" | "plain"} kind
 * @property {string[]} types The events that it handles itself or by delegation.
 * @property {string[]} inherited The events that something around it listens for.
 * @property {string} inputType For a button of a form too.
 * @property {boolean} leaves Whether it is a link to another page or route.
 * @property {boolean} isToItself Whether it is a link to the path that is shown.
 * @property {boolean} isToOtherPath Whether it is a link of the top frame to another path of its origin, for the same window.
 * @property {boolean} sendsForm Whether it may send fields that lie beside it.
 * @property {string} route The view of a single-page app on which it was found.
 */
/** @typedef {Pick<Target, "group" | "code" | "kind" | "types" | "leaves" | "isToItself">} Sketch */
/** @typedef {{ x: number, y: number }} Point */

const CONTROLS =
  "button,input,summary,label,video,audio,area,[draggable=true],[tabindex],[aria-expanded],[aria-haspopup]," +
  "[role=button],[role=tab],[role^=menuitem],[role=option],[role=switch],[role=checkbox],[role=slider],[role=treeitem]";
const TEXT_FIELDS =
  "textarea,[contenteditable]:not([contenteditable=false])," +
  "input:not([type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file],[type=color],[type=range])";

/** @type {WeakMap<Element, Element>} What was in the way when an element was last aimed at. */
const obstacles = new OwnWeakMap();
/** @type {WeakMap<Element, Sketch>} Targets that could not be reached yet, as they are now. */
const waiting = new OwnWeakMap();
/** @type {Map<string, Element>} By path and group. A path goes stale when something before it is removed. */
const reported = new OwnMap();
/** Since the last step, and in all. */
const changes = { count: 0, total: 0 };
const changeWatcher = new MutationObserver((records) => {
  changes.count += records.length;
  changes.total += records.length;
  for (const { target } of records) {
    // An element in a new state is a new target, and so are the controls directly in it.
    const element = /** @type {Element} */ (target);
    const children = element.childElementCount < 8 ? element.children : [];
    for (const changed of [element, ...children]) {
      surveyed.delete(changed);
      waiting.delete(changed);
    }
  }
});
/** @param {Node} root */
function watchChanges(root) {
  changeWatcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
/** @type {WeakSet<Document>} */
const watched = new OwnWeakSet();
/** Not before it is needed, since the parser's every node would be a change. True if it starts now. */
function watchDocument() {
  if (watched.has(document)) return false;
  watched.add(document);
  watchChanges(document);
  return true;
}

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/**
 * Whether the element or anything in it may have a box.
 * @param {Element} element
 */
const isLaidOut = (element) => element.checkVisibility() || getComputedStyle(element).display === "contents";

/** @param {Element} element */
function pathOf(element) {
  let path = "";
  for (let step = /** @type {Element | null} */ (element); step; step = parentOf(step)) {
    // An ID with a number in it may be made up anew in each load.
    if (/^[a-z_-]+$/i.test(step.id) && document.getElementById(step.id) === step) return `${step.id}${path}`;
    let index = 0;
    for (let before = step; (before = /** @type {Element} */ (before.previousElementSibling)); ) {
      if (before.localName === step.localName) index++;
    }
    path = `/${step.parentNode instanceof ShadowRoot ? "#" : ""}${step.localName} ${index}${path}`;
  }
  return path;
}

/**
 * @param {string} path
 * @returns {Element | undefined}
 */
function elementAt(path) {
  const [id, ...steps] = path.split("/");
  /** @type {any} */
  let element = id ? document.getElementById(id) : document;
  for (const step of steps) {
    const [name, index] = step.replace(/^#/, "").split(" ");
    const parent = element && step[0] === "#" ? shadowOf(element) : element;
    element = [...(parent?.children ?? [])].filter((child) => child.localName === name)[Number(index)];
  }
  return element;
}

/** @type {Map<string, string>} Most elements have a class and no other attribute. */
const plainShapes = new OwnMap();

/** @param {Element | null} element */
function shapeOf(element) {
  if (!element) return "";
  const names = attributesOf(element);
  if (names.length > 1 || (names[0] ?? "class") !== "class") return spellShape(element);
  const key = `${element.localName} ${element.getAttribute("class")}`;
  const shape = plainShapes.get(key) ?? spellShape(element);
  plainShapes.set(key, shape);
  return shape;
}

/** @param {Element} element */
function spellShape(element) {
  const names = attributesOf(element).filter((name) => /^(data-|on|aria-(exp|sel|che|pre|has)|disabled|open)/.test(name));
  const values = ["class", "role", "type", "aria-expanded"].map((name) => element.getAttribute(name));
  // Code in an attribute tells elements apart by what it calls, not by its arguments.
  const code = `${element.getAttribute("onclick")}${/^javascript:.*/.exec(element.getAttribute("href") ?? "")}`;
  return `${element.localName}${[...values, ...names, ...(code.match(/[\w$]+\(/g) ?? [])]}`.replace(/\d+/g, "");
}

/**
 * @param {Element} element
 * @param {string[]} types
 * @returns {Sketch}
 */
function sketch(element, types) {
  const style = getComputedStyle(element);
  const parent = parentOf(element);
  const href = element.localName === "a" ? (element.getAttribute("href") ?? "#") : "";
  const scrolls = /auto|scroll/.test(style.overflow) && parent?.parentElement;
  /** @type {Target["kind"]} */
  let kind = "plain";
  if (element.matches(TEXT_FIELDS)) kind = "text";
  else if (element.localName === "select") kind = "choice";
  else if (element.matches(CONTROLS) || /^(#|javascript:)/.test(href)) kind = "control";
  else if (href) kind = "link";
  else if (scrolls && (element.scrollHeight > element.clientHeight + 9 || element.scrollWidth > element.clientWidth + 9)) kind = "pane";
  else if (!/auto|default|text/.test(style.cursor) && parent && getComputedStyle(parent).cursor !== style.cursor) kind = "control";
  // Code often tells its controls apart by these alone.
  const own = kind === "plain" || kind === "link" ? "" : [element.id, /^#[/!]/.test(href) ? href : ""];
  // A router takes other paths for a link to the route that it shows.
  const isToItself = href !== "" && /** @type {HTMLAnchorElement} */ (element).pathname === location.pathname;
  const address = href && [isToItself, href.includes("#"), /^(\w+:|#)?/.exec(href)?.[0], /\.(pdf|zip|docx?|jpe?g|png)$/i.test(href), element.hasAttribute("target")];
  const [code, leaves] = [codeOf(element), !/^(#|javascript:|$)/.test(href)];
  // A router gives all its links one handler, wherever they lie and however they look.
  const look = leaves && code ? "" : `${shapeOf(element)} ${`${own}`.replace(/\d+/g, "")} < ${shapeOf(parent)}`;
  return { group: `${code} ${types} ${address} ${look}`, code, kind, types, leaves, isToItself };
}

/**
 * @param {Element} element
 * @param {Sketch} sketched
 * @returns {Target}
 */
function describe(element, sketched) {
  const inputType = element.getAttribute("type") ?? (element.matches("form button") ? "submit" : "");
  const [path, route] = [pathOf(element), routeOf(location.href)];
  const sendsForm = !sketched.leaves && element.matches(SENDERS) && fieldsBeside(element).length > 0;
  const isOwnLink = realm.top === realm && element instanceof HTMLAnchorElement && element.origin === location.origin;
  const isToOtherPath = isOwnLink && sketched.leaves && !sketched.isToItself && !element.matches("[download],[target]:not([target=_self],[target=''])");
  return { ...sketched, path, route, feature: featureOf(element, sketched.types), inherited: inheritedTypes(element), inputType, isToOtherPath, sendsForm };
}

/**
 * A URL without its query, and without a fragment that only names a place in the page.
 * @param {string} url
 */
const routeOf = (url) => url.replace(/\?[^#]*|#(?![/!]).*/g, "");

/**
 * Takes a single-page app back to a view that it has shown, as a reader's Back button would.
 * @param {string} route
 */
function returnTo(route) {
  /** @type {{ url: string, key: string, sameDocument: boolean }[]} */
  const entries = realm.navigation?.entries?.() ?? [];
  const entry = entries.filter(({ url, sameDocument }) => sameDocument && routeOf(url) === route).pop();
  if (!entry || routeOf(location.href) === route) return false;
  const { committed, finished } = realm.navigation.traverseTo(entry.key);
  finished.catch(() => {});
  const late = new OwnPromise((resolve) => realTimeout(resolve, 1000));
  return OwnPromise.race([committed.catch(() => {}), late]).then(() => true);
}

/** @param {Point} point */
function elementUnder({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * A point in the window at which the element gets the pointer, or else what is in the way, or
 * nothing if the element is outside the window.
 * @param {Element} element
 * @returns {Point | Element | undefined}
 */
function pointOn(element) {
  let obstacle;
  for (const box of [...element.getClientRects()].slice(0, 2)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const part of width >= 1 && height >= 1 ? [0.5, 0.15, 0.85] : []) {
      const point = { x: left + width * part, y: top + height * part };
      const hit = elementUnder(point);
      for (let above = hit; above; above = above.assignedSlot ?? parentOf(above)) if (above === element) return point;
      obstacle ??= hit ?? undefined;
    }
  }
  return obstacle;
}

/**
 * Whether scrolling alone could bring the element under the pointer.
 * @param {Element} element
 */
function seemsReachable(element) {
  const found = pointOn(element);
  if (found) return !(found instanceof Element);
  const obstacle = obstacles.get(element);
  if (obstacle?.isConnected && isShown(obstacle)) return false;
  const box = element.getBoundingClientRect();
  for (let above = parentOf(element); above?.parentElement; above = parentOf(above)) {
    const isFlat = above.clientHeight < 2 || above.clientWidth < 2;
    if (isFlat && getComputedStyle(above).overflow !== "visible") return false;
  }
  return box.right > 0 && box.left < innerWidth && box.bottom + scrollY > 0;
}

/**
 * @param {number[]} [wanted] With these features, the elements that are shown now and have others are passed over.
 * @returns {Target[]} Those that have become usable, or have changed, since the last call.
 */
function survey(wanted) {
  const found = /** @type {Target[]} */ ([]);
  /** @type {Map<string, number>} */
  const counts = new OwnMap();
  let delegated;
  watchDocument();
  handledTypes(realm);
  handledTypes(document);
  walk((element) => {
    if (surveyed.has(element)) return true;
    if (!isLaidOut(element)) return false;
    const types = waiting.get(element)?.types ?? typesOf(element, (delegated ??= delegatedTypes()));
    if (wanted && !wanted.includes(featureOf(element, types))) return isShown(element) ? surveyed.add(element) : true;
    const box = element.getBoundingClientRect();
    if (box.width < 2 || box.height < 2 || !isShown(element)) return true;
    const target = waiting.get(element) ?? sketch(element, types);
    const isInert = target.kind === "plain" && !target.types.length;
    const count = counts.get(target.group) ?? 0;
    // Pointing at a mere container means pointing at something in it.
    if ((isInert && element.firstElementChild) || count >= (isInert ? 1 : 60)) {
      surveyed.add(element);
    } else if (seemsReachable(element)) {
      surveyed.add(element);
      counts.set(target.group, count + 1);
      const described = describe(element, target);
      reported.set(described.path + target.group, element);
      found.push(described);
    } else {
      waiting.set(element, target);
    }
    return true;
  });
  return found;
}

/**
 * @param {string} path
 * @param {string} group
 */
function findTarget(path, group) {
  const known = reported.get(path + group);
  return known?.isConnected ? known : elementAt(path);
}

/**
 * Gives an element that the pointer cannot reach the events of a click.
 * @param {string} path
 * @param {string} group
 * @returns {boolean} False if it is gone.
 */
function pressUnseen(path, group) {
  const element = findTarget(path, group);
  for (const type of element ? ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] : []) {
    invoke(dispatch, element, [eventOf(type, /** @type {Element} */ (element))]);
  }
  return Boolean(element);
}

/**
 * Scrolls to an element, if need be.
 * @param {string} path
 * @param {string} group
 * @returns {Point | null}
 */
function aim(path, group) {
  const element = findTarget(path, group);
  if (!element) return null;
  // Dragging selected text would move the text, not the mouse.
  if (!document.activeElement?.matches(TEXT_FIELDS)) getSelection()?.removeAllRanges();
  let found = isShown(element) ? pointOn(element) : element;
  if (found !== element && (!found || found instanceof Element || realm.top !== realm)) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    found = pointOn(element);
  }
  if (found && !(found instanceof Element)) return found;
  if (found && found !== element && !found.contains(element)) obstacles.set(element, found);
  surveyed.delete(element);
  return null;
}

/** @returns {(Point & { kind: Target["kind"], inputType: string })[]} What is in the window now. */
function inView() {
  const found = /** @type {ReturnType<typeof inView>} */ ([]);
  const usable = `${TEXT_FIELDS},${CONTROLS},select,a`;
  const inDocument = new OwnSet(document.querySelectorAll(usable));
  walk((element) => {
    // React gives each element that has a click handler an empty `onclick`.
    const hasHandler = listeners.has(element) || assigned.has(element);
    const mayBeUsable = inDocument.has(element) || hasHandler || element.getRootNode() !== document;
    if (!mayBeUsable) return true;
    if (!isLaidOut(element)) return false;
    const isText = element.matches(TEXT_FIELDS);
    const isControl = isText || hasHandler || element.matches(`${CONTROLS},select`);
    const point = (isControl || element.localName === "a") && found.length < 200 && pointOn(element);
    if (!point || point instanceof Element) return true;
    const kind = isText ? "text" : isControl ? "control" : "link";
    found.push({ ...point, kind: element.localName === "select" ? "choice" : kind, inputType: element.getAttribute("type") ?? "" });
    return true;
  });
  return found;
}
