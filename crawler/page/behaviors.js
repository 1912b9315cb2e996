// Runs a user's behavior: a class in the form that Browsertrix Crawler takes.

/** @typedef {{ steps: number, isDone: boolean, error: string | null, message: string | null }} BehaviorState */

/** @type {BehaviorState | null} That of the behavior which is under way in this frame. */
let behavior = null;

/**
 * @param {any} Behavior
 * @param {BehaviorState} state
 */
async function runBehavior(Behavior, state) {
  /** @param {any} said */
  const log = (said) => {
    const text = said?.msg ?? said;
    if (typeof text === "string") state.message = text.slice(0, 300);
  };
  const initial = Behavior.init?.();
  const context = { Lib: behaviorLibrary(log), state: initial?.state ?? {}, opts: initial?.opts ?? {}, log };
  const instance = new Behavior();
  await instance.awaitPageLoad?.(context);
  for await (const step of instance.run(context)) {
    state.steps++;
    log(step);
    // A behavior that never waits must still let the driver stop it.
    await asTask(() => {});
    if (behavior !== state) return;
  }
}

/** @param {any} Behavior */
const isMeantForFrame = (Behavior) => (realm.top === realm || Behavior.runInIframe || Behavior.runInIframes) && Behavior.isMatch();

/** @type {Map<string, unknown>} What the `onPageInit` of each behavior has thrown. */
const initFaults = new Map();

/**
 * Runs the `onPageInit` of a behavior, before the page's scripts.
 * @param {string} name
 * @param {string} source Its class as an expression.
 */
function initBehavior(name, source) {
  try {
    const Behavior = realm.eval(source);
    if (isMeantForFrame(Behavior)) Behavior.onPageInit?.();
  } catch (error) {
    initFaults.set(name, error);
  }
}

/**
 * Starts a behavior, if it is meant for this frame.
 * @param {string} name
 * @param {() => any} define Gives its class.
 */
function startBehavior(name, define) {
  /** @type {BehaviorState} */
  const state = { steps: 0, isDone: false, error: null, message: null };
  /** @param {unknown} [error] */
  const end = (error) => Object.assign(state, { isDone: true, error: error === undefined ? null : `${error}`.slice(0, 300) });
  try {
    const Behavior = define();
    if (!isMeantForFrame(Behavior)) return;
    runBehavior(Behavior, state).then(() => end(initFaults.get(name)), end);
  } catch (error) {
    end(error);
  }
  behavior = state;
}

/** The behavior gets no further step. */
function stopBehavior() {
  behavior = null;
}
