// Gives the browser's measurements of a load the same values each time, as if all had taken 1 ms.

/**
 * @param {World} world
 * @param {Capture} capture
 * @param {() => number} elapsed
 */
function pinTiming(world, capture, elapsed) {
  const { prototype } = world.Performance;
  replaceMethod(prototype, "now", elapsed);
  replaceGetter(prototype, "timeOrigin", () => capture.epoch * 1000);
  fixProperties(prototype, { memory: { jsHeapSizeLimit: 2 ** 31, totalJSHeapSize: 2 ** 25, usedJSHeapSize: 2 ** 24 } });
  replaceGetter(world.Event.prototype, "timeStamp", elapsed);

  // These two are the page's own, and get their times from the pinned clock.
  const OWN = /^(mark|measure)$/;
  replaceMethod(prototype, "mark", (mark, owner, [name, options]) => mark.call(owner, name, { startTime: elapsed(), ...options }));
  replaceMethod(prototype, "measure", (measure, owner, [name, from, end]) => {
    const options = Object(from) === from ? { ...from } : { start: from, end };
    if (options.end === undefined && (options.start === undefined || options.duration === undefined)) options.end = elapsed();
    return measure.call(owner, name, options);
  });
  // Whether a paint or a long task has happened by now is chance.
  /** @param {PerformanceEntry} entry */
  const isSure = ({ entryType }) => OWN.test(entryType) || /^(navigation|resource)$/.test(entryType);
  for (const name of ["getEntries", "getEntriesByType", "getEntriesByName"]) {
    replaceMethod(prototype, name, (list, owner, values) => Reflect.apply(list, owner, values).filter(isSure));
  }

  for (const kind of ["Entry", "ResourceTiming", "NavigationTiming", "Timing"]) {
    const timing = world[`Performance${kind}`]?.prototype;
    for (const name of Object.keys(timing ?? {})) {
      if (!/Start$|End$|Size$|^dom|^startTime|^duration/.test(name)) continue;
      // A step that is still to come stays 0. What a replay tool adds, such as a redirect, is hidden.
      const isLate = /^(dom(Int|Co)|loadEvent|responseEnd)/.test(name);
      const isHidden = /^(redirect|unload|secure|worker|firstInterim)|Size$/.test(name);
      const since = /^(navigationStart|startTime)$/.test(name) ? 0 : 1;
      replaceGetter(timing, name, (value, entry) => {
        if (OWN.test(entry.entryType)) return value;
        return isHidden || (isLate && !value) ? 0 : since + (kind === "Timing" ? capture.epoch * 1000 : 0);
      });
    }
    replaceMethod(timing, "toJSON", (toJSON, entry) => Object.fromEntries(Object.keys(toJSON.call(entry)).map((name) => [name, entry[name]])));
  }
}
