// A tracker takes time and draws numbers, so the page's own are others without it.
for (let count = 0; count < 3000; count++) Date.now();
new Image().src = `pixel.svg?visitor=${Math.random()}`;
