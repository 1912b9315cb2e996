// The tables of an evaluation.

/** @type {Record<Comparison, string>} */
const COMPARISONS = { noise: "Baseline against itself", filtering: "Filtering", pruning: "Pruning" };

/** @type {Column<{ arm: string }>} */
const ARM = { title: "Arm", value: ({ arm }) => arm };
/** @type {Column<{ comparison: Comparison }>} */
const COMPARISON = { title: "Comparison", value: ({ comparison }) => COMPARISONS[comparison] };

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => Estimate | null | undefined} estimate
 * @param {(value: number) => string} write
 * @returns {Column<Row>}
 */
const estimateColumn = (title, estimate, write = percent) => ({ title, value: (row) => estimate(row)?.value, show: (row) => estimated(estimate(row), write) });

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => Spread | null} spread
 * @param {(value: number) => string} write
 * @returns {Column<Row>}
 */
function spreadColumn(title, spread, write) {
  /** @param {Spread | null} own */
  const show = (own) => own && [write(own.median), aside(own.min !== own.max && `${write(own.min)} to ${write(own.max)}`)];
  return { title, value: (row) => spread(row)?.median, show: (row) => show(spread(row)) };
}

/** @param {Evaluation} evaluation */
function storageSection({ summary, storage }) {
  return section(
    "Storage",
    element("p", { class: "note" }, `Savings count against the baseline. Small figures are 95% intervals, from resampling the ${summary.resampled}.`),
    table("Storage by arm", summary.storage, [
      ARM,
      bytesColumn("On disk", (row) => row.bytes),
      estimateColumn("Saved", (row) => row.saving),
      estimateColumn("Of the median page", (row) => row.page_saving?.median),
      bytesColumn("Packed", (row) => storage.find(({ arm }) => arm === row.arm)?.packed_bytes ?? 0),
      bytesColumn("Not deduped", (row) => row.undeduped_bytes),
      bytesColumn("Scripts", (row) => row.js_bytes),
      estimateColumn("Scripts saved", (row) => row.js_saving),
    ]),
  );
}

/** @param {Evaluation} evaluation */
function throughputSection({ summary: { throughput, pruning_pages_a_minute: speed }, method, stages }) {
  const line = method.bytes_a_second ? `${decimal(method.bytes_a_second / 125_000, 1)} Mbit/s` : "no limit on bandwidth";
  const bars = throughput.map(({ arm, pages_a_minute: { median, min, max } }) => ({ name: arm, figure: decimal(median, 1), values: [median], range: [min, max] }));
  const terms = `${counted(method.workers, "page")} at once, a latency of ${method.latency_ms} ms and ${line}`;
  return section(
    "Throughput",
    titled(
      "Capture",
      table("Capture by arm", throughput, [
        ARM,
        spreadColumn("Pages a minute", (row) => row.pages_a_minute, (value) => decimal(value, 1)),
        spreadColumn("Relative speed", (row) => row.speedup, (value) => decimal(value, 2)),
        spreadColumn("CPU seconds", (row) => row.cpu_seconds, (value) => decimal(value, 1)),
        spreadColumn("Requests", (row) => row.requests, decimal),
        spreadColumn("Fetched", (row) => row.fetched_bytes, bytes),
      ]),
      `The median of ${counted(method.repeats, "round")}, with the least and the most; with ${terms}. The pruned arm captures as all-lists does.`,
    ),
    element(
      "div",
      { class: "charts" },
      bars.length && barChart("Pages captured in a minute", [], bars, decimal),
      titled(
        "What the pruned arm costs",
        table("Stages", stages, [
          { title: "Stage", value: ({ stage }) => stage },
          { title: "Seconds", value: ({ cost }) => cost?.seconds, show: ({ cost }) => (cost ? decimal(cost.seconds, 1) : "not measured") },
          { title: "CPU seconds", value: ({ cost }) => cost?.cpu_seconds, show: ({ cost }) => typeof cost?.cpu_seconds === "number" && decimal(cost.cpu_seconds, 1) },
        ]),
        `For all pages, once, with no simulated network${speed ? `: ${decimal(speed, 1)} pages a minute in all` : ""}. Screening loads each page and checks its filters.`,
      ),
    ),
  );
}

/** @type {Column<BehaviourSummary>[]} */
const BEHAVIOUR = [
  { title: "Visits", value: (row) => row.visits },
  estimateColumn("Intact", (row) => row.intact),
  { title: "Reach removed code", value: (row) => row.reached_removed },
  { title: "Have a new error", value: (row) => row.new_errors },
  { title: "Show other text", value: (row) => row.other_text },
  { title: "Have a new failed request", value: (row) => row.new_failed_requests },
];

/** @param {Evaluation} evaluation */
function fidelitySection({ summary: { screenshots, layout, behaviour, switches } }) {
  const parts = [
    titled(
      "Screenshots",
      table("Screenshots", screenshots, [
        COMPARISON,
        { title: "Pages", value: (row) => row.pages },
        { title: "Differ", value: (row) => row.differing_pages },
        estimateColumn("Pixels changed, median", (row) => row.changed.median, (share) => percent(share, 2)),
        estimateColumn("Mean", (row) => row.changed.mean, (share) => percent(share, 2)),
        estimateColumn("SSIM, median", (row) => row.ssim.median, (value) => decimal(value, 4)),
        estimateColumn("Mean", (row) => row.ssim.mean, (value) => decimal(value, 4)),
      ]),
    ),
    titled(
      "Layout",
      table("Layout", layout, [
        COMPARISON,
        { title: "Visits", value: (row) => row.visits },
        { title: "Differ", value: (row) => row.differing_visits },
        { title: "Elements at load", value: (row) => row.elements },
        { title: "Missing at load", value: (row) => row.missing_at_load },
        { title: "Ever missing", value: (row) => row.missing },
        { title: "Ever moved", value: (row) => row.moved },
      ]),
    ),
    titled("Behaviour", table("Behaviour", behaviour, [COMPARISON, ...BEHAVIOUR])),
    titled(
      "Pins and URL matching",
      table("Pins and URL matching", switches, [{ title: "Pins", value: ({ pins }) => (pins ? "on" : "off") }, { title: "Matching up to", value: (row) => row.matching }, ...BEHAVIOUR]),
      "The first visit to each pruned page, against the unpruned page with pins and all matching.",
    ),
  ];
  const note = "Filtering is all-lists against the baseline, so an ad or a notice that is gone counts as a difference. Pruning is pruned against all-lists.";
  return parts.some(Boolean) && section("Fidelity", element("p", { class: "note" }, note), parts);
}
