function used() { return "KEEP a function that the article calls at load"; }
function other() { return "CUT a function that only some other page may call"; }
used();
