function workerUsed() { return "KEEP a function that runs where this script does"; }
function workerIdle() { return "CUT a function that does not run there or anywhere"; }
importScripts("imported.js");
self.onmessage = () => fetch("data.json").then(workerUsed);
