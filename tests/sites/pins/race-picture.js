function wait() { document.title = "KEEP what runs if the picture comes after this script"; }
function measure() { document.title = "KEEP what runs if the picture comes before this script"; }
addEventListener("DOMContentLoaded", () => (document.getElementById("picture").complete ? measure() : wait()));
