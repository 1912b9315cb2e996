new Worker("worker.js").postMessage("start");
new SharedWorker("shared.js").port.start();
navigator.serviceWorker.register("service.js");
const src = `http://localhost:${location.port}/frame.html`;
document.body.prepend(Object.assign(document.createElement("iframe"), { src }));
const image = document.getElementById("observed");
new IntersectionObserver(([entry]) => {
  if (entry.isIntersecting) image.src = "observed.svg"; // KEEP what scrolling far down runs
}).observe(image);
export function unused() { return "CUT an export of a module that nothing imports"; }
