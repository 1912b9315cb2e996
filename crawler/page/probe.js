// What the driver may ask of a frame.

/** Waits for the browser to draw, which is when scroll, resize and observer events are sent. */
function drawn() {
  if (!callsBack) return OwnPromise.resolve();
  return new OwnPromise((resolve) => {
    // A frame outside the window is never drawn.
    realTimeout(resolve, realm.top === realm ? 1000 : 0);
    realFrame(() => asTask(() => resolve(undefined)));
  });
}

/** @returns {number} How many CSS animations and transitions were brought to their end. */
function finishAnimations() {
  let count = 0;
  for (const animation of document.getAnimations()) {
    if (animation.playState !== "running" || !animation.playbackRate) continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
      animation.finish();
      count++;
    } else {
      // An endless one would keep the browser drawing, and show another place in each visit.
      animation.pause();
      animation.currentTime = 0;
    }
  }
  return count;
}

/**
 * Lets what an action started take effect.
 * @param {number} duration Virtual milliseconds.
 * @returns {Promise<boolean>} Whether the document changed since the last call.
 */
async function settle(duration) {
  const before = changes.count;
  if (duration >= 100) finishAnimations();
  await drawn();
  await advance(duration);
  if (duration >= 100 && finishAnimations()) {
    await drawn();
    await advance(50);
  }
  const changed = before > 0 || changes.count > 0;
  changes.count = 0;
  return changed;
}

const scrolls = { count: 0 };
invoke(listen, realm, ["scroll", () => scrolls.count++, { capture: true, passive: true }]);

/** Waits for what takes real time, and so would differ from visit to visit: scrolling, and CSS animations. */
async function calm() {
  for (let frame = 0, before = -1; frame < 12; frame++) {
    const ended = finishAnimations();
    await drawn();
    if (!ended && scrolls.count === before) return;
    before = scrolls.count;
  }
}

/** @type {[any, string[]][]} The language's own methods, by their owners. */
const builtIns = [Object, Array, JSON, ...[Function, Object, Array, String, RegExp, Promise].map(({ prototype }) => prototype)].map((owner) => [
  owner,
  Object.getOwnPropertyNames(owner),
]);
const describeProperty = Object.getOwnPropertyDescriptor;

/** A replay tool's script calls built-in methods, and so whatever the page has put in their place. */
function noteReplacedBuiltIns() {
  for (const [owner, names] of builtIns) for (const name of names) note("registered", describeProperty(owner, name)?.value);
}

const life = { isOver: false, isPinned: false };
for (const type of [...LEAVING, "freeze", "pageswap"]) {
  invoke(listen, realm, [type, (/** @type {Event} */ event) => life.isOver && event.stopImmediatePropagation(), true]);
}

/**
 * Makes way for another page in this tab: this one hears nothing of its end, and leaves nothing in the window.
 * @returns {boolean} False if it would go on using the CPU.
 */
function retire() {
  life.isOver = true;
  realm.sessionStorage.clear();
  realm.name = "";
  return realm.name === "" && !document.querySelector("video,audio");
}

/**
 * @param {boolean} held Whether time passes only in `settle`.
 * @param {string[]} spared The selectors of the elements that get no input.
 */
function startProbe(held, spared) {
  clock.held = held;
  neverClick(spared);
  const probe = {
    settle,
    calm,
    heedsScrolling,
    features,
    poke,
    outward,
    retire,
    hasStored: async () => realm.localStorage.length + realm.sessionStorage.length + (await indexedDB.databases()).length > 0,
    /** What listens by now is the pins, and no part of the page. */
    pinned() {
      if (!life.isPinned) listeners.clear();
      life.isPinned = true;
    },
    idle: () => asTask(() => {}),
    survey,
    aim,
    pressUnseen,
    fillBeside,
    inView,
    fire,
    depart,
    snapshot,
    isObstructed,
    layout,
    breakpoints,
    scrollOn,
    scrollToEnd,
    scrollThrough,
    scrollBack,
    references,
    shownText,
    startConsent,
    consent: () => consent,
    readState,
    initBehavior,
    startBehavior,
    behavior: () => behavior,
    stopBehavior,
    nextToPress,
    showsMore,
    back: () => realm.navigation?.canGoBack !== false && history.back(),
    tookClick: () => Boolean(clicks.last?.defaultPrevented || clicks.wasIntercepted),
    returnTo,
    forward: () => history.forward(),
    /** Ends the load: from here on, where the page wants to go is a reader's doing. */
    begin() {
      stay.isUsed = true;
      holdClock();
      watchDocument();
      // A form with two such fields sets a password.
      const passwords = [...document.querySelectorAll("input[type=password]")].filter(isShown);
      return { title: `${document.title}`, leadsTo: stay.leadsTo, hasLoginForm: passwords.length === 1 };
    },
    /** The reader leaves the page alone, so where it wants to go is its own doing again. */
    rest() {
      stay.isUsed = false;
    },
    /** A page's own `console.warn` must stay, since a removed function calls it. */
    end() {
      for (const target of listeners.keys()) handledTypes(target);
      noteReplacedBuiltIns();
      sendNote(`charset ${document.characterSet}`);
      console.warn("");
    },
  };
  Object.defineProperty(realm, Symbol.for("leanwarc.probe"), { value: probe });
}
