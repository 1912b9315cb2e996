// Pins a frame or a worker. Loading it a second time only sets the capture time again.

/**
 * Uses wombat's generator and seed, so that a page draws the same numbers in the replay tools.
 * @param {{ seed: number }} capture
 */
function pinRandomness(capture) {
  const random = () => (capture.seed = (capture.seed * 9301 + 49297) % 233280) / 233280;
  replaceMethod(Math, "random", random);
  const crypto = world.Crypto?.prototype;
  replaceMethod(crypto, "getRandomValues", (_, __, [array]) => {
    const convert = /^Big/.test(array[Symbol.toStringTag]) ? BigInt : Number;
    for (let at = 0; at < array.length; at++) array[at] = convert(Math.floor(random() * 2 ** 32));
    return array;
  });
  /** @param {string} place */
  const digit = (place) => Math.floor(place === "x" ? random() * 16 : 8 + random() * 4).toString(16);
  replaceMethod(crypto, "randomUUID", () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit));
}

/**
 * wombat replaces DOM methods with functions of its own. A library that finds them not to be native
 * turns to fallbacks which never ran at capture, as jQuery does for every selector.
 */
function disguiseWombat() {
  for (const { prototype } of [EventTarget, Node, Document, DocumentFragment, Element, HTMLElement]) {
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      const isReplaced = writable && typeof value === "function" && !`${value}`.includes("[native code]");
      if (isReplaced) Reflect.set(prototype, name, new Proxy(value, {}));
    }
  }
}

/**
 * @param {ClientProfile} profile
 * @param {number} fallback The capture time in seconds, if nothing else gives it.
 */
function pin(profile, fallback) {
  // Pages that insert their scripts before the first one, or count them, must not see ours.
  const tag = world.document?.currentScript;
  if (tag) tag.remove();
  const [load] = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("navigation"));
  const stated = load?.serverTiming?.find((entry) => entry.name === "leanwarc")?.description;
  const epoch = Number(world.wbinfo?.wombat_sec ?? stated ?? fallback);
  const key = Symbol.for("leanwarc.pins");
  if (world[key]) {
    Object.assign(world[key], { epoch, seed: epoch });
    return;
  }
  const capture = { epoch, seed: epoch };
  Object.defineProperty(world, key, { value: capture });
  if (world.wbinfo && world.document) disguiseWombat();
  pinClient(profile);
  pinRandomness(capture);
  pinTime(capture);
}
