/* global say */
function idle() { return "CUT PADDING"; }
say(`Loaded as ${document.currentScript.src.split("/").pop()}`);
