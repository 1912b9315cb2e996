function unused() { return "CUT since only a page that was observed has it"; }
