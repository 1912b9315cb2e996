// It serves the calls that were queued before it arrived, and later ones at once.
function serveQueue() { for (const text of window.queue) show(`KEEP ${text}, from the queue`); }
function show(text) { document.getElementById("result").textContent = text.replace("KEEP ", "Shown: "); }
function idle() { return "CUT a function that runs in neither order"; }
window.library = { serve(text) { show(`KEEP ${text}, at once and with no queue`); } };
if (window.queue) serveQueue();
