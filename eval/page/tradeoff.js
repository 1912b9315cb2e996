// The headline of an evaluation: each arm's savings against what it breaks and what it costs.

/** @param {number} value */
const precise = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @typedef {{ ticks: number[], share: (value: number) => number, write: (value: number) => string }} Scale `share` runs from 0 to 1 along it. */

/**
 * @param {number[]} values
 * @returns {Scale}
 */
function shareScale(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((size) => most - least <= 5 * size) ?? Math.ceil((most - least) / 5);
  const last = Math.ceil(most / step - 1e-9);
  const first = Math.min(Math.floor(least / step + 1e-9), last - 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
  return { ticks, share: (value) => (value / step - first) / (last - first), write: (value) => percent(value, 0) };
}

/**
 * @param {number[]} values
 * @returns {Scale}
 */
function logarithmicScale(values) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const last = Math.ceil(Math.max(...powers, -3));
  const first = Math.min(Math.floor(Math.min(...powers)), last - 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => 10 ** (first + at));
  return { ticks, share: (value) => Math.min(Math.max((Math.log10(value) - first) / (last - first), 0), 1), write: precise };
}

/** @param {Estimate | null} estimate */
const endsOf = (estimate) => (estimate ? [estimate.value, estimate.low ?? estimate.value, estimate.high ?? estimate.value] : []);

/**
 * Names each point at the right of the panel, with a line to it, so that points which lie on each other are all named.
 * @param {{ x: number, y: number, name: string, colour: string }[]} points
 * @param {number} right
 * @param {number} bottom
 */
function pointLabels(points, right, bottom) {
  const GAP = 14;
  const sorted = points.toSorted((a, b) => a.y - b.y);
  let last = 0;
  return sorted.flatMap(({ x, y, name, colour }, at) => {
    last = Math.min(Math.max(y, last + GAP), bottom - (sorted.length - 1 - at) * GAP);
    return [shape("path", { d: `M${x} ${y}L${right + 10} ${last}h6`, stroke: colour, "stroke-dasharray": "2 2", fill: "none" }), caption(right + 19, last + 4, name)];
  });
}

/**
 * One panel, with a point and its intervals for each arm that has both figures.
 * @param {{ saving: Estimate | null, across: Estimate | null, arm: string }[]} points
 * @param {Scale} up
 * @param {Scale} across
 * @param {string} axis
 * @param {number} width
 */
function scatterPanel(points, up, across, axis, width) {
  const [left, right, bottom] = [56, width - 116, 250];
  /** @param {number} value */
  const xOf = (value) => left + across.share(value) * (right - left);
  /** @param {number} value */
  const yOf = (value) => bottom - up.share(value) * (bottom - 10);
  const marks = [
    ...up.ticks.flatMap((tick) => [shape("path", { d: `M${left} ${yOf(tick)}H${right}`, stroke: "#e1e5ea" }), caption(left - 9, yOf(tick) + 4, up.write(tick), "end")]),
    ...across.ticks.flatMap((tick) => [shape("path", { d: `M${xOf(tick)} 10V${bottom}`, stroke: "#e1e5ea" }), caption(xOf(tick), bottom + 20, across.write(tick), "middle")]),
    caption((left + right) / 2, bottom + 38, axis, "middle"),
    shape("text", { transform: `translate(8 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Share of all bytes saved"),
  ];
  /** @type {Parameters<typeof pointLabels>[0]} */
  const placed = [];
  const dots = points.flatMap((point, at) => {
    if (!point.saving || !point.across) return [];
    const [[x, ...xs], [y, ...ys]] = [endsOf(point.across).map(xOf), endsOf(point.saving).map(yOf)];
    marks.push(shape("path", { d: `M${xs[0]} ${y}H${xs[1]}M${x} ${ys[0]}V${ys[1]}`, stroke: COLOURS[at], opacity: 0.6 }));
    placed.push({ x, y, name: point.arm, colour: COLOURS[at] });
    // Each is smaller than the one before, so that none can hide another.
    const dot = { cx: x, cy: y, r: 11 - at * 1.2, fill: COLOURS[at] };
    return shape("circle", dot, shape("title", {}, `${point.arm}: ${percent(point.saving.value)} saved, at ${across.write(point.across.value)}`));
  });
  return [...marks, ...pointLabels(placed, right, bottom), ...dots];
}

/** @param {ArmFigures[]} arms */
function tradeoffChart(arms) {
  const up = shareScale([0, ...arms.flatMap(({ saving }) => endsOf(saving))]);
  // The baseline is what the others are compared with, and so is intact by definition.
  const whole = arms.some(({ intact }) => intact) ? { value: 1, low: null, high: null } : null;
  const intact = arms.map((arm) => ({ ...arm, across: arm.arm === "baseline" ? whole : arm.intact }));
  const cost = arms.map((arm) => ({ ...arm, across: arm.cpu_seconds_a_page }));
  const panels = [
    whole && scatterPanel(intact, up, shareScale(intact.flatMap(({ across }) => endsOf(across))), "Intact visits, against the baseline", CHART_WIDTH),
    cost.some(({ across }) => across) && scatterPanel(cost, up, logarithmicScale(cost.flatMap(({ across }) => across?.value ?? [])), "CPU seconds a page", CHART_WIDTH),
  ].flatMap((panel) => (panel ? [panel] : []));
  const [right, down] = innerWidth < 1150 ? [0, 300] : [CHART_WIDTH + 20, 0];
  const placed = panels.map((panel, at) => shape("g", { transform: `translate(${at * right} ${at * down})` }, panel));
  const more = panels.length - 1;
  return panels.length && chart("Savings against intact visits and CPU", [], 292 + more * down, placed, CHART_WIDTH + more * right);
}

/** @type {Record<string, string>} */
const ARM_MEANINGS = {
  "no-browser": "Only what markup and style sheets name",
  baseline: "Every record; the others are compared with it",
  "own-lists": "Without what the built-in rules block",
  "all-lists": "Without what any filter list blocks",
  pruned: "Filtered, and without unused functions",
  "pruned-unfiltered": "Without the same functions, and not filtered",
  default: "Pruned at the default level",
  max: "Pruned with no margin",
  once: "Pruned after firing each handler once, as Jawa does",
};

function armsSection() {
  if (!report.headline) return null;
  const { arms, busy } = report.headline;
  /** @type {[string, FigureName, (value: number) => string][]} */
  const figures = [
    ["All bytes saved", "saving", percent],
    ["Scripts saved", "js_saving", percent],
    ["Functions removed", "js_functions", percent],
    ["Spaces removed", "js_white_space", percent],
    ["Intact visits", "intact", percent],
    ["Same layout", "same_layout", percent],
    ["Same picture", "same_screenshot", percent],
    ["CPU seconds a page", "cpu_seconds_a_page", precise],
    ["Pages a minute", "pages_a_minute", precise],
  ];
  const columns = figures.map(([title, name, write]) => estimateColumn(title, (/** @type {ArmFigures} */ arm) => arm[name], write));
  const note = "An arm is one way of archiving the pages. Each is shown against the baseline, with 95% intervals. The bytes that the pins add count against its savings. The cost of a pruned arm is that of all its stages; for the others it is their capture. A blank was not measured.";
  const meanings = element("dl", {}, arms.flatMap(({ arm }) => [element("dt", {}, arm), element("dd", {}, ARM_MEANINGS[arm])]));
  return section("Arms", element("p", { class: "note" }, note), meanings, tradeoffChart(arms), table("Arms", arms, [ARM, ...columns]), busy && element("p", {}, element("strong", {}, `The speeds are too low: ${busy}.`)));
}
