function importedUsed() { return "KEEP a function that runs where this script does"; }
function importedIdle() { return "CUT a function that does not run there or anywhere"; }
importedUsed();
