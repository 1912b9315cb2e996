// Keeps the page where it is, and input away from the elements that the user has named.

/** @type {{ isUsed: boolean, leadsTo: string | null }} Where the page wanted to go by itself. */
const stay = { isUsed: false, leadsTo: null };
/** The page may set out for this address. The driver answers it with a 204, so the page stays. */
const NOWHERE = "https://leanwarc.invalid/nowhere";

/** @type {Set<string>} What input has put in fields. */
const typedTexts = new OwnSet();
invoke(listen, realm, ["input", (/** @type {any} */ { target }) => typedTexts.add(`${target.value}`), true]);

/**
 * Takes an address that a handler opens as a link, unless it is made of our own made-up text.
 * @param {unknown} address
 */
function noteOpened(address) {
  const url = `${address ?? ""}`;
  const spellings = (/** @type {string} */ text) => [text, encodeURIComponent(text.toWellFormed()), text.replaceAll(" ", "+")];
  const isMadeUp = [...typedTexts].some((text) => text.length > 2 && spellings(text).some((spelt) => url.includes(spelt)));
  if (url && url !== NOWHERE && !isMadeUp) asked.links.push(url);
}
intercept(realm, "open", (open, receiver, values) => {
  if (stay.isUsed) noteOpened(values[0]);
  return invoke(open, receiver, values);
});

/** @type {{ last?: Event, wasIntercepted?: boolean }} */
const clicks = {};
/** @type {WeakSet<Event>} The navigations that a router has taken over through the Navigation API. */
const intercepted = new OwnWeakSet();
/** @param {any} event */
const staysInDocument = (event) => event.destination.sameDocument || intercepted.has(event);

if (realm.top === realm && realm.navigation) {
  intercept(realm.NavigateEvent?.prototype, "intercept", (takeOver, event, values) => {
    invoke(takeOver, event, values);
    intercepted.add(event);
    clicks.wasIntercepted = true;
  });
  /** @param {any} event */
  const hold = (event) => {
    const isNewPage = staysInDocument(event) ? event.navigationType === "push" : event.navigationType !== "reload";
    if (stay.isUsed && isNewPage && !event.formData && !event.sourceElement) noteOpened(event.destination.url);
    if (staysInDocument(event) || !event.cancelable || event.destination.url === NOWHERE) return;
    if (!stay.isUsed && !event.formData) stay.leadsTo ??= event.destination.url;
    event.preventDefault();
  };
  hearNavigationsLast([hold, watchRoute()]);
}

/**
 * A router cannot take over a navigation that has been cancelled, so the page's own listeners have to come first.
 * @param {((event: Event) => void)[]} hearers
 */
function hearNavigationsLast(hearers) {
  /** @param {unknown} target */
  const moveToEnd = (target) => {
    for (const hear of target === realm.navigation ? hearers : []) {
      realm.navigation.removeEventListener("navigate", hear);
      invoke(listen, realm.navigation, ["navigate", hear]);
    }
  };
  intercept(EventTarget.prototype, "addEventListener", (add, target, values) => {
    invoke(add, target, values);
    if (values[0] === "navigate") moveToEnd(target);
  });
  interceptSetter(realm.Navigation.prototype, "onnavigate", moveToEnd);
  moveToEnd(realm.navigation);
}

/**
 * Tells the driver when a press takes a single-page app to another path. A list that changes its address while it is scrolled stays the same page.
 * @returns {(event: Event) => void} The listener for navigations.
 */
function watchRoute() {
  const route = { isPressed: false, home: "" };
  /** @type {Set<string>} The history can lead back to these without a press. */
  const others = new OwnSet();
  invoke(listen, realm, ["click", () => (route.isPressed = true), true]);
  invoke(listen, realm, ["scroll", () => (route.isPressed = false), { capture: true, passive: true }]);
  sendNote("route ");
  return (/** @type {any} */ event) => {
    if (!staysInDocument(event)) return;
    const { url } = event.destination;
    const path = new URL(url).pathname;
    if (!route.isPressed && !route.home && !others.has(path)) return;
    route.home ||= location.pathname;
    if (path === route.home) route.home = "";
    else others.add(path);
    sendNote(`route ${route.home && url}`);
  };
}

/**
 * A new window would be closed at once, but it costs a process.
 * @param {Event} event
 */
function keepWindowsShut(event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link && (link.target === "_blank" || !/^(https?:|javascript:|$)/.test(link.protocol))) event.preventDefault();
}
// Added during the event, it runs after the page's own listeners.
const armLast = (/** @type {Event} */ event) => {
  clicks.last = event;
  clicks.wasIntercepted = false;
  realm.removeEventListener("click", keepWindowsShut);
  invoke(listen, realm, ["click", keepWindowsShut]);
};
invoke(listen, realm, ["click", armLast, true]);

for (const name of ["print", "close"]) intercept(realm, name, () => {});

/** @type {string[]} */
const neverClicked = [];
const PRESSES = "click dblclick auxclick contextmenu mousedown mouseup pointerdown pointerup touchstart touchend dragstart submit";
const EDITS = "keydown keypress keyup beforeinput input change";

/** @param {unknown} node */
const isNeverClicked = (node) => node instanceof Element && neverClicked.some((selector) => node.closest(selector));

/**
 * These listeners come before any of the page's, so no press reaches such an element, however it was made.
 * @param {string[]} selectors
 */
function neverClick(selectors) {
  neverClicked.push(...selectors);
  /** @param {Event} event */
  const stop = (event) => {
    if (!event.composedPath().some(isNeverClicked)) return;
    event.stopImmediatePropagation();
    // Tab has to lead on from it. Enter leads to a click, which is stopped in its turn.
    if (!event.type.startsWith("key")) event.preventDefault();
  };
  for (const type of selectors.length ? `${PRESSES} ${EDITS}`.split(" ") : []) {
    invoke(listen, realm, [type, stop, { capture: true, passive: false }]);
  }
}
