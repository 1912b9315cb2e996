// Makes a visit one of the few that a page picks with `Math.random() < rate`, such as for recording the session.
// Pins do not rule that out for a reader: the numbers are the same, but timing decides which code draws which.

{
  // A loop that draws until it has a new number has to end.
  let smallOnes = 1000;
  Math.random = new Proxy(Math.random, { apply: (random) => random() / (smallOnes-- > 0 ? 10_000 : 1) });
}
