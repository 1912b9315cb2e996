// Asks for a URL that is made of all that should be pinned, and says whether the answer is its own.
"use strict";
const valuesOf = (world) => ({
  now: world.Date.now(),
  date: new world.Date().toISOString(),
  local: [`${new world.Date()}`, new world.Date().getHours(), +new world.Date(2020, 5, 1), world.Date.parse("June 1, 2020 10:00")],
  spoken: [new world.Date().toLocaleString(), new world.Intl.NumberFormat().format(1234.5), world.Intl.DateTimeFormat().format()],
  zone: world.Intl.DateTimeFormat().resolvedOptions().timeZone,
  elapsed: world.performance.now(),
  timing: [world.performance.timeOrigin, world.performance.timing?.fetchStart, world.performance.mark("a").startTime],
  random: world.Math.random(),
  bytes: world.crypto.getRandomValues(new Uint8Array(4)).join("."),
  uuid: world.crypto.randomUUID(),
  agent: world.navigator.userAgent,
  language: world.navigator.language,
  cores: world.navigator.hardwareConcurrency,
  client: [world.navigator.platform, world.navigator.deviceMemory, world.navigator.connection.rtt, world.navigator.userAgentData.mobile],
  screen: [world.screen?.width, world.devicePixelRatio, world.screenX, world.outerWidth === world.innerWidth],
  browser: [typeof world.chrome, world.navigator.plugins?.length, world.navigator.pdfViewerEnabled, world.navigator.doNotTrack],
  optional: ["share", "usb", "gpu", "getBattery"].filter((name) => name in world.navigator),
  formats: ["application/x-mpegURL", "video/webm"].map((type) => world.document?.createElement("video").canPlayType(type)),
});

async function report(from, values) {
  const query = `${new URLSearchParams({ from, ...values })}`;
  const answer = await (await fetch(`echo?${query}`)).text();
  new BroadcastChannel("pins").postMessage(answer === query ? `Same values in ${from}` : `Other values: ${query} against ${answer}`);
}

if (!self.document) {
  report("worker", { ...valuesOf(self), hash: location.hash });
} else if (!document.title) {
  report("frame", valuesOf(window));
} else {
  new BroadcastChannel("pins").onmessage = ({ data }) => document.getElementById("answers").append(`${data}\n`);
  const load = performance.getEntriesByType("navigation")[0];
  report("page", { ...valuesOf(window), load: [load.responseStart, load.transferSize], native: /native code/.test(document.querySelectorAll) });
  report("blank", valuesOf(document.body.appendChild(document.createElement("iframe")).contentWindow));
  new Worker("report.js");
  const blob = URL.createObjectURL(new Blob([`postMessage((${valuesOf})(self))`]));
  new Worker(blob).onmessage = ({ data }) => report("blob", data);
  URL.revokeObjectURL(blob);
  window.reportInline = (values) => report("srcdoc", values);
}
