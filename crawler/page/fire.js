// Fires made-up events at every handler. It reaches what no input can: events of the window's life
// cycle, a page's own event types, and elements that stay hidden.

/** These have happened already, or would be taken for an order from another window. */
const NOT_FIRED = /^(load|DOMContentLoaded|readystatechange|message|unhandledrejection|rejectionhandled)$/;
const INPUT = /^(key|pointer|mouse(?!enter|leave)|touch|drag|focus(in|out)|(dbl|aux)?click|contextmenu|wheel|drop|change|input)/;
const LEAVING = ["beforeunload", "visibilitychange", "pagehide", "unload"];

/**
 * @param {string} type
 * @param {EventTarget} target
 * @returns {Event}
 */
function eventOf(type, target) {
  const box = target instanceof Element ? target.getBoundingClientRect() : { x: 0, y: 0 };
  const bubbles = !/^(focus|blur|scroll|error|mouseenter|mouseleave)$/.test(type);
  const init = { bubbles, cancelable: true, composed: true, clientX: box.x + 1, clientY: box.y + 1 };
  if (/^key/.test(type)) return new KeyboardEvent(type, { ...init, key: "Enter", code: "Enter", keyCode: 13 });
  if (/^pointer/.test(type)) return new PointerEvent(type, { ...init, pointerType: "mouse", isPrimary: true });
  if (/wheel$/.test(type)) return new WheelEvent(type, { ...init, deltaY: 100 });
  if (/^mouse|click$|^contextmenu$/.test(type)) return new MouseEvent(type, init);
  if (/^(drag|drop)/.test(type)) return new DragEvent(type, { ...init, dataTransfer: new DataTransfer() });
  if (/^(copy|cut|paste)$/.test(type)) return new ClipboardEvent(type, { ...init, clipboardData: new DataTransfer() });
  if (/^touch/.test(type)) {
    const touches = [new Touch({ ...init, identifier: 0, target })];
    return new TouchEvent(type, { ...init, touches, targetTouches: touches, changedTouches: touches });
  }
  return new CustomEvent(type, { ...init, detail: {} });
}

/** @type {{ target: EventTarget, type: string }[] | undefined} */
let unfired;

/** @type {{ changes: number, handling: Element[] }} The elements with handlers, if a walk has just found them. */
const walked = { changes: -1, handling: [] };

/** @param {boolean} broadly Whether to try each kind of element on the listeners around it too. */
function listHandlers(broadly) {
  const delegated = delegatedTypes();
  /** @type {Set<EventTarget>} */
  const targets = new OwnSet();
  if (!broadly && walked.changes === changes.total) walked.handling.forEach((element) => targets.add(element));
  else walk((element) => targets.add(element));
  /** @type {Map<string, number>} */
  const counts = new OwnMap();
  const all = [];
  for (const target of targets.add(document).add(realm)) {
    const element = target instanceof Element ? target : null;
    const own = [...handledTypes(target), ...((element && delegated.get(element)) ?? [])];
    if ((!own.length && !broadly) || isNeverClicked(element)) continue;
    const shape = element ? shapeOf(element) + element.id.replace(/\d+/g, "") : `${target}`;
    const inherited = element && broadly && !counts.has(shape) && document.body?.contains(element) ? inheritedTypes(element) : [];
    counts.set(shape, 1);
    for (const type of new OwnSet([...own, ...inherited])) {
      const group = `${type} ${shape}`;
      const count = counts.get(group) ?? 0;
      counts.set(group, count + 1);
      // Handlers of input expect an element as its target, wherever they listen.
      const receiver = element ?? (INPUT.test(type) ? document.body : null) ?? target;
      if (count < 3 && !NOT_FIRED.test(type)) all.push({ target: receiver, type });
    }
  }
  // A page's own types, such as "remove", may take apart what the others need.
  /** @param {string} type */
  const turn = (type) => (LEAVING.includes(type) ? 1 : `on${type}` in realm || INPUT.test(type) ? 0 : 2);
  return all.sort((a, b) => turn(a.type) - turn(b.type)).slice(0, 3000);
}

const dispatch = EventTarget.prototype.dispatchEvent;

/**
 * Fires the next few events.
 * @param {boolean} broadly
 * @returns {Promise<boolean>} Whether more are left.
 */
async function fire(broadly) {
  unfired ??= listHandlers(broadly);
  // Each event reads its target's place, and doing that between them would lay the page out for each.
  const batch = unfired.splice(0, 60).flatMap(({ target, type }) => {
    try {
      return { target, event: eventOf(type, target) };
    } catch {
      // The page has put something else in the place of this type of event.
      return [];
    }
  });
  // Promises settle between the events, but no frame is drawn.
  for (const { target, event } of batch) await invoke(dispatch, target, [event]);
  return unfired.length > 0;
}

/** Tells the page what it hears when its reader follows a link, which no real link may do here. */
async function depart() {
  for (const type of LEAVING) {
    const isHiding = type === "visibilitychange";
    if (isHiding) {
      for (const [name, value] of Object.entries({ visibilityState: "hidden", hidden: true })) {
        Reflect.defineProperty(document, name, { value, configurable: true });
      }
    }
    await asTask(() => (isHiding ? document : realm).dispatchEvent(eventOf(type, realm)));
    await advance(1000);
  }
  for (const name of ["visibilityState", "hidden"]) Reflect.deleteProperty(document, name);
  // Some code heeds only the browser's own `beforeunload`.
  if (realm.top === realm) realm.location.assign(NOWHERE);
}
