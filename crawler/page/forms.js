// Fills in forms with values that they accept, so that the code behind their validation runs.

const SENDERS = "button,[role=button],input:is([type=submit],[type=image],[type=button])";
/** For each value, the words in a field's type, name or label that ask for it. The words are model-labelled. */
const VALUES = /** @type {const} */ ([
  ["reader@example.org", /mail/i],
  ["https://example.org/", /url|website/i],
  ["Reader-2020-x!", /pass/i],
  ["2025550123", /\btel|phone|mobile/i],
  ["12345", /zip|postal|code/i],
  ["2020-01-01T12:00", /datetime/i],
  ["2020-01-01", /date/i],
  ["2020-01", /month/i],
  ["2020-W01", /week/i],
  ["12:00", /time/i],
  ["12", /number|amount|quantity/i],
]);

/**
 * The fields of an element's form. Many pages have no form element, and keep the fields close by.
 * @param {Element} element
 * @returns {HTMLInputElement[]}
 */
function fieldsBeside(element) {
  const { form } = /** @type {HTMLInputElement} */ (element);
  let around = form ?? element.parentElement;
  for (let up = form ? 0 : 2; up > 0 && around && !around.querySelector("input,textarea"); up--) around = around.parentElement;
  const fields = /** @type {HTMLInputElement[]} */ ([...(around?.querySelectorAll("input,textarea,select") ?? [])]);
  return fields.filter((field) => !field.matches(`${SENDERS},[type=hidden],[type=file],[type=reset],:disabled,[readonly]`) && !isNeverClicked(field));
}

/**
 * React takes a value for new only if it has not gone through the setter that it puts on the element.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
const setValue = (field, value) => Reflect.set(Object.getPrototypeOf(field), "value", value, field);

/** @param {HTMLInputElement} field */
function fillField(field) {
  if (field.type === "checkbox" || field.type === "radio") {
    if (!field.checked) field.click();
    return;
  }
  // One that no reader sees is a trap for robots.
  if (!isShown(field)) return;
  const words = `${field.type} ${field.name} ${field.id} ${field.autocomplete} ${field.placeholder} ${field.inputMode}`;
  const asked = VALUES.filter(([, asks]) => asks.test(words)).map(([value]) => value);
  const options = [...field.querySelectorAll("option:enabled")].map((option) => /** @type {HTMLOptionElement} */ (option).value);
  const text = "A reader".padEnd(field.localName === "textarea" ? 40 : field.minLength, " writes");
  for (const value of options.length ? options.reverse() : [...asked, field.min, text, "reader", ...VALUES.map(([value]) => value)]) {
    setValue(field, value);
    if (field.value && field.validity.valid) break;
  }
  for (const type of ["input", "change", "focusout"]) invoke(dispatch, field, [new Event(type, { bubbles: true })]);
}

/**
 * Fills in the fields that belong with a target.
 * @param {string} path
 * @param {string} group
 */
async function fillBeside(path, group) {
  const element = findTarget(path, group);
  for (const field of element ? fieldsBeside(element).slice(0, 50) : []) await asTask(() => fillField(field));
}
