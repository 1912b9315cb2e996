// A clock that starts at the capture time and moves only for reasons that replay repeats: timers
// that fall due, frames that are drawn, and a reader's input. How long a script or a download takes
// does not move it, so a URL that is built from the time comes out the same.

/**
 * @param {World} world
 * @param {Capture} capture
 * @returns {() => number} Reads the milliseconds since the capture time.
 */
function pinClock(world, capture) {
  const realElapsed = world.performance.now.bind(world.performance);
  let elapsed = 1;
  let reads = 0;
  let isUsed = false;
  /** @param {number} time */
  const reach = (time) => {
    // Whether a timer beats the next script's download is a race, so time waits for the parser.
    if (world.document?.readyState === "loading" && !isUsed) return;
    elapsed = Math.max(elapsed, Math.round(time));
    reads = 0;
  };
  const read = () => {
    // A loop that waits for the clock has to end.
    if (++reads > 1000) elapsed += 1;
    return elapsed;
  };

  for (const name of ["setTimeout", "setInterval"]) {
    replaceMethod(world, name, (schedule, _, [callback, delay, ...rest]) => {
      let due = elapsed;
      const tick = () => {
        reach((due += Math.max(Number(delay) || 0, 1)));
        Reflect.apply(callback, world, rest);
      };
      return Reflect.apply(schedule, world, [typeof callback === "function" ? tick : callback, delay]);
    });
  }
  let frame = { real: -Infinity, shown: 0 };
  replaceMethod(world, "requestAnimationFrame", (request, _, [callback]) => {
    const asked = realElapsed();
    /** @param {number} real */
    const draw = (real) => {
      const follows = asked - frame.real < 100;
      if (real !== frame.real) reach(follows ? frame.shown + real - frame.real : elapsed + 16);
      frame = { real, shown: real === frame.real ? frame.shown : elapsed };
      callback(frame.shown);
    };
    return Reflect.apply(request, world, [typeof callback === "function" ? draw : callback]);
  });
  let input = { real: 0, shown: 0 };
  /** @param {Event} event */
  const catchUp = (event) => {
    isUsed ||= event.isTrusted && /down|wheel/.test(event.type);
    // The browser scrolls a loading page by itself, and resizes a frame at any time.
    const mayBeInput = event.type !== "resize" && world.document?.readyState === "complete";
    if (!event.isTrusted || !(isUsed || mayBeInput)) return;
    const real = realElapsed();
    reach(input.shown + real - input.real);
    input = { real, shown: elapsed };
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "touchmove", "keydown", "wheel", "scroll", "resize"]) {
    world.addEventListener(type, catchUp, { capture: true, passive: true });
  }
  if (world.document && !world._wb_wombat) keepCookies(world, capture);
  return read;
}

/**
 * The browser expires cookies by its own clock, so one that is set for a year after the capture
 * would vanish at once. wombat makes the same correction itself.
 * @param {World} world
 * @param {Capture} capture
 */
function keepCookies(world, capture) {
  const realStart = world.performance.timeOrigin;
  const cookie = Object.getOwnPropertyDescriptor(world.Document.prototype, "cookie");
  /** @type {(whole: string, date: string) => string} */
  const shift = (whole, date) => {
    const shifted = Date.parse(date) + realStart - capture.epoch * 1000;
    return shifted ? `; expires=${new Date(shifted).toUTCString()}` : whole;
  };
  replaceMethod(cookie, "set", (set, owner, [text]) => set.call(owner, `${text}`.replace(/;\s*expires=([^;]+)/i, shift)));
  if (cookie) Object.defineProperty(world.Document.prototype, "cookie", cookie);
}
