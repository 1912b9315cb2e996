// Notes, in frames, workers and worklets, what coverage cannot show: functions whose source the page reads,
// and functions that wait for an event or a timer. The files of this folder run as one script.

/** @type {any} */
const realm = globalThis;
// Pages replace these with their own.
const { Map: OwnMap, Set: OwnSet, WeakMap: OwnWeakMap, WeakSet: OwnWeakSet, Promise: OwnPromise } = globalThis;
const { apply: invoke } = Reflect;
const sourceOf = Function.prototype.toString;
/** @type {(text: string) => void} */
const sendNote = realm.__leanwarcNote ?? (() => {});
delete realm.__leanwarcNote;

/**
 * Replaces a method. A proxy still prints as native code, which libraries test for.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, receiver: any, values: any[]) => unknown} apply
 */
function intercept(owner, name, apply) {
  if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], { apply });
}

/** @type {Set<string>} */
const notesSent = new OwnSet();
/** @type {Record<"read" | "registered", WeakSet<object>>} */
const noted = { read: new OwnWeakSet(), registered: new OwnWeakSet() };

/**
 * @param {"read" | "registered"} kind
 * @param {unknown} callback
 */
function note(kind, callback) {
  if (typeof callback !== "function" || noted[kind].has(callback)) return;
  noted[kind].add(callback);
  const text = `${kind} ${invoke(sourceOf, callback, [])}`;
  if (notesSent.has(text) || text.endsWith("[native code] }")) return;
  notesSent.add(text);
  sendNote(text);
}

intercept(Function.prototype, "toString", (print, callback) => {
  note("read", callback);
  return invoke(print, callback, []);
});

/** @type {Map<EventTarget, Set<string>>} The types of event that each target listens for. */
const listeners = new OwnMap();
/** @type {WeakSet<EventTarget>} Elements that have been considered as targets, as they are now. */
const surveyed = new OwnWeakSet();
/** @type {WeakMap<EventTarget, Set<unknown>>} The functions that each target has had as handlers. */
const handlers = new OwnWeakMap();

/**
 * @param {EventTarget} target
 * @param {unknown} callback
 */
function noteHandler(target, callback) {
  note("registered", callback);
  if (typeof callback === "function") handlers.set(target, (handlers.get(target) ?? new OwnSet()).add(callback));
}

// Most worklets have no events.
const listen = globalThis.EventTarget?.prototype.addEventListener;

intercept(globalThis.EventTarget?.prototype, "addEventListener", (add, receiver, values) => {
  const result = invoke(add, receiver, values);
  const [target, type, callback] = [receiver ?? realm, String(values[0]), values[1]];
  noteHandler(target, typeof callback === "function" ? callback : callback?.handleEvent);
  const types = listeners.get(target) ?? new OwnSet();
  if (!types.has(type)) surveyed.delete(target);
  listeners.set(target, types.add(type));
  return result;
});

/**
 * Calls `hear` before each assignment to a property.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {(receiver: any, value: unknown) => void} hear
 */
function interceptSetter(owner, name, hear) {
  const property = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!property) return;
  intercept(property, "set", (set, receiver, values) => {
    invoke(set, receiver, values);
    hear(receiver, values[0]);
  });
  Object.defineProperty(owner, name, property);
}

for (const owner of [realm, realm.Worker?.prototype, realm.MessagePort?.prototype]) {
  interceptSetter(owner, "onmessage", (_, callback) => note("registered", callback));
}

// The browser calls the methods of a worklet's class when it plays sound or paints, which it may never do here.
for (const name of ["registerProcessor", "registerPaint", "registerLayout", "registerAnimator"]) {
  intercept(realm, name, (register, receiver, values) => {
    for (let owner = values[1]; owner?.prototype; owner = Object.getPrototypeOf(owner)) {
      const members = [owner, owner.prototype].flatMap((part) => Object.values(Object.getOwnPropertyDescriptors(part)));
      for (const { value, get } of members) note("registered", value ?? get);
    }
    return invoke(register, receiver, values);
  });
}

/**
 * Tells a worker's pins the time of its page, which the page's pins have put in its URL.
 * @param {string} url
 */
function noteEpoch(url) {
  realm[Symbol.for("leanwarc.epoch")] = /#leanwarc=(\d+)$/.exec(url)?.[1];
}
