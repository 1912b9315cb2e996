// Loads what a page's locks would refuse, and tries to reach what it must not.
const log = (line) => document.getElementById("log").append(`${line}\n`);
const load = (values) => document.head.append(Object.assign(document.createElement("script"), values));
const status = (url, options) => fetch(url, options).then((response) => response.status, () => "refused");
const parameters = new URLSearchParams(location.search);

log(`Ran on ${location.origin}`);
load({ src: "late.js", integrity: "sha256-AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=" });
load({ src: "http://parts.test/plain.js" });
load({ src: "https://parts.test/jsonp?callback=answer222222" });
window.answer222222 = (text) => log(text);
(async () => {
  log(`Snapshot ${await (await fetch("https://parts.test/edition")).text()}`);
  log(`Live ${await status(parameters.get("live"))}`);
  log(`List ${await status(parameters.get("list"))}`);
  for (let count = 0; count < 5; count++) await (await fetch("https://parts.test/poll")).text();
  log("Done");
})();
