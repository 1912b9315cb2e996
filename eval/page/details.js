// The table of pages, and all that is known of one page.

/** @typedef {{ page: Page, scores: PageScores | undefined, gaps: Evaluation["unmeasured"] }} PageRow */

/** @param {string} timestamp */
const dateOf = (timestamp) => timestamp.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3 $4:$5");

/**
 * @param {PageRow} row
 * @param {Comparison} comparison
 */
const changedBy = ({ scores }, comparison) => scores?.screenshots.find((shot) => shot.comparison === comparison)?.changed;

/**
 * Higher is worse: failures, then alarms of pruning, of filtering, pages kept whole, and those that save least.
 * @param {PageRow} row
 */
function badness(row) {
  const { page, scores, gaps } = row;
  const alarms = ["pruning", "filtering"].map((cause) => scores?.alarms.filter((alarm) => alarm.startsWith(cause)).length ?? 0);
  const changed = (changedBy(row, "pruning") ?? 0) + (changedBy(row, "filtering") ?? 0);
  return [+(page.status === "failed"), +gaps.some((gap) => gap.is_failure), ...alarms, +(page.failed_parts.length > 0), +(page.status !== "ok"), changed, -(saved(page.js_bytes) ?? 1)];
}

/** @param {PageRow} row */
const badges = ({ page, scores, gaps }) => [
  lacksParts(page) ? element("span", { class: "badge kept-whole" }, "lacking parts") : element("span", { class: `badge ${page.status}` }, page.status),
  gaps.length && element("span", { class: "badge kept-whole" }, "unmeasured"),
  ...(scores?.alarms ?? []).map((alarm) => element("span", { class: `badge ${alarm.startsWith("pruning") ? "failed" : "alarm"}` }, alarm)),
];

function pagesSection() {
  const gaps = Map.groupBy(evaluation?.unmeasured ?? [], ({ page }) => page);
  const ranked = report.pages.map((page, at) => ({ page, scores: evaluation?.pages[at], gaps: gaps.get(at) ?? [] })).map((row) => ({ row, rank: badness(row) }));
  ranked.sort((a, b) => b.rank.map((own, at) => own - a.rank[at]).find(Boolean) ?? 0);
  const places = new Map(ranked.map(({ row }, at) => [row, `${at}`.padStart(9, "0")]));
  /** @param {PageRow} row */
  const name = (row) => [button(row.page.url, () => showPage(row), { class: "link" }), aside([dateOf(row.page.timestamp), row.page.title].filter(Boolean).join(" · "))];
  /** @type {Column<PageRow>[]} */
  const columns = [
    { title: "Page", value: ({ page }) => page.url, show: name, kind: "wide" },
    { title: "State", value: (row) => places.get(row), show: badges },
    bytesColumn("Before", ({ page }) => page.total_bytes.before, "minor"),
    bytesColumn("After", ({ page }) => page.total_bytes.after, "minor"),
    shareColumn("Saved", ({ page }) => saved(page.total_bytes), "minor"),
    shareColumn("Scripts saved", ({ page }) => saved(page.js_bytes)),
    { title: "Blocked", value: ({ page }) => page.blocked.length, kind: "minor" },
    { title: "Missing", value: ({ page }) => page.missing.length, kind: "minor" },
  ];
  /** @type {Record<string, (row: PageRow) => unknown>} */
  const views = { "All pages": () => true, Failed: ({ page }) => page.status === "failed", "Lacking parts": ({ page }) => page.failed_parts.length, "Kept whole": ({ page }) => page.status === "kept-whole" };
  if (evaluation?.summary.screenshots.length) {
    columns.splice(6, 2, shareColumn("Pixels, filtering", (row) => changedBy(row, "filtering"), "minor"), shareColumn("Pixels, pruning", (row) => changedBy(row, "pruning"), "minor"));
    for (const cause of ["pruning", "filtering"]) views[`Alarm of ${cause}`] = ({ scores }) => scores?.alarms.some((alarm) => alarm.startsWith(cause));
  }
  const pages = table("Pages", [...places.keys()], columns, { text: ({ page }) => `${page.url} ${page.title ?? ""} ${page.reason ?? ""}`, views });
  const note = "The worst come first. Pages that use the same body share its bytes. Choose a page for its details.";
  return section("Pages", element("p", { class: "note" }, pages ? note : "No page was found."), pages);
}

/** @type {[keyof Split, string][]} */
const SPLIT_PARTS = [
  ["ran", "ran"],
  ["handlers", "kept for handlers"],
  ["branches", "kept for branches"],
  ["callbacks", "kept for callbacks"],
  ["read", "read as source"],
  ["elsewhere", "kept for other shards or runs"],
  ["short", "too short to cut"],
  ["cut", "cut"],
  ["white_space", "white space"],
];

/** @param {Script} script */
function describeScript({ url, digest, inline, kept_whole: why }) {
  const split = report.splits[digest];
  const parts = SPLIT_PARTS.flatMap(([key, label]) => (split?.[key] ? `${bytes(split[key])} ${label}` : []));
  return [clipped(url), aside(inline && "Inline"), aside(why && `Whole: ${why}`), aside(split && `Uncompressed: ${parts.join(", ")}`)];
}

/** @param {Script[]} scripts */
const scriptsTable = (scripts) =>
  table(
    "Scripts",
    scripts,
    [
      { title: "Script", value: ({ url }) => url, show: describeScript, kind: "wide" },
      bytesColumn("Before", ({ before }) => before),
      bytesColumn("After", ({ after }) => after, "minor"),
      shareColumn("Cut", saved),
      { title: "Functions cut", value: ({ cuts }) => cuts, kind: "minor" },
    ],
    { text: ({ url }) => url },
  );

/**
 * @param {string} name
 * @param {(Filtered & Partial<Dropped>)[]} requests
 */
const filteredTable = (name, requests) =>
  table(
    name,
    requests,
    [
      { title: "Request", value: ({ url }) => url, show: ({ url, loaded_by: by }) => [clipped(url), aside(by && `Loaded only by ${by}`)], kind: "wide" },
      { title: "Rule", value: ({ rule }) => rule, show: ({ rule, list, reason }) => [clipped(rule), aside(`${list.replace(/.*\//, "")}: ${reason}`)], kind: "wide" },
      { title: "Size", value: (row) => row.stored_bytes, show: ({ stored_bytes: size }) => size !== undefined && bytes(size), kind: "minor" },
    ],
    { text: ({ url, rule }) => `${url} ${rule}` },
  );

/**
 * @param {string} name
 * @param {Missing[]} rows
 */
const reasonsTable = (name, rows) =>
  table(name, rows, [{ title: "Where", value: ({ url }) => url, kind: "wide" }, { title: "Why", value: ({ reason }) => reason, kind: "wide" }], { text: ({ url, reason }) => `${url} ${reason}` });

/** @param {PageRow} row */
function picturesOf({ page, scores }) {
  const { before, after = page.screenshot, difference } = scores?.pictures ?? {};
  const figures = Object.entries({ Before: before, After: after, Difference: difference }).map(([name, src]) =>
    src && element("figure", {}, element("figcaption", {}, name), element("a", { href: src, target: "_blank" }, element("img", { src, alt: `${name}: ${page.url}` }))),
  );
  const note = scores?.screenshots.map((shot) => `${COMPARISONS[shot.comparison]}: ${percent(shot.changed, 2)} of the pixels, SSIM ${decimal(shot.ssim, 4)}.`).join(" ");
  return after && titled("Pictures", element("div", { class: "pictures" }, figures), note && `${note} Red has changed; amber changes in the baseline too.`);
}

/** @param {PageScores["visits"]} visits */
function findingsTable(visits) {
  const rows = visits.flatMap(({ comparison, visit, device, layout, behaviour }) => {
    /** @param {string} change */
    const named = (change) => (/** @type {NamedElement} */ { name, step, count }) => `${change} ${step ? `after action ${step}` : "at load"}: ${name}${count > 1 ? ` (${count})` : ""}`;
    const findings = [
      behaviour.reached_removed && "It calls a removed function",
      behaviour.broke_off && `It broke off: ${behaviour.broke_off}`,
      behaviour.text_difference?.replace(/^i/, "I"),
      ...behaviour.new_errors.map((error) => `It throws ${error}`),
      ...behaviour.new_failed_requests.map((url) => `Its request fails: ${url}`),
      ...layout.missing_elements.map(named("Missing")),
      ...layout.moved_elements.map(named("Moved or resized")),
      layout.added && `It has ${counted(layout.added, "element")} more`,
    ];
    return findings.flatMap((finding) => (finding ? [{ comparison, visit: `${visit}, ${device}`, finding }] : []));
  });
  rows.sort((a, b) => b.comparison.localeCompare(a.comparison));
  return table("Findings", rows, [{ title: "Finding", value: (row) => row.finding, kind: "wide" }, COMPARISON, { title: "Visit", value: (row) => row.visit, kind: "minor" }], {
    text: (row) => `${row.finding} ${row.comparison}`,
  });
}

/** @param {PageRow} row */
function showPage(row) {
  const { page, scores, gaps } = row;
  const { total_bytes: total, js_bytes: scripts, explored, verified } = page;
  const dropped = page.dropped.map((at) => report.dropped[at]);
  const urls = new Set(dropped.map(({ url }) => url));
  const facts = [
    `Captured ${dateOf(page.timestamp)} UTC.`,
    `${bytes(total.before)} to ${bytes(total.after)}, of which scripts ${bytes(scripts.before)} to ${bytes(scripts.after)}.`,
    explored && explored.extent !== "full" && `${explored.extent === "shared" ? "All" : "Most"} of its widgets were explored on other pages with the same scripts.`,
    explored && explored.extent !== "shared" && `Explored with ${counted(explored.actions, "action")} in ${counted(explored.loads, "load")}${explored.cut_short ? ", which did not try every control" : ""}.`,
    verified && `Checked in ${counted(verified.visits, "visit")}, with ${counted(verified.put_back.length, "function")} put back.`,
    ...actionsOn(page.url),
  ];
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { "aria-label": page.url, closedby: "any" },
    element("header", {}, element("h2", {}, page.title ?? page.url), button("Close", () => dialog.close())),
    element("p", { class: "wide" }, page.url),
    element("p", {}, badges(row), " ", facts.filter(Boolean).join(" ")),
    [page.reason, ...gaps.map(({ measure, reason }) => `Not measured: ${measure}; ${reason}`)].map((text) => text && element("p", { class: "warning" }, text)),
    picturesOf(row),
    titled("What differs", findingsTable(scores?.visits ?? [])),
    titled("Dropped requests", filteredTable("Dropped requests", [...dropped, ...page.blocked.filter(({ url }) => !urls.has(url))])),
    titled("Kept despite a rule", filteredTable("Kept despite a rule", page.spared)),
    titled("Scripts", scriptsTable(page.scripts.map((at) => report.scripts[at]))),
    titled("Requests with no answer", reasonsTable("Requests with no answer", page.missing)),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
