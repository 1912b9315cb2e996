// Finds the handlers of an element: its listeners, and those that a library runs on its behalf.

/** @type {WeakMap<Element, ShadowRoot>} Closed ones too. */
const shadowRoots = new OwnWeakMap();
const shadows = { count: 0 };
intercept(Element.prototype, "attachShadow", (attach, host, values) => {
  const root = invoke(attach, host, values);
  shadowRoots.set(host, root);
  watchChanges(root);
  shadows.count++;
  return root;
});

const HANDLER_PROPERTIES = (
  "click dblclick contextmenu mousedown mouseup mouseover mouseout mouseenter mouseleave mousemove pointerdown " +
  "pointerup touchstart touchend keydown keyup keypress input change focus blur submit scroll wheel dragstart " +
  "drop toggle resize hashchange popstate beforeunload unload pagehide error"
).split(" ");

/** @type {WeakSet<EventTarget>} Elements whose handler properties have been set. Reading all of them all is slow. */
const assigned = new OwnWeakSet();
/** @type {Set<string>} */
const assignedTypes = new OwnSet();
for (const { prototype } of [HTMLElement, SVGElement, HTMLBodyElement]) {
  for (const type of HANDLER_PROPERTIES) {
    interceptSetter(prototype, `on${type}`, (element) => {
      assigned.add(element);
      assignedTypes.add(type);
      surveyed.delete(element);
    });
  }
}

/** @param {Element} element */
const shadowOf = (element) => shadowRoots.get(element) ?? element.shadowRoot;

const { getAttributeNames } = Element.prototype;
/** @type {(element: Element) => string[]} A form's fields may hide its methods. */
const attributesOf = (element) => invoke(getAttributeNames, element, []);

/** @param {Element} element */
function parentOf(element) {
  return element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

/**
 * Calls `visit` on every element in document order, but not on those below one for which it is false.
 * @param {(element: Element) => unknown} visit
 * @param {ParentNode} root
 */
function walk(visit, root = document) {
  for (let element = root.firstElementChild; element; element = element.nextElementSibling) {
    if (visit(element) === false) continue;
    const shadow = shadowOf(element);
    if (shadow) walk(visit, shadow);
    walk(visit, element);
  }
}

/**
 * The handlers that jQuery holds for a target. It keeps them under a property that starts with its
 * name, or before version 2 in a cache that the property indexes.
 * @param {any} target
 * @returns {{ type: string, selector: string | undefined, handler: Function }[]}
 */
function jQueryHandlers(target) {
  const found = [];
  for (const key of listeners.has(target) ? Object.getOwnPropertyNames(target) : []) {
    if (!/^jQuery\d/.test(key)) continue;
    const library = [realm.jQuery, realm.$].find((candidate) => candidate?.expando === key);
    const events = target[key]?.events ?? library?.cache?.[target[key]]?.events ?? {};
    for (const type of Object.keys(events)) {
      for (let at = 0; at < events[type]?.length; at++) {
        const { selector, handler } = events[type][at];
        found.push({ type, selector, handler });
      }
    }
  }
  return found;
}

/**
 * The types of event that a target itself handles. Their handlers are noted on the way.
 * @param {any} target
 * @returns {Set<string>}
 */
function handledTypes(target) {
  const types = new OwnSet(listeners.get(target));
  /** @type {(type: string, handler: unknown) => void} */
  const add = (type, handler) => {
    if (typeof handler !== "function") return;
    types.add(type);
    noteHandler(target, handler);
  };
  // Reading a property compiles its attribute, which may throw.
  const attributes = target instanceof Element ? attributesOf(target) : undefined;
  for (const name of attributes ?? []) {
    if (name.startsWith("on") && HANDLER_PROPERTIES.includes(name.slice(2))) types.add(name.slice(2));
    if (name === "href" && target.getAttribute(name).startsWith("javascript:")) types.add("click");
  }
  for (const type of !attributes || assigned.has(target) ? HANDLER_PROPERTIES : []) {
    if (!attributes?.includes(`on${type}`)) add(type, target[`on${type}`]);
  }
  for (const { type, handler } of jQueryHandlers(target)) add(type, handler);
  for (const key of target instanceof Element ? Object.keys(target) : []) {
    if (!/^__react(Props|EventHandlers)/.test(key)) continue;
    const props = /** @type {any} */ (target)[key] ?? {};
    for (const name of Object.keys(props)) {
      if (/^on[A-Z]/.test(name)) add(name.slice(2).toLowerCase().replace("double", "dbl"), props[name]);
    }
  }
  return types;
}

/**
 * The types of event that something around an element may handle on its behalf.
 * @param {Element} element
 */
function inheritedTypes(element) {
  const around = /** @type {EventTarget[]} */ ([realm, document, ...(realm.navigation ? [realm.navigation] : [])]);
  for (let above = parentOf(element); above; above = parentOf(above)) around.push(above);
  const types = ["click", "dblclick", "contextmenu", "mousedown", "mouseover", "change", "keydown", "focusin", "navigate"];
  return types.filter((type) => around.some((target) => listeners.get(target)?.has(type) || /** @type {any} */ (target)[`on${type}`]));
}

/** @returns {Map<Element, Set<string>>} The types of event that jQuery delegates for each element. */
function delegatedTypes() {
  const found = new OwnMap();
  for (const target of listeners.keys()) {
    const root = target instanceof Element || target instanceof Document ? target : document;
    for (const { type, selector, handler } of jQueryHandlers(target)) {
      try {
        const matches = selector ? root.querySelectorAll(selector.replace(/^\s*>/, ":scope>")) : [];
        for (const element of matches) {
          found.set(element, (found.get(element) ?? new OwnSet()).add(type));
          noteHandler(element, handler);
        }
      } catch {
        // A selector in jQuery's own dialect. Its elements are still tried by their kind.
      }
    }
  }
  return found;
}

/**
 * The types of event that an element handles itself or by delegation, sorted.
 * @param {Element} element
 * @param {Map<Element, Set<string>>} delegated
 */
function typesOf(element, delegated) {
  const types = handledTypes(element);
  delegated.get(element)?.forEach((type) => types.add(type));
  return types.size ? [...types].sort() : [];
}

/** @type {WeakMap<any, number>} */
const codeHashes = new OwnWeakMap();

/**
 * A hash of the text of an element's handlers, or 0 if it has none.
 * @param {Element} element
 */
function codeOf(element) {
  const hashes = new OwnSet();
  for (const handler of handlers.get(element) ?? []) {
    if (!codeHashes.has(handler)) codeHashes.set(handler, hashOf(invoke(sourceOf, handler, [])) % 2 ** 32);
    hashes.add(codeHashes.get(handler));
  }
  return [...hashes].reduce((sum, hash) => sum + hash, 0);
}
