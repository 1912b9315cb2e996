function sharedUsed() { return "KEEP a function that runs where this script does"; }
function sharedIdle() { return "CUT a function that does not run there or anywhere"; }
self.onconnect = () => sharedUsed();
