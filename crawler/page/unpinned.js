// What the visit without pins brings about.

// It is one of the few that a page picks with `Math.random() < rate`, such as for recording the session.
// Pins do not rule that out for a reader: the numbers are the same, but timing decides which code draws which.
{
  // A loop that draws until it has a new number has to end.
  let smallOnes = 1000;
  Math.random = new Proxy(Math.random, { apply: (random) => random() / (smallOnes-- > 0 ? 10_000 : 1) });
}

// The window of pywb and ReplayWeb.page is a proxy, which also takes the assignments to an object that inherits from it.
// A library that hides `fetch` on such an object thus puts its polyfill in place for the whole page.
{
  let current = globalThis.fetch;
  Object.defineProperty(globalThis, "fetch", {
    get: () => current,
    set(value) {
      current = value;
    },
    enumerable: true,
    configurable: true,
  });
}
