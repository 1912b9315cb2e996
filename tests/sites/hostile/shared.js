function idle() { return "KEEP since a page that failed may call this"; }
