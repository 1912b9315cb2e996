// How the storage of an evaluation grows as snapshots of its pages are added.

/** @type {[string, string, "undeduped_bytes" | "bytes" | "packed_bytes"][]} The name of each line, its arm and its size. */
const GROWTH_LINES = [
  ["Every copy", "baseline", "undeduped_bytes"],
  ["Deduplicated", "baseline", "bytes"],
  ["Filtered", "all-lists", "bytes"],
  ["Pruned", "pruned-unfiltered", "bytes"],
  ["Filtered, pruned", "pruned", "bytes"],
  ["Packed", "baseline", "packed_bytes"],
  ["All together", "pruned", "packed_bytes"],
];

/** @param {SnapshotStorage[]} rows */
function growthChart(rows) {
  const [left, right, bottom] = [66, CHART_WIDTH - 116, 250];
  const counts = [...new Set(rows.map(({ snapshots }) => snapshots))];
  const most = Math.max(...rows.map((row) => row.undeduped_bytes));
  /** @param {number} count */
  const xOf = (count) => left + ((count - 1) / (Math.max(...counts) - 1)) * (right - left);
  /** @param {number} size */
  const yOf = (size) => bottom - (size / most) * (bottom - 10);
  const sizes = [0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(share * most));
  const axes = [
    ...sizes.flatMap((size) => [shape("path", { d: `M${left} ${yOf(size)}H${right}`, stroke: "#e1e5ea" }), caption(left - 9, yOf(size) + 4, bytes(size), "end")]),
    ...counts.map((count) => caption(xOf(count), bottom + 20, `${count}`, "middle")),
    caption((left + right) / 2, bottom + 38, "Snapshots of each page", "middle"),
  ];
  const lines = GROWTH_LINES.map(([name, arm, size], at) => {
    const points = rows.filter((row) => row.arm === arm).map((row) => [xOf(row.snapshots), yOf(row[size])]);
    const colour = COLOURS[at === 6 ? 7 : at];
    return { name, colour, x: right, y: points.at(-1)?.[1] ?? bottom, path: shape("path", { d: `M${points.join("L")}`, fill: "none", stroke: colour, "stroke-width": 2 }) };
  });
  return chart("Storage against the number of snapshots", [], 292, [...axes, ...lines.map(({ path }) => path), ...pointLabels(lines, right, bottom)]);
}

function snapshotsSection() {
  const rows = evaluation?.storage_by_snapshots ?? [];
  if (!rows.length) return null;
  const all = rows.filter(({ snapshots }) => snapshots === rows.at(-1)?.snapshots);
  const sizes = table("All snapshots by arm", all, [ARM, bytesColumn("Every copy", (row) => row.undeduped_bytes), bytesColumn("Deduplicated", (row) => row.bytes), bytesColumn("Packed", (row) => row.packed_bytes)]);
  return section("Repeat crawls", element("p", { class: "note" }, "Snapshot N is the Nth capture of each page. All lines but the highest are deduplicated. The table is for all snapshots."), growthChart(rows), sizes);
}
