/* global library */
function say(text) { document.body.appendChild(document.createElement("p")).textContent = text; }
function openTools() { say("The tools, which only two held keys bring up"); }
function unused() { return "CUT PADDING"; }
document.querySelector("button").onclick = function press(event) {
  if (event.ctrlKey && event.altKey) openTools();
  if (event.isTrusted) library["shake".trim()]();
};
say(`Pinned to ${new Date().toISOString().slice(0, 19)}Z in ${navigator.language}`);
document.head.append(Object.assign(document.createElement("script"), { src: "late.js" }));
