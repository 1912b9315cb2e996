// Looks for its own URL in every way, and lists those in which it does not find it as the page wrote it.
{
  const tag = document.currentScript;
  const attribute = tag.getAttributeNode("src");
  const isPlain = (text) => /curious\.js\?v=1/.test(text) && !/;lean/.test(text);
  const fileOfFrame = () => {
    const before = Error.prepareStackTrace;
    Error.prepareStackTrace = (_, sites) => sites[0].getFileName();
    const { stack } = new Error();
    Error.prepareStackTrace = before;
    return stack;
  };
  const [entry] = performance.getEntriesByType("resource").filter(({ name }) => name.includes("curious"));
  const texts = {
    src: tag.src,
    getAttribute: tag.getAttribute("src"),
    getAttributeNS: tag.getAttributeNS(null, "src"),
    value: attribute.value,
    nodeValue: attribute.nodeValue,
    textContent: attribute.textContent,
    outerHTML: tag.outerHTML,
    innerHTML: document.body.innerHTML,
    getHTML: document.body.getHTML(),
    serializer: new XMLSerializer().serializeToString(tag),
    callSite: fileOfFrame(),
    stack: new Error().stack,
    entry: entry.name,
    entryAsJson: JSON.stringify(entry),
  };
  const results = {
    equal: document.querySelector('script[src="js/curious.js?v=1"]') === tag,
    end: document.body.querySelectorAll("[src$='curious.js?v=1' i]").length === 1,
    link: Boolean(document.querySelector('link[href*="curious.js?"]')),
    matches: tag.matches('[src*=".js?v"]'),
    closest: tag.closest('[src*=".js?v"]') === tag,
    detached: tag.cloneNode().matches('[src*=".js?v"]'),
    not: !tag.matches(':not([src*=".js?v"])'),
    other: !tag.matches('[src$="curious.js"]'),
    markerOnly: !tag.matches('[src*=";lean"]'),
    byName: performance.getEntriesByName(entry.name).length > 0,
  };
  const handler = (_, file) => Boolean((texts.onerror = file));
  window.onerror = handler;
  results.handler = window.onerror === handler;
  window.addEventListener("error", (event) => (texts.filename = event.filename), { once: true });
  window.reportError(new Error("on purpose"));
  window.onerror = null;
  for (const [name, text] of Object.entries(texts)) results[name] = isPlain(text);
  const failed = Object.keys(results).filter((name) => !results[name]);
  document.body.append(`Tried ${Object.keys(results).length} ways, and these failed: ${failed.join(" ") || "none"}`);
}
