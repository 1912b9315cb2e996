function innocent() { return "CUT in a script that is not the one at fault"; }
