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
}

/**
 * What workers lack. The window's size and its kind of input follow the reader, and exploring varies both.
 * @param {World} world
 * @param {ClientProfile} profile
 */
function pinWindow(world, profile) {
  const [width, height] = profile.screen;
  const { prototype } = world.Navigator;
  // With no viewer, a page shows a PDF by its own code, which works for every reader.
  const methods = { length: 0, item: () => null, namedItem: () => null, refresh() {} };
  const [plugins, mimeTypes] = [world.PluginArray, world.MimeTypeArray].map((kind) => Object.create(Object.setPrototypeOf({ ...methods }, kind.prototype)));
  const browser = { vendor: "Google Inc.", productSub: "20030107", webdriver: false, doNotTrack: null };
  fixProperties(prototype, { ...browser, plugins, mimeTypes, pdfViewerEnabled: false });
  world.chrome = { app: { isInstalled: false }, csi: () => ({}), loadTimes: () => ({}) };
  // A laptop with a touch screen counts as one without, as it does for `matchMedia`.
  replaceGetter(prototype, "maxTouchPoints", (points) => (points && world.matchMedia("(pointer: coarse)").matches ? 5 : 0));

  const area = { availWidth: width, availHeight: height, availLeft: 0, availTop: 0 };
  fixProperties(world.Screen.prototype, { width, height, ...area, colorDepth: 24, pixelDepth: 24 });
  fixProperties(world, { devicePixelRatio: profile.pixel_ratio });
  for (const name of ["screenX", "screenY", "screenLeft", "screenTop"]) replaceGetter(world, name, () => 0);
  for (const side of ["Width", "Height"]) replaceGetter(world, `outer${side}`, () => world[`inner${side}`]);
  fixProperties(world.ScreenOrientation?.prototype, { angle: 0 });
  replaceGetter(world.ScreenOrientation?.prototype, "type", () => (world.innerHeight > world.innerWidth ? "portrait-primary" : "landscape-primary"));
}
