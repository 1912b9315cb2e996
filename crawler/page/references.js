// What a frame names and says, for a crawl to follow and to keep.

const NAMING = /^(.*href|.*src|.*srcset|poster|background|data|style|rel|as|type|http-equiv|content)$/;
/** On a link, these may tell that it acts. */
const LABELLING = /^(.*-(method|confirm|delete)|title|aria-label)$/;
/** @param {string} name */
const isNaming = (name) => name !== "class" && NAMING.test(name);
/** @type {(name: string, value: string) => boolean} A `srcset` may go on to real URLs after a placeholder. */
const isInline = (name, value) => value.startsWith("data:") && !name.endsWith("srcset");
/** @type {{ changes: number, roots: (Document | ShadowRoot)[], styles: HTMLStyleElement[] }} Rules change unobserved. */
const searched = { changes: -1, roots: [], styles: [] };
/** @type {Set<string>} */
const reportedElements = new OwnSet();

/**
 * Scripts may add rules that no text holds.
 * @param {CSSStyleSheet | null | undefined} sheet
 */
const rulesOf = (sheet) => [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("\n");

/** The elements that may name URLs, and have not been given before as they are now. */
function references() {
  /** @type {{ name: string, attributes: Record<string, string>, text: string }[]} */
  const elements = [];
  /**
   * @param {string} name
   * @param {string[][]} pairs
   * @param {string} text
   */
  const add = (name, pairs, text) => {
    const key = `${name} ${pairs} ${text}`;
    if (!reportedElements.has(key)) elements.push({ name, attributes: Object.fromEntries(pairs), text });
    reportedElements.add(key);
  };
  if (watchDocument() || searched.changes !== changes.total) {
    Object.assign(searched, { changes: changes.total, roots: [document], styles: [] });
    walk((element) => {
      const shadow = shadowOf(element);
      if (shadow) searched.roots.push(shadow);
      if (element instanceof HTMLStyleElement) searched.styles.push(element);
      const pairs = attributesOf(element).filter(isNaming).map((name) => [name, element.getAttribute(name) ?? ""]);
      const naming = pairs.filter(([name, value]) => !isInline(name, value) && (name !== "style" || /url\(|-set\(/i.test(value)));
      if (!naming.length) return;
      const isLink = element.localName === "a" || element.localName === "area";
      const labels = isLink ? attributesOf(element).filter((name) => LABELLING.test(name)) : [];
      const text = isLink ? element.textContent?.trim() || element.querySelector("img")?.alt : "";
      naming.push(...labels.map((name) => [name, element.getAttribute(name) ?? ""]));
      add(element.localName.toLowerCase(), naming, text?.slice(0, 100).toWellFormed() ?? "");
    });
  }
  for (const root of searched.roots) root.adoptedStyleSheets.forEach((sheet) => add("style", [], rulesOf(sheet)));
  for (const style of searched.styles) add("style", [], style.textContent?.trim() || rulesOf(style.sheet));
  for (const url of asked.links.splice(0)) add("a", [["href", url]], "");
  for (const url of asked.files.splice(0)) add("embed", [["src", url]], "");
  return { url: document.URL, base: document.baseURI, charset: document.characterSet, elements };
}

/** The `innerText` of a frame that is not drawn would be all its text, its scripts' too. */
const shownText = () => (document.body?.checkVisibility() ? document.body.innerText : "");
