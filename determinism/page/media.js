// Gives `matchMedia` one answer for each media feature that exploring cannot vary.

/**
 * These follow the reader, as the page's styles do. Exploring tries their values: the window and the pointer by its
 * devices, and the preferences by emulating them. Pinning the colour scheme for scripts alone would set them against
 * the page's styles.
 */
const FOLLOW_THE_READER =
  /^(width|height|aspect-ratio|orientation|hover|pointer|forced-colors|prefers-(color-scheme|contrast|reduced-motion|reduced-transparency)|transform-3d)$/;

/** @type {Record<string, string>} An ordinary screen in a browser's tab. Any feature that is not listed is absent. */
const KEYWORD_FEATURES = {
  "color-gamut": "srgb",
  "device-posture": "continuous",
  "display-mode": "browser",
  "dynamic-range": "standard",
  "inverted-colors": "none",
  "overflow-block": "scroll",
  "overflow-inline": "scroll",
  "prefers-reduced-data": "no-preference",
  scripting: "enabled",
  update: "fast",
};

/** @type {Record<string, number>} In pixels, or in dots for each pixel. */
const MEDIA_UNITS = { "": 1, px: 1, em: 16, rem: 16, dppx: 1, x: 1, dpi: 1 / 96, dpcm: 2.54 / 96 };

/** @param {string} text Such as `2dppx` or `16/9`. */
function mediaNumber(text) {
  const [, number, divisor, unit] = /^([\d.]+)(?:\s*\/\s*([\d.]+))?([a-z]*)$/.exec(text.trim()) ?? [];
  return (Number(number) / Number(divisor ?? 1)) * MEDIA_UNITS[unit];
}

/** @type {(left: number, operator: string, right: number) => boolean} */
const holds = (left, operator, right) =>
  (operator.includes("=") && left === right) || (operator[0] === "<" && left < right) || (operator[0] === ">" && left > right);

/**
 * One condition of a query, such as `min-resolution: 2dppx` or `8 <= color`, as one that every reader answers alike.
 * @param {string} condition Without its parentheses, and in lower case.
 * @param {Record<string, number>} numbers The features that have a number.
 */
function pinnedCondition(condition, numbers) {
  const parts = condition.split(/\s*([<>]=?|[=:])\s*/);
  const at = /^-?[a-z]/.test(parts[0]) ? 0 : 2;
  const [, bound, name] = /^(?:-webkit-)?(?:(min|max)-)?(.*)$/.exec(parts[at] ?? "") ?? [];
  if (FOLLOW_THE_READER.test(name)) return condition;
  // A laptop with a touch screen has both kinds of pointer, and exploring has one at a time.
  if (/^any-(hover|pointer)$/.test(name)) return condition.slice(4);
  const [operator, value] = parts.slice(at + 1);
  const [number, keyword] = [numbers[name], KEYWORD_FEATURES[name]];
  let isTrue = operator ? value === keyword : Boolean(keyword) && !/^no/.test(keyword);
  if (number !== undefined) {
    const comparison = operator === ":" ? { min: ">=", max: "<=" }[bound] ?? "=" : operator;
    const isWithinEnd = operator ? holds(number, comparison, mediaNumber(value)) : at > 0 || number > 0;
    isTrue = isWithinEnd && (at === 0 || holds(mediaNumber(parts[0]), parts[1], number));
  }
  return isTrue ? "min-width: 0px" : "min-width: 9999999px";
}

/**
 * @param {World} world
 * @param {ClientProfile} profile
 */
function pinMedia(world, profile) {
  const [width, height] = profile.screen;
  const screen = { "device-width": width, "device-height": height, "device-aspect-ratio": width / height };
  const density = { resolution: profile.pixel_ratio, "device-pixel-ratio": profile.pixel_ratio };
  const numbers = { ...screen, ...density, color: 8, "color-index": 0, monochrome: 0, grid: 0 };
  replaceMethod(world, "matchMedia", (match, _, [query]) => {
    const asked = `${query}`;
    // The parentheses of `calc` hold no condition.
    const pinned = asked.replace(/(calc)?\(([^()]+)\)/gi, (whole, calc, text) => {
      const condition = text.trim().toLowerCase();
      const answer = calc ? condition : pinnedCondition(condition, numbers);
      return answer === condition ? whole : `(${answer})`;
    });
    const list = match.call(world, pinned);
    if (list && pinned !== asked) Object.defineProperty(list, "media", { value: match.call(world, asked).media });
    return list;
  });
}
