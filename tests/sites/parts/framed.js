function framedUsed() { return "KEEP a function that runs where this script does"; }
function framedIdle() { return "CUT a function that does not run there or anywhere"; }
framedUsed();
