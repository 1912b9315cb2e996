// What a crawl has done on its pages, beside loading them.

/** @type {Record<string, string>} */
const CONSENT_OUTCOMES = {
  "not-found": "No consent banner was found",
  rejected: "The consent banner was rejected",
  accepted: "The consent banner was accepted",
  hidden: "The consent banner was hidden",
  failed: "The consent banner could not be answered",
};

/** @type {Record<string, string>} */
const STREAM_CUTS = { live: "it is live", length: "it is larger than the limit", time: "the crawl's time had ended" };

/**
 * One sentence for each thing that was done on a page.
 * @param {string} url
 * @returns {string[]}
 */
function actionsOn(url) {
  const { login_form: wall, consent, behaviors = [], clicks = [], streams = [] } = report.actions[url] ?? {};
  /** @param {ActionResult} result */
  const ending = ({ error, is_cut_short: isCutShort }) => (error ? `, and threw ${error}` : isCutShort ? ", until its time limit" : "");
  const sentences = [
    wall && `It ended at a login form${wall === "refused" ? ", in spite of the crawl's credentials" : ""}`,
    consent && `${CONSENT_OUTCOMES[consent.outcome]}${consent.rule ? ` by the rule ${consent.rule}` : ""}${consent.shown_in_replay ? ", and a reader will still see it" : ""}`,
    ...behaviors.map((result) => `The behavior ${result.name} took ${counted(result.steps, "step")}${ending(result)}`),
    ...clicks.map((result) => `Pressing ${result.name} brought more ${counted(result.steps, "time")}${ending(result)}`),
    ...streams.map(({ url, rendition, seconds, bytes: size, cut, fault }) => {
      const stored = [`${decimal(seconds)} s`, bytes(size), rendition].filter(Boolean).join(", ");
      return `Stored of the stream ${url}: ${stored}${cut ? `; cut, since ${STREAM_CUTS[cut]}` : ""}${fault ? `; ${fault}` : ""}`;
    }),
  ];
  return sentences.flatMap((sentence) => (sentence ? [`${sentence}.`] : []));
}

function actionsSection() {
  const rows = Object.keys(report.actions).flatMap((url) => actionsOn(url).map((done) => ({ url, done })));
  const all = table("Actions", rows, [{ title: "Page", value: ({ url }) => url, kind: "wide" }, { title: "What was done", value: ({ done }) => done, kind: "wide" }], {
    text: ({ url, done }) => `${url} ${done}`,
  });
  return all && section("Actions", all);
}
