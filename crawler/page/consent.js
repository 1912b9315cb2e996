// Answers a consent banner with autoconsent, which the user has installed and the driver hands in.

/** @typedef {"searching" | "detected" | "working" | "failed" | "hidden" | "answered"} ConsentPhase */

/** @type {{ phase: ConsentPhase, rule: string } | null} */
let consent = null;

/**
 * @param {(module: { exports: any }) => void} define Runs autoconsent's CommonJS build.
 * @param {{ autoconsent?: Record<string, unknown>[] }} rules
 * @param {"optIn" | "optOut"} autoAction
 */
function startConsent(define, rules, autoAction) {
  /** @type {NonNullable<typeof consent>} */
  const state = (consent = { phase: "searching", rule: "" });
  /** @param {string} name A rule with no step that acts counts as a success too. Rules in code have no list of steps. */
  const outcomeOf = (name) => {
    const steps = JSON.stringify(rules.autoconsent?.find((rule) => rule.name === name)?.[autoAction]);
    if (!steps || /"(click|waitForThenClick|eval)":/.test(steps)) return "answered";
    return steps.includes('"hide":') ? "hidden" : "failed";
  };
  /** @param {{ type: string, cmp: string, isCosmetic?: boolean }} message */
  const hear = async ({ type, cmp, isCosmetic }) => {
    if (type === "cmpDetected" && state.phase === "searching") state.phase = "detected";
    else if (type === "popupFound" && !state.rule) Object.assign(state, { phase: "working", rule: cmp });
    // A rule that has done the whole job says so right after this.
    else if (type === `${autoAction}Result`) state.phase = "failed";
    else if (type === "autoconsentDone") state.phase = isCosmetic ? "hidden" : outcomeOf(cmp);
  };
  const module = { exports: /** @type {any} */ ({}) };
  define(module);
  // Its heuristic looks for a button that rejects, and so cannot accept.
  const heuristicMode = autoAction === "optOut" ? "reject" : "off";
  const config = { autoAction, heuristicMode, isMainWorld: true, enablePrehide: false, logs: {} };
  new module.exports.default(hear).initialize(config, rules);
}

/** The cookies and the storage that the scripts of this frame can read, as names and values. */
function readState() {
  const cookies = document.cookie.split("; ").filter((cookie) => cookie.includes("="));
  return {
    cookies: cookies.map((cookie) => cookie.split(/=(.*)/s, 2)),
    local: Object.entries(ownStorage()),
    session: Object.entries(sessionStorage),
  };
}
