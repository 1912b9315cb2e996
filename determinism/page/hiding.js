// Hides the markers from a page, wherever it could read the URL of a script.
//
// Replay tools rewrite the text of scripts, so this code names no global object and uses no `this`.

const MARKER = /;leanwarc-[0-9a-f]{10}/g;
const MARKED_ELEMENTS = 'script[src*=";leanwarc-"],link[href*=";leanwarc-"]';

/** @param {any} value */
const hide = (value) => (typeof value === "string" ? value.replace(MARKER, "") : value);

/** @type {(method: Function, receiver: unknown, values: unknown[]) => unknown} */
const hideResult = (method, receiver, values) => hide(Reflect.apply(method, receiver, values));

/** @param {World} world */
function hideInProperties(world) {
  const readers = {
    HTMLScriptElement: "src",
    HTMLLinkElement: "href",
    Element: "getAttribute getAttributeNS innerHTML outerHTML getHTML",
    // wombat gives these their own.
    HTMLElement: "innerHTML outerHTML",
    ShadowRoot: "innerHTML getHTML",
    Attr: "value nodeValue textContent",
    XMLSerializer: "serializeToString",
    MutationRecord: "oldValue",
    ErrorEvent: "filename",
    PerformanceEntry: "name",
    PerformanceResourceTiming: "name",
    PerformanceScriptTiming: "invoker sourceURL",
  };
  // Pages read these two of other nodes all the time, so only attributes pay for hiding.
  for (const name of ["nodeValue", "textContent"]) {
    const inherited = Object.getOwnPropertyDescriptor(world.Node.prototype, name) ?? {};
    if (!Object.hasOwn(world.Attr.prototype, name)) Reflect.defineProperty(world.Attr.prototype, name, { ...inherited, configurable: true });
  }
  for (const [kind, names] of Object.entries(readers)) {
    const owner = world[kind]?.prototype ?? {};
    for (const name of names.split(" ")) {
      if (Object.getOwnPropertyDescriptor(owner, name)?.value) replaceMethod(owner, name, hideResult);
      else replaceGetter(owner, name, hide);
    }
  }
  replaceMethod(world.Node.prototype, "isEqualNode", (isEqual, node, [other]) => {
    return isEqual.call(node, other) || (/^(script|link)$/.test(node.localName) && node.outerHTML === other?.outerHTML);
  });
}

/**
 * Corrects each test of `src` or `href` in a selector, for the elements on which a marker changes its result.
 * It needs `getAttribute` to show the markers still.
 * @param {World} world
 */
function hideFromSelectors(world) {
  const { getAttribute, setAttribute, matches } = world.Element.prototype;
  const probe = world.document.createElement("i");
  /** @type {(value: string, condition: string) => boolean} */
  const passes = (value, condition) => (setAttribute.call(probe, "title", value), matches.call(probe, `[title${condition}`));
  /** @type {(test: string, root: any) => string} */
  const corrected = (test, root) => {
    const [, name, condition] = /^\[\s*(src|href)\s*([~|^$*]?=.*)/is.exec(test) ?? [];
    if (!name) return test;
    const [gained, lost] = /** @type {string[][]} */ ([[], []]);
    for (const element of root.nodeType === 1 ? [root, ...root.querySelectorAll(MARKED_ELEMENTS)] : root.querySelectorAll(MARKED_ELEMENTS)) {
      const value = getAttribute.call(element, name);
      const marker = value?.match(MARKER);
      if (!marker || passes(value, condition) === passes(hide(value), condition)) continue;
      // Under wombat, the attribute that selectors see is a rewritten URL.
      const exact = world._wb_wombat ? `[${name}*="${marker}"]` : `[${name}="${world.CSS.escape(value)}"]`;
      (passes(value, condition) ? lost : gained).push(exact);
    }
    return gained.length + lost.length ? `:is(${[test + lost.map((exact) => `:not(${exact})`).join(""), ...gained]})` : test;
  };
  // An escape, or a test with all its strings. One that follows `a` or `img` is common and needs no search, so it takes that along.
  const parts = /\\.|(?:(?:^|[\s,>])(?:a|img))?\[(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\]"'\\])*\]/gs;
  for (const owner of [world.document, world.Document.prototype, world.DocumentFragment.prototype, world.Element.prototype]) {
    for (const name of ["querySelector", "querySelectorAll", "matches", "webkitMatchesSelector", "closest"]) {
      if (!Object.hasOwn(owner, name)) continue;
      replaceMethod(owner, name, (find, node, values) => {
        const [selector] = values;
        if (/\[\s*(src|href)/i.test(selector) && selector !== MARKED_ELEMENTS) {
          values[0] = `${selector}`.replace(parts, (test) => corrected(test, node.getRootNode()));
        }
        return Reflect.apply(find, node, values);
      });
    }
  }
}

/**
 * Firefox has a getter for stack traces. V8 has `Error.prepareStackTrace` format them, which a page may also set.
 * @param {World} world
 */
function hideInStacks({ Error }) {
  if (Object.hasOwn(Error.prototype, "stack")) {
    replaceGetter(Error.prototype, "stack", hide);
    replaceMethod(Error, "captureStackTrace", function hiding(capture, owner, [error, above]) {
      capture.call(owner, error, above ?? hiding);
      error.stack = hide(error.stack);
    });
    return;
  }
  const { toString } = Error.prototype;
  /** @param {any} site Its methods cannot be replaced, and accept no other receiver. */
  const hidden = (site) => {
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(site));
    return Object.setPrototypeOf(Object.fromEntries(names.map((name) => [name, () => hide(site[name]())])), Object.getPrototypeOf(site));
  };
  /** @type {(error: unknown, sites: unknown[]) => unknown} */
  const plain = (error, sites) => hide([toString.call(error), ...sites].join("\n    at "));
  let format = plain;
  const ours = new WeakSet([plain]);
  Reflect.defineProperty(Error, "prepareStackTrace", {
    configurable: true,
    get: () => format,
    set(given) {
      if (typeof given !== "function") format = plain;
      else if (ours.has(given)) format = given;
      // V8 would ignore a proxy.
      else ours.add((format = (error, sites) => given.call(Error, error, sites.map(hidden))));
    },
  });
}

/**
 * `onerror` gets the URL as an argument, and not from the event.
 * @param {World} world
 */
function hideFromErrorHandler(world) {
  const property = Object.getOwnPropertyDescriptor(world, "onerror") ?? {};
  const originals = new WeakMap();
  replaceMethod(property, "set", (set, _, [handler]) => {
    if (typeof handler !== "function") return set.call(world, handler);
    const hiding = new Proxy(handler, { apply: (own, owner, values) => Reflect.apply(own, owner, values.map(hide)) });
    originals.set(hiding, handler);
    return set.call(world, hiding);
  });
  Reflect.defineProperty(world, "onerror", property);
  replaceGetter(world, "onerror", (handler) => originals.get(handler) ?? handler);
}

/** @param {World} world */
function hideInTimings(world) {
  for (const { prototype } of [world.Performance, world.PerformanceObserverEntryList]) {
    replaceMethod(prototype, "getEntriesByName", (list, owner, [name, type]) => {
      const found = list.call(owner, name, type);
      if (found.length || (type ?? "resource") !== "resource") return found;
      return owner.getEntriesByType("resource").filter((/** @type {PerformanceEntry} */ entry) => entry.name === `${name}`);
    });
  }
  replaceMethod(world.PerformanceResourceTiming.prototype, "toJSON", (toJSON, entry) => ({ ...toJSON.call(entry), name: entry.name }));
}

/** @param {World} world */
function hideMarkers(world) {
  hideFromSelectors(world);
  hideInProperties(world);
  hideInStacks(world);
  hideFromErrorHandler(world);
  hideInTimings(world);
}
