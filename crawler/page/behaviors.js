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

/**
 * Starts a behavior, if it is meant for this frame.
 * @param {() => any} define Gives its class.
 */
function startBehavior(define) {
  /** @type {BehaviorState} */
  const state = { steps: 0, isDone: false, error: null, message: null };
  /** @param {unknown} [error] */
  const end = (error) => Object.assign(state, { isDone: true, error: error === undefined ? null : `${error}`.slice(0, 300) });
  try {
    const Behavior = define();
    const runsHere = realm.top === realm || Behavior.runInIframe || Behavior.runInIframes;
    if (!runsHere || !Behavior.isMatch()) return;
    runBehavior(Behavior, state).then(() => end(), end);
  } catch (error) {
    end(error);
  }
  behavior = state;
}

/** The behavior gets no further step. */
function stopBehavior() {
  behavior = null;
}
