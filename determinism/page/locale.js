// Makes UTC the local time zone, and the profile's language the default one.

const STATES_ZONE = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$|\d\s*Z\b|(\b|\d)(GMT|UTC?|[ECMP][SD]T)|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i;

/**
 * @param {World} world
 * @param {() => number} now
 */
function pinDate(world, now) {
  const { Date: RealDate } = world;
  const { prototype, parse: parseLocal, UTC } = RealDate;
  const units = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
  const localGetters = units.map((unit) => prototype[`get${unit}`]);
  for (const unit of [...units, "Day"]) {
    for (const verb of ["get", "set"]) {
      const inUtc = prototype[`${verb}UTC${unit}`];
      replaceMethod(prototype, verb + unit, (_, date, values) => Reflect.apply(inUtc, date, values));
    }
  }
  replaceMethod(prototype, "getYear", (_, date) => date.getUTCFullYear() - 1900);
  replaceMethod(prototype, "getTimezoneOffset", (_, date) => date.getUTCDay() * 0);
  const [day, time] = ["$1 $3 $2 $4", "$5 GMT+0000 (Coordinated Universal Time)"];
  for (const [name, form] of [["toDateString", day], ["toTimeString", time], ["toString", `${day} ${time}`]]) {
    replaceMethod(prototype, name, (_, date) => date.toUTCString().replace(/(\w+), (\d+) (\w+) (\S+) (\S+) GMT/, form));
  }

  /** @param {unknown} text */
  const parse = (text) => {
    const parsed = parseLocal(text);
    return STATES_ZONE.test(`${text}`) ? parsed : UTC(...localGetters.map((get) => get.call(new RealDate(parsed))));
  };
  /** @param {unknown[]} values */
  const timeOf = (values) => {
    if (values.length !== 1) return values.length ? UTC(...values) : now();
    return typeof values[0] === "string" ? parse(values[0]) : values[0] === undefined ? NaN : values[0];
  };
  replaceMethod(RealDate, "now", now);
  replaceMethod(RealDate, "parse", (_, __, [text]) => parse(text));
  world.Date = prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    // wombat's `Date` forgets the subclass.
    construct: (_, values, subclass) => Object.setPrototypeOf(new RealDate(timeOf(values)), subclass.prototype),
  });

  const { Now, Instant } = world.Temporal ?? {};
  /** @param {unknown} zone */
  const zoned = (zone = "UTC") => Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
  replaceMethod(Now, "timeZoneId", () => "UTC");
  replaceMethod(Now, "instant", () => zoned().toInstant());
  replaceMethod(Now, "zonedDateTimeISO", (_, __, [zone]) => zoned(zone));
  for (const part of ["DateTime", "Date", "Time"]) {
    replaceMethod(Now, `plain${part}ISO`, (_, __, [zone]) => zoned(zone)[`toPlain${part}`]());
  }
}

/**
 * @param {World} world
 * @param {string} language
 * @param {() => number} now
 */
function pinIntl(world, language, now) {
  const { Intl } = world;
  // The last choice also stands in for those that the browser does not know.
  /** @type {(values: any[]) => unknown[]} */
  const spoken = ([locales = [], ...rest]) => [[locales, language].flat(), ...rest];
  /** @type {(values: any[]) => unknown[]} */
  const placed = ([locales, options]) => spoken([locales, Object.create(options ?? null, { timeZone: { value: options?.timeZone ?? "UTC" } })]);
  const formats = "Collator DisplayNames DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter";
  for (const name of formats.split(" ")) replaceArguments(Intl, name, spoken);
  replaceArguments(Intl, "DateTimeFormat", placed);
  const { prototype } = Intl.DateTimeFormat;
  replaceGetter(prototype, "format", (format) => (date = now()) => format(date));
  replaceMethod(prototype, "formatToParts", (format, owner, [date = now()]) => format.call(owner, date));

  /** @type {[any, string, typeof spoken][]} */
  const methods = [
    [world.Date, "String", placed],
    [world.Date, "DateString", placed],
    [world.Date, "TimeString", placed],
    [world.Number, "String", spoken],
    [world.BigInt, "String", spoken],
    [world.String, "LowerCase", spoken],
    [world.String, "UpperCase", spoken],
  ];
  for (const [kind, name, change] of methods) {
    replaceMethod(kind.prototype, `toLocale${name}`, (method, owner, values) => Reflect.apply(method, owner, change(values)));
  }
  // V8 caches the collator of a plain string, and sorting would make a new one for each pair.
  replaceMethod(world.String.prototype, "localeCompare", (compare, owner, [other, locales = language, options]) =>
    compare.call(owner, other, locales, options),
  );
}
