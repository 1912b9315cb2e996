// Undoes what the script of pywb and ReplayWeb.page does to send a page down paths that it never took at capture.

/**
 * wombat replaces DOM methods with functions of its own. A library that finds them not to be native
 * turns to fallbacks, as jQuery does for every selector.
 * @param {World} world
 */
function disguiseWombat(world) {
  for (const kind of ["EventTarget", "Node", "Document", "DocumentFragment", "Element", "HTMLElement"]) {
    const { prototype } = world[kind];
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      const isReplaced = writable && typeof value === "function" && !`${value}`.includes("[native code]");
      if (isReplaced) Reflect.set(prototype, name, new Proxy(value, {}));
    }
  }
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
