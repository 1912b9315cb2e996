// Gives the page the same features in every browser. None can be added, so those that only some readers have are taken away.

/** Pages test for these before they use them. The first ones of each line tell one browser from another. */
const ABSENT = {
  Navigator: `oscpu buildID taintEnabled globalPrivacyControl brave standalone cpuPerformance share canShare contacts bluetooth usb hid serial
    xr gpu keyboard virtualKeyboard getBattery getInstalledRelatedApps setAppBadge clearAppBadge joinAdInterestGroup runAdAuction`,
  Document: "browsingTopics",
  Screen: "left top mozOrientation isExtended",
  Window: `InstallTrigger netscape mozInnerScreenX mozInnerScreenY safari opr ApplePaySession PaymentRequest BarcodeDetector EyeDropper
    SpeechRecognition webkitSpeechRecognition showOpenFilePicker showSaveFilePicker showDirectoryPicker documentPictureInPicture`,
};

/** Whether these play depends on the browser, the system or the graphics card. */
const RARE_FORMATS = /hvc1|hev1|dvh[1e]|[ae]c-3|theora|video\/(ogg|quicktime|mp2t)/i;

/** @param {World} world */
function removeFeatures(world) {
  const owners = { Navigator: world.Navigator ?? world.WorkerNavigator, Document: world.Document, Screen: world.Screen };
  for (const [kind, names] of Object.entries(ABSENT)) {
    const owner = kind === "Window" ? world : Reflect.get(owners, kind)?.prototype;
    for (const name of names.split(/\s+/)) Reflect.deleteProperty(owner ?? {}, name);
  }
}

/**
 * No reader is asked for leave to notify or to locate, since nobody was there to give it at capture.
 * @param {World} world
 */
function pinPermissions(world) {
  fixProperties(world.Notification, { permission: "denied" });
  replaceMethod(world.Notification, "requestPermission", async (_, __, [answer]) => (answer?.("denied"), "denied"));
  replaceMethod(world.Permissions?.prototype, "query", async (_, __, [{ name }]) => {
    return Object.assign(new EventTarget(), { name, state: /^(notifications|push|geolocation)$/.test(name) ? "denied" : "prompt", onchange: null });
  });
  const refusal = { code: 1, message: "User denied Geolocation", PERMISSION_DENIED: 1, POSITION_UNAVAILABLE: 2, TIMEOUT: 3 };
  for (const name of ["getCurrentPosition", "watchPosition"]) {
    replaceMethod(world.navigator.geolocation, name, (_, __, [, fail]) => world.setTimeout(() => fail?.(refusal)));
  }
}

/** @param {World} world */
function pinFormats(world) {
  replaceMethod(world.HTMLMediaElement?.prototype, "canPlayType", (canPlay, element, [type]) => {
    // A page can play HLS by its own code wherever there is a `MediaSource`.
    if (RARE_FORMATS.test(type) || (world.MediaSource && /mpegurl/i.test(type))) return "";
    return canPlay.call(element, type) && (/codecs|audio\/(mpeg|aac|flac)/i.test(type) ? "probably" : "maybe");
  });
  replaceMethod(world.MediaSource, "isTypeSupported", (isSupported, owner, [type]) => {
    return /codecs/i.test(type) && !RARE_FORMATS.test(type) && isSupported.call(owner, type);
  });
  replaceMethod(world.MediaCapabilities?.prototype, "decodingInfo", async (ask, owner, [media]) => {
    const supported = (await ask.call(owner, media)).supported && !RARE_FORMATS.test(`${media.video?.contentType} ${media.audio?.contentType}`);
    return { supported, smooth: supported, powerEfficient: supported, keySystemAccess: null };
  });
}
