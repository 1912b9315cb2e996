// Pins a frame or a worker. Loading it a second time only sets the capture time again.

const CAPTURE = Symbol.for("leanwarc.pins");

/**
 * Uses wombat's generator and seed, so that a page draws the same numbers in the replay tools.
 * @param {World} world
 * @param {Capture} capture
 */
function pinRandomness(world, capture) {
  const random = () => (capture.seed = (capture.seed * 9301 + 49297) % 233280) / 233280;
  replaceMethod(world.Math, "random", random);
  const crypto = world.Crypto.prototype;
  // wombat also puts one on the instance.
  delete world.crypto.getRandomValues;
  replaceMethod(crypto, "getRandomValues", (_, __, [array]) => {
    const convert = /^Big/.test(array[Symbol.toStringTag]) ? BigInt : Number;
    for (let at = 0; at < array.length; at++) array[at] = convert(Math.floor(random() * 2 ** 32));
    return array;
  });
  /** @param {string} place */
  const digit = (place) => Math.floor(place === "x" ? random() * 16 : 8 + random() * 4).toString(16);
  // Browsers give it to secure origins only, and the replay tool's origin is not the page's.
  crypto.randomUUID = new Proxy(() => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit), {});
}

/**
 * When a frame or a worker was captured, as its replay tool, its headers or its parent say.
 * @param {World} world
 * @returns {string | number | undefined}
 */
function statedEpoch(world) {
  if (!world.document) return world[Symbol.for("leanwarc.epoch")];
  try {
    if (world.location.protocol === "about:") return world.parent[CAPTURE]?.epoch;
  } catch {
    // Its parent is closed to it.
  }
  /** @type {PerformanceResourceTiming[]} */
  const [load] = world.performance.getEntriesByType("navigation");
  const header = load?.serverTiming?.find((entry) => entry.name === "leanwarc");
  return world.wbinfo?.wombat_sec ?? world[Symbol.for("leanwarc.epoch")] ?? header?.description;
}

/**
 * @param {World} world
 * @param {ClientProfile} profile
 * @param {number} epoch
 * @param {Function} pins All of this script.
 */
function pinWorld(world, profile, epoch, pins) {
  const capture = { epoch, seed: epoch };
  Object.defineProperty(world, CAPTURE, { value: capture });
  const elapsed = pinClock(world, capture);
  const now = () => capture.epoch * 1000 + elapsed();
  pinTiming(world, capture, elapsed);
  pinDate(world, now);
  pinIntl(world, profile.languages[0], now);
  pinClient(world, profile);
  removeFeatures(world);
  pinPermissions(world);
  pinFormats(world);
  pinRandomness(world, capture);
  watchWorkers(world, capture, () => `(${pins})(${JSON.stringify(profile)}, ${capture.epoch});`);
  if (!world.document) return;
  pinWindow(world, profile);
  pinMedia(world, profile);
  dropIntegrity(world);
  watchFrames(world, (child) => unwrapped(child)[CAPTURE] ?? pinWorld(unwrapped(child), profile, capture.epoch, pins));
  // wombat may come to a blank frame after us. By this it takes the clock to be set already.
  if (world.location.protocol === "about:") world.__wb_Date_now ??= now;
  if (world._wb_wombat) undoWombat(world);
}

/** @type {(world: World) => World} wombat shows scripts a proxy of each window. */
const unwrapped = (world) => world.__WBProxyRealObj__ ?? world;

/**
 * @param {ClientProfile} profile
 * @param {number} fallback The capture time in seconds, if nothing else gives it. 0 in the script of a worker.
 * @param {Function} pins
 */
function pin(profile, fallback, pins) {
  const world = unwrapped(globalThis);
  const isPinned = CAPTURE in world;
  // A page may also run a worker's script itself, and so may a worker that is pinned already.
  if (!fallback && (isPinned || !world.WorkerLocation)) return;
  // Pages that insert their scripts before the first one, or count them, must not see ours.
  world.document?.currentScript?.remove();
  // Before a worker's script has started, reading its location crashes the browser.
  const own = () => WORKER_EPOCH.exec(world.location.href)?.[1] ?? Math.floor(Date.now() / 1000);
  const epoch = Number(statedEpoch(world) ?? (fallback || own()));
  if (isPinned) Object.assign(world[CAPTURE], { epoch, seed: epoch });
  else pinWorld(world, profile, epoch, pins);
}
