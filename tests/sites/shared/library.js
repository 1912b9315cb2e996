function first() { return "FIRST is called by the first site or snapshot, and by no other"; }
function second() { return "SECOND is called by the second site or snapshot, and by no other"; }
function never() { return "NEVER is called by any page at any time, so that it is always cut"; }
