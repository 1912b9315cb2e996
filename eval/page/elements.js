// Makes elements and writes numbers. What a page or a list has said only ever becomes text. The files of this folder
// run as one script.

/** @type {RunReport} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const evaluation = report.evaluation;

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | number>} attributes
 * @param {(Content | Content[])[]} contents
 */
function filled(made, attributes, contents) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  for (const content of contents.flat()) if (content) made.append(content);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Content | Content[])} contents
 */
const element = (tag, attributes, ...contents) => filled(document.createElement(tag), attributes, contents);

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Record<string, string>} attributes
 */
function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {Content} text */
const aside = (text) => text && element("small", {}, text);

/**
 * A long text shows its first lines, and all of itself once it is chosen.
 * @param {string} text
 */
const clipped = (text) => (text.length < 60 ? text : element("span", { class: "clipped", tabindex: 0, title: text }, text));

/**
 * @param {string} title
 * @param {...(Content | Content[])} contents
 */
const section = (title, ...contents) => element("section", { id: title.toLowerCase().replaceAll(" ", "-") }, element("h2", {}, title), ...contents);

/**
 * @param {number} number
 * @param {number} digits
 */
const decimal = (number, digits = 0) => number.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${decimal(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} size */
function bytes(size) {
  const power = Math.min(Math.floor(Math.log10(Math.abs(size) || 1) / 3), 4);
  return power > 0 ? `${decimal(size / 1000 ** power, 1)} ${"kMGT"[power - 1]}B` : `${decimal(size)} B`;
}

/**
 * @param {number | null | undefined} share
 * @param {number} digits
 */
const percent = (share, digits = 1) => (typeof share === "number" ? `${decimal(share * 100, digits)}%` : "");

/** @param {Change} change */
const saved = ({ before, after }) => (before ? 1 - after / before : null);

/**
 * @param {Estimate | null | undefined} estimate
 * @param {(value: number) => string} write
 */
function interval(estimate, write = percent) {
  const [low, high] = typeof estimate?.low === "number" ? [write(estimate.low), write(estimate.high ?? 0)] : [];
  return low === high ? "" : `${low} to ${high}`;
}

/**
 * @param {Estimate | null | undefined} estimate
 * @param {(value: number) => string} write
 */
const estimated = (estimate, write = percent) => (estimate ? [write(estimate.value), aside(interval(estimate, write))] : []);
