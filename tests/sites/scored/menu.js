function toggle() { document.getElementById("menu").toggleAttribute("hidden"); return "only a real click runs this"; }
document.getElementById("opener").addEventListener("click", (event) => event.isTrusted && toggle());
