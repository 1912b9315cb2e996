function idle() { return "CUT a function that nothing calls, so that the page is pruned"; }
const colours = ["crimson", "teal", "gold"];
const slides = document.getElementById("slides");
slides.innerHTML = colours.map((colour) => `<div style="width: 300px; height: 100px; background: ${colour}"></div>`).join("");
let slide = Math.floor(Math.random() * 3);
function turn() {
  slides.style.marginLeft = `${-300 * (++slide % 3)}px`;
  document.getElementById("caption").textContent = `The ${colours[slide % 3]} slide`;
}
function tick() { document.getElementById("clock").textContent = new Date().toISOString(); }
for (const [action, period] of [[turn, 2000], [tick, 1000]]) setInterval(action, period, action());
