// What a behavior finds in `ctx.Lib`. The names and their meanings are those that Browsertrix documents.

/** @type {{ links: string[], files: string[] }} The URLs that behaviors have asked the crawl to take. */
const asked = { links: [], files: [] };

/** @param {(message: unknown) => void} log */
function behaviorLibrary(log) {
  const waitUnit = 200;
  /** @type {ScrollIntoViewOptions} */
  const centered = { block: "center", inline: "center" };
  const known = new OwnSet();
  /** @param {number} time */
  const sleep = (time) => new OwnPromise((resolve) => addTimer(virtualNow() + (time || 1), () => resolve(undefined)));
  /** @type {(path: string, root: Node | null | undefined, type: number) => XPathResult} */
  const xpath = (path, root, type) => document.evaluate(path, root ?? document, null, type);
  /** @type {(path: string, root?: Node | null) => any} */
  const xpathNode = (path, root) => xpath(path, root, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  /** @type {(path: string, root?: Node) => string} */
  const xpathString = (path, root) => xpath(path, root, XPathResult.STRING_TYPE).stringValue;

  /** @type {<T>(find: () => T, interval?: number, limit?: number) => Promise<T>} Tries until it finds, or up to a limit. */
  const poll = async (find, interval = waitUnit, limit = Infinity) => {
    for (let waited = 0; ; waited += interval) {
      const found = await find();
      if (found || waited >= limit) return found;
      await sleep(interval);
    }
  };
  /** @type {(first: any, after: (node: any) => any, interval: number, limit: number) => AsyncGenerator<any>} */
  const follow = async function* (first, after, interval, limit) {
    for (let node = first; node; node = await poll(() => after(node), interval, limit)) yield node;
  };
  /** @type {(list: string[], url: string) => Promise<boolean>} */
  const ask = async (list, url) => list.push(`${url}`) > 0;

  return {
    waitUnit,
    // A random number would move the page's own on.
    fuzzyWaitUnit: () => waitUnit,
    sleep,
    xpathNode,
    xpathString,
    /** @type {(path: string, root?: Node) => Generator<Node | null>} */
    *xpathNodes(path, root) {
      const found = xpath(path, root, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      for (let at = 0; at < found.snapshotLength; at++) yield found.snapshotItem(at);
    },
    /** @type {(holds: () => unknown, interval?: number) => Promise<unknown>} */
    waitUntil: (holds, interval) => poll(holds, interval),
    /** @type {(path: string, root?: Node, old?: Node | null, limit?: number, interval?: number) => Promise<Node | null>} */
    async waitUntilNode(path, root, old = null, limit = 1000, interval = waitUnit) {
      await poll(() => ![null, old].includes(xpathNode(path, root)), interval, limit);
      return xpathNode(path, root);
    },
    /** @param {HTMLIFrameElement} [frame] */
    awaitLoad: (frame) => poll(() => (frame ? frame.contentDocument : document)?.readyState === "complete"),
    // No time passes while a request is open.
    waitForNetworkIdle: (time = 500) => sleep(time),
    /** @type {(root: Element, interval: number, limit: number) => AsyncGenerator<Element>} */
    iterChildElem: (root, interval, limit) => follow(root.firstElementChild, (node) => node.nextElementSibling, interval, limit ?? 0),
    /** @type {(path: string, root: Node, interval?: number, limit?: number) => AsyncGenerator<Node>} */
    iterChildMatches: (path, root, interval = waitUnit, limit = 5000) =>
      follow(xpathNode(`.//${path}`, root), (node) => xpathNode(`following-sibling::${path}`, node), interval, limit),
    /** @type {(element: Element, options?: ScrollIntoViewOptions) => void} */
    scrollIntoView: (element, options = centered) => element.scrollIntoView(options),
    /** @type {(element: Element, offset?: number) => void} */
    scrollToOffset: (element, offset = 0) => scrollBy(0, element.getBoundingClientRect().top - offset),
    /** @type {(element: HTMLElement, pause?: number, options?: ScrollIntoViewOptions) => Promise<void>} */
    async scrollAndClick(element, pause = 500, options = centered) {
      element.scrollIntoView(options);
      await sleep(pause);
      element.click();
    },
    /** @param {Element} element */
    isInViewport(element) {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return Math.min(left, top, innerWidth - right, innerHeight - bottom) >= 0;
    },
    /** @type {(context: { state?: Record<string, number> }, msg: string, counter?: string) => object} */
    getState(context, msg, counter) {
      const state = (context.state ??= {});
      if (counter) state[counter] = (state[counter] ?? 0) + 1;
      return { state, msg };
    },
    behaviorLog: log,
    /** @param {string} url */
    addLink: (url) => ask(asked.links, url),
    /** @param {string} url */
    doExternalFetch: (url) => ask(asked.files, url),
    /** @param {string} url The page at this, and at any address that the window is sent to, is taken as a link. */
    async openWindow(url) {
      const location = Object.defineProperty({}, "href", { get: () => url, set(next) { ask(asked.links, (url = next)); } });
      await ask(asked.links, url);
      return { location, close() {} };
    },
    /** @param {string} url */
    addToExternalSet: async (url) => !known.has(url) && Boolean(known.add(url)),
    /** @type {(holds: () => unknown, reason?: string) => void} */
    assertContentValid(holds, reason = "the content is not valid") {
      if (!holds()) throw new Error(reason);
    },
    /** Finds an element again after the page has drawn its list anew. */
    RestoreState: class {
      constructor(/** @type {string} */ path, /** @type {Node} */ element) {
        this.matchValue = xpathString(path, element);
      }
      async restore(/** @type {string} */ listPath, /** @type {string} */ path) {
        return xpathNode(path.replace("$1", this.matchValue), await poll(() => xpathNode(listPath)));
      }
    },
    /** Does something that may change the address, and comes back. */
    HistoryState: class {
      constructor(/** @type {() => void} */ act) {
        this.loc = location.href;
        act();
      }
      get changed() {
        return this.loc !== location.href;
      }
      async goBack(/** @type {string} */ buttonPath) {
        if (!this.changed) return;
        const left = location.href;
        const button = buttonPath && xpathNode(buttonPath);
        if (button) button.click();
        else history.back();
        await poll(() => location.href !== left);
      }
    },
  };
}
