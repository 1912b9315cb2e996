// Charts as SVG. Each has its title, legend and colours within it, so a saved one stands alone.

/** Okabe and Ito's palette, which people with colour blindness can tell apart, and two greys. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#555555", "#bbbbbb"];
const INK = "#1c2430";
const CHART_WIDTH = innerWidth < 600 ? 340 : 520;
const LINE = 18;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Content | Content[])} contents
 */
const shape = (tag, attributes, ...contents) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents);

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} anchor
 */
const caption = (x, y, text, anchor = "start") => shape("text", { x, y, "text-anchor": anchor }, text);

/**
 * @param {string} title
 * @param {[string, string][]} legend Names and colours.
 * @param {number} height That of the `marks`.
 * @param {Element[]} marks
 */
function chart(title, legend, height, marks, room = CHART_WIDTH) {
  let [x, y] = [0, 2 * LINE + height + LINE];
  const keys = legend.flatMap(([name, fill]) => {
    const width = 28 + name.length * 6.4;
    if (x + width > room) [x, y] = [0, y + LINE];
    x += width;
    return [shape("rect", { x: x - width, y: y - 10, width: 11, height: 11, fill }), caption(x - width + 16, y, name)];
  });
  const [width, whole] = [room + 8, y + 8];
  const style = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: INK };
  const picture = shape(
    "svg",
    { viewBox: `-4 0 ${width} ${whole}`, width, height: whole, role: "img", "aria-label": title, ...style },
    shape("rect", { x: -4, width, height: whole, fill: "white" }),
    shape("text", { y: LINE, "font-size": 14, "font-weight": "bold" }, title),
    shape("g", { transform: `translate(0 ${2 * LINE})` }, marks),
    keys,
  );
  const save = () => {
    const href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
    element("a", { href, download: `${title.toLowerCase().replace(/\W+/g, "-")}.svg` }).click();
  };
  return element("figure", { class: "chart" }, picture, button("Save as SVG", save, { "aria-label": `Save as SVG: ${title}` }));
}

/**
 * Stacked bars, each under its name and its figure.
 * @param {string} title
 * @param {string[]} parts
 * @param {{ name: string, figure: string, values: number[], of?: number, range?: number[] }[]} bars A bar with `of` has a scale of its own.
 * @param {(value: number) => string} write
 */
function barChart(title, parts, bars, write) {
  const longest = Math.max(...bars.flatMap(({ values, range }) => [values.reduce((a, b) => a + b, 0), ...(range ?? [])]));
  const marks = bars.flatMap(({ name, figure, values, of, range }, row) => {
    const [y, scale] = [row * 46 + 12, CHART_WIDTH / (of || longest || 1)];
    let x = 0;
    const blocks = values.map((value, at) => {
      const width = Math.max(value, 0) * scale;
      x += width;
      return shape("rect", { x: x - width, y: y + 5, width, height: 22, fill: COLOURS[at] }, shape("title", {}, `${parts[at] ?? name}: ${write(value)}`));
    });
    const whisker = range && shape("path", { d: `M${range[0] * scale} ${y + 11}v10m0-5H${range[1] * scale}m0-5v10`, stroke: INK, "stroke-width": 1.5, fill: "none" });
    return [caption(0, y, name), caption(CHART_WIDTH, y, figure, "end"), ...blocks, ...(whisker ? [whisker] : [])];
  });
  /** @type {[string, string][]} */
  const legend = parts.map((part, at) => [part, COLOURS[at]]);
  return chart(title, legend.filter((_, at) => bars.some(({ values }) => values[at] > 0)), bars.length * 46, marks);
}

/**
 * For each series of shares, the part of the pages that have at most each share.
 * @param {string} title
 * @param {string} axis
 * @param {[string, (number | null | undefined)[]][]} series
 */
function cumulativeChart(title, axis, series) {
  const curves = series.map(([name, all]) => ({ name, values: all.filter((value) => typeof value === "number").sort((a, b) => a - b) }));
  const drawn = curves.filter(({ values }) => values.length);
  if (!drawn.length) return null;
  const most = Math.max(...drawn.map(({ values }) => values.at(-1) ?? 0));
  const step = [0.002, 0.01, 0.02, 0.05, 0.1].find((size) => most <= 5 * size) ?? 0.2;
  // A small page may grow by much, through its pins. That is drawn at the left edge.
  const low = drawn.some(({ values }) => values[0] < 0) ? -step : 0;
  const [left, right, bottom] = [52, CHART_WIDTH - 18, 190];
  /** @param {number} value */
  const place = (value) => left + ((Math.max(value, low) - low) / (5 * step - low)) * (right - left);
  const marks = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => {
    const y = bottom - share * (bottom - 6);
    return [shape("path", { d: `M${left} ${y}H${right}`, stroke: "#e1e5ea" }), caption(left - 6, y + 4, percent(share, 0), "end")];
  });
  for (let tick = low ? -1 : 0; tick <= 5; tick++) marks.push(caption(place(tick * step), bottom + 16, (tick < 0 ? "≤" : "") + percent(tick * step, step < 0.01 ? 1 : 0), "middle"));
  marks.push(caption((left + right) / 2, bottom + 34, axis, "middle"));
  marks.push(shape("text", { transform: `translate(8 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Pages with at most that"));
  for (const [at, { values }] of drawn.entries()) {
    // Of the pages that fall on one pixel, the last decides.
    const heights = new Map(values.map((value, count) => [Math.round(place(value)), bottom - ((count + 1) / values.length) * (bottom - 6)]));
    const d = `M${left} ${bottom}${[...heights].map(([x, y]) => `H${x}V${y.toFixed(1)}`).join("")}H${right}`;
    marks.push(shape("path", { d, fill: "none", stroke: COLOURS[at], "stroke-width": 3 - at / 2 }));
  }
  return chart(title, drawn.map(({ name }, at) => [name, COLOURS[at]]), bottom + 38, marks);
}
