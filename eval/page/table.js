// A table that can be sorted and searched. It has a few of its rows in the document at a time, so any number is quick.

const ROWS_SHOWN = 25;

/**
 * @template Row
 * @param {string} name
 * @param {Row[]} rows In the order that they have at first.
 * @param {Column<Row>[]} columns
 * @param {{ text?: (row: Row) => string, views?: Record<string, (row: Row) => unknown> }} filters What a search looks
 *   in, and the parts of the rows to choose from.
 */
function table(name, rows, columns, { text, views } = {}) {
  if (!rows.length) return null;
  const state = { rows, start: 0, column: -1, direction: 1 };
  const kinds = columns.map(({ value, kind }) => `${kind ?? ""} ${rows.some((row) => typeof value(row) === "number") ? "number" : ""}`);
  const [body, status] = [element("tbody", {}), element("span", { role: "status" })];
  const search = element("input", { type: "search", placeholder: "Search", "aria-label": `Search: ${name}` });
  const view = element("select", { "aria-label": `Show: ${name}` }, Object.keys(views ?? {}).map((label) => element("option", {}, label)));
  const [back, on] = [button("Previous", () => draw(state.start - ROWS_SHOWN)), button("Next", () => draw(state.start + ROWS_SHOWN))];
  const heads = columns.map(({ title }, at) => element("th", { scope: "col", class: kinds[at] }, button(title, () => sortBy(at))));

  /** @param {number} start */
  function draw(start) {
    const shown = state.rows.slice(start, start + ROWS_SHOWN);
    /** @param {Row} row */
    const cells = (row) => columns.map(({ value, show }, at) => element("td", { class: kinds[at] }, show ? show(row) : written(value(row))));
    body.replaceChildren(...shown.map((row) => element("tr", {}, cells(row))));
    status.textContent = shown.length ? `${decimal(start + 1)} to ${decimal(start + shown.length)} of ${decimal(state.rows.length)}` : "Nothing matches";
    [state.start, back.disabled, on.disabled] = [start, start === 0, start + shown.length >= state.rows.length];
  }

  function choose() {
    const [words, isInView] = [search.value.toLowerCase().split(/\s+/).filter(Boolean), views?.[view.value] ?? (() => true)];
    state.rows = rows.filter((row) => isInView(row) && words.every((word) => text?.(row).toLowerCase().includes(word)));
    if (state.column >= 0) {
      const keyed = state.rows.map((row) => ({ row, key: columns[state.column].value(row) ?? "" }));
      // Empty cells come last in either direction.
      keyed.sort(({ key: a }, { key: b }) => Number(a === "") - Number(b === "") || state.direction * (Number(a > b) - Number(a < b)));
      state.rows = keyed.map(({ row }) => row);
    }
    draw(0);
  }

  /** @param {number} column */
  function sortBy(column) {
    [state.direction, state.column] = [column === state.column ? -state.direction : 1, column];
    for (const [at, head] of heads.entries()) head.ariaSort = at === column ? (state.direction > 0 ? "ascending" : "descending") : null;
    choose();
  }

  for (const control of [search, view]) control.addEventListener("input", choose);
  draw(0);
  const isLong = rows.length > ROWS_SHOWN;
  return element(
    "div",
    { class: "table" },
    (views || (isLong && text)) && element("p", { class: "controls" }, search, views && view),
    element("div", { class: "pane" }, element("table", { "aria-label": name }, element("thead", {}, element("tr", {}, heads)), body)),
    (views || isLong) && element("p", { class: "controls" }, isLong && back, isLong && on, status),
  );
}

/** @param {string | number | null | undefined} value */
const written = (value) => (typeof value === "number" ? decimal(value) : value && clipped(value));

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {"minor"} [kind]
 * @returns {Column<Row>}
 */
const bytesColumn = (title, value, kind) => ({ title, value, show: (row) => bytes(value(row)), kind });

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null | undefined} value
 * @param {"minor"} [kind]
 * @returns {Column<Row>}
 */
const shareColumn = (title, value, kind) => ({ title, value, show: (row) => percent(value(row)), kind });

/**
 * A heading with its table, or nothing.
 * @param {string} title
 * @param {Content} content
 * @param {string} [note]
 */
const titled = (title, content, note) => content && element("div", {}, element("h3", {}, title), note && element("p", { class: "note" }, note), content);
