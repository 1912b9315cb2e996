// Runs first in each replayed document. It tells the pins the time, and drops the digests that a
// page gives its scripts by code, which a pruned script would fail.

(() => {
  const tag = document.currentScript;
  Reflect.set(globalThis, Symbol.for("leanwarc.epoch"), tag?.dataset.epoch);
  tag?.remove();
  for (const { prototype } of [HTMLScriptElement, HTMLLinkElement]) {
    Object.defineProperty(prototype, "integrity", { set() {} });
  }
  Element.prototype.setAttribute = new Proxy(Element.prototype.setAttribute, {
    apply: (set, element, values) => (values[0] === "integrity" ? undefined : Reflect.apply(set, element, values)),
  });
})();
