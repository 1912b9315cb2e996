// Drops the digests that a page gives its scripts by code, which a pruned script would fail.

// The replay server puts this file on one line, so its comments each stand on a line of their own.

/** @param {any} world The global object of a frame. */
function dropIntegrity(world) {
  const { apply: call } = Reflect;
  for (const { prototype } of [world.HTMLScriptElement, world.HTMLLinkElement]) {
    Reflect.defineProperty(prototype, "integrity", { set() {} });
  }
  const { prototype } = world.Element;
  prototype.setAttribute = new Proxy(prototype.setAttribute, {
    apply: (set, element, values) => (values[0] === "integrity" ? undefined : call(set, element, values)),
  });
}
