export function used() { return "KEEP an export of a module that a click loads"; }
export function unused() { return "CUT an export of that module that nothing uses"; }
