// The sections that every run has below its pages, and the order of all.

function savingsSection() {
  /** @type {Column<RuleSaving>[]} */
  const sizes = [
    { title: "Responses", value: (row) => row.records, kind: "minor" },
    bytesColumn("Their bytes", (row) => row.bytes),
    { title: "Loaded by those", value: (row) => row.loaded_records, kind: "minor" },
    bytesColumn("Bytes that they load", (row) => row.loaded_bytes),
  ];
  /** @type {Column<RuleSaving>} */
  const rule = { title: "Rule", value: (row) => row.rule, show: (row) => [clipped(row.rule ?? ""), aside(`${row.list?.replace(/.*\//, "")}: ${row.category}`)], kind: "wide" };
  const sites = [...Map.groupBy(report.pages, ({ site }) => site)].map(([site, pages]) => {
    const [before, after] = pages.reduce(([before, after], { total_bytes: own }) => [before + own.before, after + own.after], [0, 0]);
    return { site, pages: pages.length, before, after };
  });
  const bySite = table(
    "Sites",
    sites.length > 1 ? sites.sort((a, b) => b.before - a.before) : [],
    [
      { title: "Site", value: ({ site }) => site, kind: "wide" },
      { title: "Pages", value: ({ pages }) => pages, kind: "minor" },
      bytesColumn("Before", ({ before }) => before),
      bytesColumn("After", ({ after }) => after, "minor"),
      shareColumn("Saved", saved),
    ],
    { text: ({ site }) => site },
  );
  const parts = [
    titled("By category", table("Categories", report.storage.by_category, [{ title: "Category", value: (row) => row.category }, ...sizes])),
    titled("By rule", table("Rules", report.storage.by_rule, [rule, ...sizes], { text: (row) => `${row.rule} ${row.list} ${row.category}` })),
    titled("By script", scriptsTable(report.scripts)),
    titled("By site", bySite),
  ];
  return parts.some(Boolean) && section("Savings", parts);
}

function gapsSection() {
  const unmeasured = (evaluation?.unmeasured ?? []).map(({ url, measure, reason }) => ({ url, reason: `${measure}: ${reason}` }));
  const parts = Object.entries({ Inputs: inputFaults(), "Not measured": unmeasured, "Lost since the earlier run": report.lost, "Archived in part": report.truncated, "Pages left out": report.left_out });
  const tables = parts.map(([title, rows]) => titled(title, reasonsTable(title, rows)));
  return tables.some(Boolean) && section("Gaps", tables);
}

function methodSection() {
  const method = evaluation?.method;
  const machine = method?.machine;
  const facts = Object.entries({
    Software: [report.software, method?.commit && `commit ${method.commit}`, report.browser].filter(Boolean).join(", "),
    Command: method && ["leanwarc", ...method.command].join(" "),
    Ended: method?.date,
    Seed: method && `${method.seed}`,
    Recording: method?.recording,
    Machine: machine && [machine.processor, counted(machine.cores, "core"), machine.memory_bytes && bytes(machine.memory_bytes), machine.system].filter(Boolean).join(", "),
  });
  const lists = report.filter_lists.map(({ name, rules, digest }) => ["List", `${name}, ${counted(rules, "rule")}, ${digest}`]);
  return section("Method", element("dl", {}, [...facts, ...lists].flatMap(([name, value]) => (value ? [element("dt", {}, name), element("dd", {}, value)] : []))));
}

function showReport() {
  const counts = [...Map.groupBy(report.pages, (page) => (lacksParts(page) ? "lacking parts" : page.status))].map(([status, pages]) => `${decimal(pages.length)} ${status.replace("-", " ")}`);
  const measures = evaluation ? [storageSection(evaluation), throughputSection(evaluation), fidelitySection(evaluation)] : [];
  const sections = [armsSection(), snapshotsSection(), whereBytesWent(), distributions(), pagesSection(), ...measures, actionsSection(), savingsSection(), gapsSection(), methodSection()];
  const links = sections.slice(4).map((part) => part && element("a", { href: `#${part.id}` }, part.firstChild?.textContent));
  const unobserved = report.unobserved.length ? `; ${decimal(report.unobserved.length)} more were not visited` : "";
  const count = `${counted(report.pages.length, "page")}${counts.length ? ": " : ""}${counts.join(", ")}${unobserved}`;
  const header = element("header", {}, element("div", {}, element("h1", {}, `leanwarc ${report.command}`), element("p", { class: "note" }, count)), element("nav", {}, links));
  document.body.append(element("main", {}, header, headline(), sections[0], warnings(), sections.slice(1)));
}

showReport();
