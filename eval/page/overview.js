// The top of the report: its headline figures, where the bytes went, and how the pages differ.

/** @type {Record<string, string>} */
const TYPES = { html: "HTML", script: "Scripts", style: "CSS", image: "Images", font: "Fonts", media: "Media", data: "Data", other: "Other", metadata: "Requests and notes" };

/**
 * @param {string} title
 * @param {string} figure
 * @param {...Content} notes
 */
const card = (title, figure, ...notes) => element("div", { class: "card" }, element("h2", {}, title), element("strong", {}, figure), notes.map(aside));

/** @param {Estimate | null | undefined} estimate */
const confidence = (estimate) => interval(estimate) && `95% interval: ${interval(estimate)}`;

/**
 * @param {string} title
 * @param {Size} size
 * @param {Estimate | null | undefined} estimate
 */
function sizeCard(title, size, estimate) {
  const share = saved(size);
  const figure = share ? `${percent(Math.abs(share))} ${share > 0 ? "less" : "more"}` : size.after > size.before ? "All new" : "No change";
  return card(title, figure, `${bytes(size.before)} to ${bytes(size.after)}`, confidence(estimate));
}

/** The WARC files against what the run has started from: its inputs, or else all that it fetched. */
function fromStart() {
  const { input_bytes: inputs, removed_by_deduplication: repeats, total_bytes: total } = report.storage;
  return evaluation ? total : { ...total, before: inputs ?? total.before + (repeats ?? 0) };
}

/** What is saved by someone who keeps the remainder too. */
function netCard() {
  const [total, remainder] = [fromStart(), report.storage.remainder_bytes];
  return typeof remainder === "number" && sizeCard("With the remainder", { ...total, after: total.after + remainder }, undefined);
}

/** How much longer all stages take than the capture of the baseline. */
function speedCard() {
  const [baseline, filtered, pruned] = ["baseline", "all-lists", "pruned"].map((name) => report.headline?.arms.find(({ arm }) => arm === name));
  const [speed, capture, speedup] = [pruned?.pages_a_minute, baseline?.pages_a_minute, filtered?.relative_speed];
  if (!speed) return null;
  if (!capture) return card("Whole pipeline", `${precise(speed.value)} pages`, "a minute");
  const notes = [`as long as a plain capture: ${precise(speed.value)} pages a minute against ${precise(capture.value)}`, speedup && `Capture alone is ${decimal(speedup.value, 2)} times as fast with filters.`];
  return card("Whole pipeline", `${precise(capture.value / speed.value)} times`, ...notes);
}

function headline() {
  const pruned = report.headline?.arms.find(({ arm }) => arm === "pruned");
  const [filtering, pruning] = ["filtering", "pruning"].map((cause) => evaluation?.summary.behaviour.find(({ comparison }) => comparison === cause));
  const stages = filtering && pruning && `Filtering alone leaves ${filtering.intact_visits}, and pruning alone ${pruning.intact_visits}.`;
  const verified = report.pages.filter((page) => page.verified);
  const putBack = verified.reduce((count, page) => count + (page.verified?.put_back.length ?? 0), 0);
  return element(
    "div",
    { class: "cards" },
    sizeCard("Scripts", report.storage.js_bytes, pruned?.js_saving),
    sizeCard("Whole archive", fromStart(), pruned?.saving),
    netCard(),
    pruned?.intact && card("Intact visits", percent(pruned.intact.value), `${pruned.intact_visits} of ${decimal(pruned.visits)}, against the baseline`, confidence(pruned.intact), stages),
    speedCard(),
    !pruned?.intact && verified.length && card("Checked after pruning", counted(verified.length, "page"), `${counted(putBack, "function")} put back`),
  );
}

/** @param {Page} page */
const lacksParts = (page) => page.status === "ok" && page.failed_parts.length > 0;

const FAULTS_SHOWN = 3;

/** What is wrong with the inputs: first their errors, then their warnings. */
const inputFaults = () => [
  ...report.inputs.flatMap(({ path, errors }) => errors.map((reason) => ({ url: path, reason }))),
  ...report.inputs.flatMap(({ path, warnings = [] }) => warnings.map((reason) => ({ url: path, reason }))),
];

/** All that makes the figures less than the whole truth. */
function warnings() {
  const faults = inputFaults();
  const failed = report.pages.filter(({ status }) => status === "failed").length;
  const lacking = report.pages.filter(lacksParts).length;
  const unmeasured = new Set(evaluation?.unmeasured.map(({ page }) => page)).size;
  const texts = [
    ...faults.slice(0, FAULTS_SHOWN).map(({ reason }) => reason),
    faults.length > FAULTS_SHOWN && `The inputs have ${decimal(faults.length)} errors and warnings in all. They are listed under Gaps.`,
    report.headline?.caveat && `There are ${report.headline.caveat}.`,
    failed && `${counted(failed, "page")} failed. They come first in the table of pages.`,
    lacking && `Styles, scripts or images of their own failed on ${counted(lacking, "page")}. The table of pages marks them.`,
    report.lost.length && `Since the earlier run, ${counted(report.lost.length, "page")} lost parts or text. They are listed under Gaps.`,
    unmeasured && `Not every measure could be taken of ${counted(unmeasured, "page")}. They are listed under Gaps.`,
    report.stopped_by && `The crawl stopped at --max-${report.stopped_by}.`,
    report.truncated.length && `The archive has only a part of ${counted(report.truncated.length, "response")}. They are listed under Gaps.`,
  ];
  return texts.map((text) => text && element("p", { class: "warning" }, text));
}

const FATES = ["Kept", "Cut by pruning", "Dropped by filters", "Added pins and notes", "Repeats", "In the earlier run", "Compression and headers", "Added by exploring"];

/**
 * A bar of what has become of some bytes.
 * @param {string} name
 * @param {Size} size
 * @param {number} start What there was at first.
 */
function fateOf(name, { before, after, added, removed_by_filtering: filtered, removed_by_pruning: cut, removed_by_earlier_run: earlier }, start = before, repeats = 0, explored = 0) {
  const values = [after - added - explored, cut, filtered ?? 0, added, repeats, earlier, start - before - repeats, explored];
  return { name, figure: `${bytes(start)} to ${bytes(after)}`, values, of: values.reduce((sum, value) => sum + Math.max(value, 0), 0) };
}

function whereBytesWent() {
  const { js_bytes: scripts, total_bytes: total, by_type: types, input_bytes: inputs, removed_by_deduplication: repeats, added_by_exploring: explored } = report.storage;
  const fates = [fateOf(inputs === null ? "All that was fetched" : "The inputs", total, inputs ?? total.before + (repeats ?? 0), repeats ?? 0, explored ?? 0), fateOf("Distinct scripts", scripts)];
  /** @type {[string, (type: string) => number | undefined][]} */
  const forms = evaluation?.storage.map(({ arm, by_type: own }) => [arm, (type) => own[type]?.bytes]) ?? [
    ["Before", (type) => types[type]?.before],
    ["After", (type) => types[type]?.after],
  ];
  const bars = forms.map(([name, sizeOf]) => {
    const values = Object.keys(TYPES).map((type) => sizeOf(type) ?? 0);
    return { name, figure: bytes(values.reduce((a, b) => a + b)), values };
  });
  const isLive = total.removed_by_filtering === null;
  return section(
    "Where the bytes went",
    element("p", { class: "note" }, "Sizes are compressed. By type, equal bodies count once.", isLive && " A crawl never fetches what it blocks, so what filtering saved is not measured."),
    element(
      "div",
      { class: "charts" },
      barChart("What became of the bytes", FATES, fates, bytes),
      barChart("Bytes on disk by type", Object.values(TYPES), bars, bytes),
    ),
  );
}

function distributions() {
  /** @type {Comparison[]} */
  const comparisons = ["filtering", "pruning", "noise"];
  /** @param {Comparison} comparison */
  const changed = (comparison) => evaluation?.pages.map(({ screenshots }) => screenshots.find((shot) => shot.comparison === comparison)?.changed) ?? [];
  const charts = [
    cumulativeChart("Savings of each page", "Share of the page's bytes that is saved", [
      ["Scripts", report.pages.map((page) => saved(page.js_bytes))],
      ["All bytes", report.pages.map((page) => saved(page.total_bytes))],
    ]),
    cumulativeChart("Screenshot of each page", "Share of its pixels that has changed", comparisons.map((comparison) => [COMPARISONS[comparison], changed(comparison)])),
  ];
  return charts.some(Boolean) && section("Distributions", element("div", { class: "charts" }, charts));
}
