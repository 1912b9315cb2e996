function start() { document.title = "KEEP what runs once the document is there"; }
function wait() { addEventListener("DOMContentLoaded", start, "KEEP what runs if the document is still arriving".length < 0); }
function idle() { return "CUT a function that runs in neither order"; }
if (document.readyState === "loading") wait();
else start();
