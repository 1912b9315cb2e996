// Makes a page ask for its pruned scripts under their marked URLs.
//
// Replay tools rewrite the text of scripts, so this code names no global object and uses no `this`.

/**
 * `value` with the marker of its script, if that has one.
 * @param {World} world
 * @param {Record<string, string>} markers By host and path.
 * @param {unknown} value
 */
function withMarker(world, markers, value) {
  const text = `${value}`;
  try {
    // A page may build on a URL that a replay tool has rewritten.
    const plain = /\/\d*[a-z]+_\/(https?:\/\/.*)/.exec(text)?.[1] ?? text;
    const { host, pathname } = new URL(plain, world.document.baseURI);
    const marker = markers[host + pathname];
    return marker ? text.replace(/(?=[?#])|(?=\s*$)/, marker) : value;
  } catch {
    return value;
  }
}

/**
 * Whether an attribute names a script. A link may get its `rel` later, so its URL has to tell.
 * @param {Element} element
 * @param {unknown} name
 * @param {unknown} value
 */
function namesScript(element, name, value) {
  const attribute = `${element.localName} ${name}`.toLowerCase();
  return attribute === "script src" || (attribute === "link href" && /\.m?js([?#]|$)/.test(`${value}`));
}

/**
 * @param {World} world
 * @param {(value: unknown) => unknown} mark
 */
function markElements(world, mark) {
  for (const [{ prototype }, name] of [[world.HTMLScriptElement, "src"], [world.HTMLLinkElement, "href"]]) {
    const property = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
    replaceMethod(property, "set", (set, element, [value]) => set.call(element, namesScript(element, name, value) ? mark(value) : value));
    Reflect.defineProperty(prototype, name, property);
  }

  const elements = world.Element.prototype;
  for (const [name, at] of /** @type {const} */ ([["setAttribute", 0], ["setAttributeNS", 1]])) {
    replaceMethod(elements, name, (set, element, values) => {
      if (namesScript(element, values[at], values[at + 1])) values[at + 1] = mark(values[at + 1]);
      return Reflect.apply(set, element, values);
    });
  }
}

/**
 * Markup that a page writes, or parses for a range, runs its scripts.
 * @param {World} world
 * @param {(value: unknown) => unknown} mark
 */
function markWrittenMarkup(world, mark) {
  const source = /(<script\s(?:[^>]*\s)?src\s*=\s*["']?)([^"'\s>]+)/gi;
  /** @type {(method: Function, receiver: unknown, parts: unknown[]) => unknown} */
  const marking = (method, receiver, parts) => method.call(receiver, parts.join("").replace(source, (_, start, url) => start + mark(url)));
  for (const name of ["write", "writeln"]) {
    // wombat gives the document methods of its own.
    replaceMethod(Object.hasOwn(world.document, name) ? world.document : world.Document.prototype, name, marking);
  }
  replaceMethod(world.Range.prototype, "createContextualFragment", marking);
}

/**
 * No code sees an `import`, so an import map leads those to the markers. A replay tool has each URL under a time and a modifier.
 * @param {World} world
 * @param {string[]} modules
 * @param {(value: unknown) => unknown} mark
 */
function mapModules(world, modules, mark) {
  const { prefix, request_ts: asked, timestamp } = world.wbinfo ?? {};
  const times = prefix ? [asked ?? "", timestamp] : [];
  const starts = ["", ...times.flatMap((time) => ["js_", "esm_", "mp_"].map((modifier) => `${prefix}${time}${modifier}/`))];
  const pairs = starts.flatMap((start) => modules.map((url) => [start + url, start + mark(url)]));
  const map = world.document.createElement("script");
  map.type = "importmap";
  map.append(world.document.createTextNode(JSON.stringify({ imports: Object.fromEntries(pairs) })));
  world.document.documentElement.appendChild(map).remove();
}

/**
 * @param {Record<string, string>} markers By host and path.
 * @param {string[]} modules The URLs of those scripts that are imported.
 */
function followMarkers(markers, modules) {
  /** @type {World} */
  const shown = globalThis;
  const world = shown.__WBProxyRealObj__ ?? shown;
  world.document.currentScript?.remove();
  /** @param {unknown} value */
  const mark = (value) => withMarker(world, markers, value);
  hideMarkers(world);
  markElements(world, mark);
  markWrittenMarkup(world, mark);
  if (modules.length) mapModules(world, modules, mark);
}
