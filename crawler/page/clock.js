// A frame's timers in virtual time. The driver can skip ahead, or hold the clock so that nothing
// happens between its steps and two visits with the same input end alike. Input and the network stay real.

/** @typedef {{ due: number, run: () => void, period: number | undefined, isFrame: boolean }} Timer */

const realTimeout = realm.setTimeout.bind(realm);
const realCancel = realm.clearTimeout.bind(realm);
const realFrame = realm.requestAnimationFrame.bind(realm);
const realNow = performance.now.bind(performance);
/** @type {Map<number, Timer>} */
const timers = new OwnMap();
/** `restless` counts the advances in a row after which an animation was still running. */
const clock = { held: false, skipped: 0, skipping: 0, restless: 0, lastId: 0, alarm: 0, alarmDue: Infinity };

const virtualNow = () => clock.skipped + (clock.held ? 0 : realNow());

/** From now on time passes only in `advance`, so that a slow machine runs no more timers than a fast one. */
function holdClock() {
  clock.skipped = virtualNow();
  clock.held = true;
  realCancel(clock.alarm);
}

/** A frame whose sandbox forbids scripts still answers the driver, but calls no listener and no timer. */
const callsBack = (() => {
  const target = new EventTarget();
  let isCalled = false;
  target.addEventListener("test", () => (isCalled = true));
  target.dispatchEvent(new Event("test"));
  return isCalled;
})();

/** @type {(() => void)[]} */
const tasks = [];
const taskChannel = new MessageChannel();
taskChannel.port1.onmessage = () => tasks.shift()?.();
const postTask = taskChannel.port2.postMessage.bind(taskChannel.port2, 0);

/**
 * Runs `work` as a task of its own, so that its error is reported and its promises settle.
 * @param {() => void} work
 * @returns {Promise<void>}
 */
function asTask(work) {
  if (!callsBack) return OwnPromise.resolve().then(work);
  return new OwnPromise((resolve) => {
    tasks.push(work, resolve);
    postTask();
    postTask();
  });
}

/** @returns {[number, Timer] | undefined} */
function nextTimer() {
  let first;
  for (const entry of timers) if (!first || entry[1].due < first[1].due) first = entry;
  return first;
}

/** Runs the first timer if it is due. */
function runTimer() {
  const [id, timer] = nextTimer() ?? [];
  if (!id || !timer || timer.due > virtualNow()) return;
  if (timer.period === undefined) timers.delete(id);
  else timer.due = virtualNow() + Math.max(timer.period, 4);
  timer.run();
}

function setAlarm() {
  const due = nextTimer()?.[1].due ?? Infinity;
  if (clock.held || clock.skipping || due >= clock.alarmDue) return;
  realCancel(clock.alarm);
  clock.alarmDue = due;
  const ring = () => {
    clock.alarmDue = Infinity;
    // Set from a task of its own, the next alarm escapes the 4 ms that nested timers must wait.
    asTask(setAlarm);
    runTimer();
  };
  clock.alarm = realTimeout(ring, Math.ceil(due - virtualNow()));
}

/**
 * @param {number} due
 * @param {() => void} run
 * @param {number} [period]
 */
function addTimer(due, run, period, isFrame = false) {
  timers.set(++clock.lastId, { due, run, period, isFrame });
  if (due < clock.alarmDue) setAlarm();
  return clock.lastId;
}

/** @param {Timer} timer */
const isTicking = (timer) => timer.isFrame || (timer.period ?? Infinity) < 50;

/**
 * Moves the clock on, running the timers on the way. An animation gets its first frames one by one,
 * and then a few that are far apart. One that never ends gets only those, and past a quota time
 * jumps over all the rest.
 * @param {number} duration
 * @returns {Promise<number>} How many ran.
 */
async function advance(duration) {
  const end = virtualNow() + duration;
  const isEndless = clock.restless > 3 && duration < 2000;
  const [close, farApart] = isEndless ? [0, 4] : [12, 12];
  let count = 0;
  clock.skipping++;
  for (let next; count < 120 && (next = nextTimer()?.[1]) && next.due <= end; count++) {
    const stride = count < close ? 0 : Math.min(duration / farApart, end - virtualNow());
    clock.skipped += Math.max(next.due - virtualNow(), isTicking(next) ? stride : 0, 0);
    await asTask(runTimer);
  }
  clock.skipped += Math.max(end - virtualNow(), 0);
  clock.skipping--;
  clock.restless = [...timers.values()].some(isTicking) ? clock.restless + 1 : 0;
  clock.alarmDue = Infinity;
  setAlarm();
  return count;
}

for (const name of ["setTimeout", "setInterval"]) {
  intercept(realm, name, (_, __, [callback, delay, ...rest]) => {
    const run = () => (typeof callback === "function" ? invoke(callback, realm, rest) : realm.eval(`${callback}`));
    const wait = Math.max(delay | 0, 0);
    // A chain of timers with no delay must not stop a held clock.
    return addTimer(virtualNow() + (clock.held ? wait || 1 : wait), run, name === "setInterval" ? wait : undefined);
  });
}
intercept(realm, "requestAnimationFrame", (_, __, [callback]) => {
  const due = (Math.floor(virtualNow() / 16) + 1) * 16;
  return addTimer(due, () => callback(due), undefined, true);
});
intercept(realm, "requestIdleCallback", (_, __, [callback]) => {
  let left = 50;
  return addTimer(virtualNow() + 20, () => callback({ didTimeout: false, timeRemaining: () => Math.max(left--, 0) }));
});
for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"]) {
  intercept(realm, name, (_, __, [id]) => void timers.delete(Number(id)));
}

// Pins replace these again. Without pins, the page must still see the skipped time pass.
const WallDate = Date;
const wallStart = WallDate.now() - realNow();
let clockReads = 0;
const shownNow = () => virtualNow() + (clock.held ? clockReads++ / 1000 : 0);
const wallNow = () => Math.floor(wallStart + shownNow());
intercept(Performance.prototype, "now", shownNow);
intercept(WallDate, "now", wallNow);
realm.Date = WallDate.prototype.constructor = new Proxy(WallDate, {
  construct: (target, values, subclass) => Reflect.construct(target, values.length ? values : [wallNow()], subclass),
});
