// Undoes what the script of pywb and ReplayWeb.page does to send a page down paths that it never took at capture.

/** @param {World} world */
function undoWombat(world) {
  disguiseMethods(world);
  compareAsWritten(world);
  closeSockets(world);
  // pywb gives scripts its proxy as the window, but under this name the real one, with pywb's own URL and frame.
  world.globalThis = world._WB_wombat_obj_proxy ?? world;
}

/**
 * wombat replaces methods with functions of its own. A library that finds them not to be native
 * turns to fallbacks, as jQuery does for every selector.
 * @param {World} world
 */
function disguiseMethods(world) {
  const kinds = "EventTarget Node Document DocumentFragment Element HTMLElement History XMLHttpRequest Navigator Function";
  for (const owner of [world, world.Object, ...kinds.split(" ").map((kind) => world[kind].prototype)]) {
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      // Every call of a page passes through these two, and no library doubts them.
      const isMethod = writable && typeof value === "function" && /^(?!apply$|call$)[a-z]/.test(name);
      if (isMethod && !`${value}`.includes("[native code]")) Reflect.set(owner, name, new Proxy(value, {}));
    }
  }
}

/**
 * A URL is rewritten one way in markup and another way by code, so a framework that compares the two
 * would replace what it finds.
 * @param {World} world
 */
function compareAsWritten(world) {
  /** @param {Element} element */
  const written = (element) => {
    const names = element.getAttributeNames().filter((name) => !/^_|^(integrity|crossorigin)$/.test(name));
    const values = names.sort().map((name) => [name, Reflect.get(element, /^(href|src)$/.test(name) ? name : "") ?? element.getAttribute(name)]);
    return JSON.stringify([element.localName, values, element.innerHTML]);
  };
  replaceMethod(world.Node.prototype, "isEqualNode", (isEqual, node, [other]) => {
    return isEqual.call(node, other) || (node.nodeType === 1 && other?.nodeType === 1 && written(node) === written(other));
  });
}

/**
 * wombat's sockets claim to open. At capture none did.
 * @param {World} world
 */
function closeSockets(world) {
  const states = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
  /** @param {string} url */
  function WebSocket(url) {
    /** @type {any} */
    const socket = Object.assign(Reflect.construct(EventTarget, [], new.target), states, { url, readyState: 0, send() {}, close() {} });
    setTimeout(() => {
      socket.readyState = states.CLOSED;
      for (const event of [new Event("error"), new CloseEvent("close", { code: 1006 })]) {
        socket.dispatchEvent(event);
        socket[`on${event.type}`]?.(event);
      }
    }, 20);
    return socket;
  }
  Object.setPrototypeOf(WebSocket.prototype, EventTarget.prototype);
  world.WebSocket = new Proxy(Object.assign(WebSocket, states), {});
}
