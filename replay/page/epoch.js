// Runs first in each replayed document, and tells the pins the time.

Reflect.set(globalThis, Symbol.for("leanwarc.epoch"), document.currentScript?.dataset.epoch);
document.currentScript?.remove();
