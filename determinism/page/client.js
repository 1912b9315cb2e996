// Shows the page one client, whatever browser and machine it runs on.

/**
 * @typedef {object} ClientProfile
 * @property {string} user_agent
 * @property {number} version
 * @property {string} platform
 * @property {string[]} languages
 * @property {number} cores
 * @property {number} memory_gb
 * @property {[number, number]} screen
 * @property {number} pixel_ratio
 */

/** @type {any} */
const world = globalThis;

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
 * Gives properties fixed values, where this browser has them.
 * @param {object | undefined} owner
 * @param {Record<string, unknown>} values
 */
function fixProperties(owner, values) {
  for (const [name, value] of Object.entries(values)) {
    if (!owner || !(name in owner)) continue;
    Reflect.defineProperty(owner, name, { get: () => value, set() {}, configurable: true, enumerable: true });
  }
}

/** @param {ClientProfile} profile */
function pinClient(profile) {
  const [width, height] = profile.screen;
  const brands = ["Chromium", "Google Chrome"].map((brand) => ({ brand, version: `${profile.version}` }));
  const hints = { brands, mobile: false, platform: "Linux" };
  fixProperties((world.Navigator ?? world.WorkerNavigator)?.prototype, {
    userAgent: profile.user_agent,
    appVersion: profile.user_agent.replace("Mozilla/", ""),
    vendor: "Google Inc.",
    platform: profile.platform,
    language: profile.languages[0],
    languages: Object.freeze(profile.languages),
    hardwareConcurrency: profile.cores,
    deviceMemory: profile.memory_gb,
    onLine: true,
    webdriver: false,
  });
  fixProperties(world.NavigatorUAData?.prototype, hints);
  const details = { architecture: "x86", bitness: "64", model: "", platformVersion: "", fullVersionList: brands };
  replaceMethod(world.NavigatorUAData?.prototype, "getHighEntropyValues", async () => ({ ...hints, ...details }));
  fixProperties(world.NetworkInformation?.prototype, { effectiveType: "4g", downlink: 10, rtt: 50, saveData: false });
  const depth = { colorDepth: 24, pixelDepth: 24 };
  fixProperties(world.Screen?.prototype, { width, height, availWidth: width, availHeight: height, ...depth });
  fixProperties(world, { devicePixelRatio: profile.pixel_ratio });
}
