// Drops the digests that a page gives its scripts by code, which a pruned script would fail. It is no part of the pins,
// since other replay tools do this themselves.

(() => {
  const { apply: call } = Reflect;
  for (const { prototype } of [HTMLScriptElement, HTMLLinkElement]) {
    Object.defineProperty(prototype, "integrity", { set() {} });
  }
  Element.prototype.setAttribute = new Proxy(Element.prototype.setAttribute, {
    apply: (set, element, values) => (values[0] === "integrity" ? undefined : call(set, element, values)),
  });
})();
