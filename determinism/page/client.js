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

/**
 * Hints, memory and the connection are there even where the browser has none, as on an insecure origin.
 * @param {World} world
 * @param {ClientProfile} profile
 */
function pinClient(world, profile) {
  const [width, height] = profile.screen;
  const brands = ["Chromium", "Google Chrome"].map((brand) => ({ brand, version: `${profile.version}` }));
  const hints = { brands, mobile: false, platform: "Linux" };
  const details = { architecture: "x86", bitness: "64", model: "", platformVersion: "", fullVersionList: brands };
  fixProperties((world.Navigator ?? world.WorkerNavigator)?.prototype, {
    userAgent: profile.user_agent,
    userAgentData: { ...hints, toJSON: () => hints, getHighEntropyValues: async () => ({ ...hints, ...details }) },
    appVersion: profile.user_agent.replace("Mozilla/", ""),
    platform: profile.platform,
    language: profile.languages[0],
    languages: Object.freeze(profile.languages),
    hardwareConcurrency: profile.cores,
    deviceMemory: profile.memory_gb,
    connection: Object.assign(new EventTarget(), { effectiveType: "4g", downlink: 10, rtt: 50, saveData: false }),
    onLine: true,
  });
  if (!world.document) return;
  fixProperties(world.Navigator.prototype, { vendor: "Google Inc.", webdriver: false });
  const depth = { colorDepth: 24, pixelDepth: 24 };
  fixProperties(world.Screen.prototype, { width, height, availWidth: width, availHeight: height, ...depth });
  fixProperties(world, { devicePixelRatio: profile.pixel_ratio });
}
