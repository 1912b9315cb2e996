// How the pins replace what a browser gives. The files of this folder run as one script.
//
// Replay tools rewrite the text of scripts, so this code names no global object and uses no `this`.

/** @typedef {any} World The global object of a frame or a worker. */
/** @typedef {{ epoch: number, seed: number }} Capture Its time in seconds, which may be set again before page code runs. */

/**
 * Replaces a method. A proxy still prints as native code, which libraries test for.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, receiver: any, values: any[]) => unknown} apply
 */
function replaceMethod(owner, name, apply) {
  if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], { apply });
}

/**
 * Changes the arguments of a constructor, with `new` and without.
 * @param {any} owner
 * @param {string} name
 * @param {(values: any[]) => unknown[]} change
 */
function replaceArguments(owner, name, change) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = owner[name].prototype.constructor = new Proxy(owner[name], {
    apply: (target, receiver, values) => Reflect.apply(target, receiver, change(values)),
    construct: (target, values, subclass) => Reflect.construct(target, change(values), subclass),
  });
}

/**
 * Changes what a getter gives.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {(value: any, receiver: any) => unknown} change
 */
function replaceGetter(owner, name, change) {
  const property = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!owner || !property?.get) return;
  replaceMethod(property, "get", (get, receiver) => change(get.call(receiver), receiver));
  Reflect.defineProperty(owner, name, property);
}

/**
 * @param {object | undefined} owner
 * @param {Record<string, unknown>} values
 */
function fixProperties(owner, values) {
  if (!owner) return;
  for (const [name, value] of Object.entries(values)) {
    Reflect.defineProperty(owner, name, { get: () => value, set() {}, configurable: true, enumerable: true });
  }
}
