// What a reader could use in a frame, shown or not, in a form that the pages of one template share.

const POINTING = /^((dbl|aux)?click|contextmenu|mouse(down|up|over)|pointer(down|up|over)|touch(start|end))$/;

/**
 * Two hashes of different kinds, as one number of 52 bits.
 * @param {string} text
 */
function hashOf(text) {
  let [low, high] = [0, 0x811c9dc5];
  for (let at = 0; at < text.length; at++) {
    low = (Math.imul(low, 65599) + text.charCodeAt(at)) | 0;
    high = Math.imul(high ^ text.charCodeAt(at), 0x01000193);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/**
 * @param {Element} element
 * @param {string[]} types Sorted.
 */
function featureOf(element, types) {
  const id = element.getAttribute("id");
  const name = id && (types.length || element.matches(CONTROLS)) ? id : "";
  const route = /^#[/!].*/.exec(element.getAttribute("href") ?? "") ?? "";
  return hashOf(`${shapeOf(element)} ${types} ${`${name}${route}`.replace(/\d+/g, "")}`);
}

/** @type {Map<number, Element>} One element for each feature of the surroundings. */
const surroundings = new OwnMap();
const MAX_POKED = 500;

/**
 * A widget has handlers, and a control has none. The surroundings are all else that lies in something which listens for
 * the pointer, since that may look at any class or attribute of an event's target.
 * @returns {{ widgets: number[], controls: number[], surroundings: number[] }}
 */
function features() {
  const [widgets, bare] = [new OwnSet(), new OwnSet()];
  const delegated = delegatedTypes();
  /** @param {Iterable<string>} types */
  const points = (types) => [...types].some((type) => POINTING.test(type));
  const around = [...handledTypes(realm), ...handledTypes(document)];
  const followsLinks = around.includes("hashchange") || around.includes("popstate");
  const controls = new OwnSet(document.querySelectorAll(`${CONTROLS},${TEXT_FIELDS},select${followsLinks ? ",a" : ""}`));
  /** @type {Set<Element | null>} */
  const heard = new OwnSet(points(around) ? [null] : []);
  walked.handling = [];
  walked.changes = changes.total;
  walk((element) => {
    const types = typesOf(element, delegated);
    if (types.length) walked.handling.push(element);
    const isHeard = heard.size > 0 && heard.has(parentOf(element));
    if (isHeard || shadowOf(element) || (types.length && points(types))) heard.add(element);
    if (types.length) widgets.add(featureOf(element, types));
    else if (controls.has(element)) bare.add(featureOf(element, []));
    else if (isHeard) surroundings.set(featureOf(element, []), element);
  });
  return { widgets: [...widgets], controls: [...bare], surroundings: [...surroundings.keys()] };
}

/**
 * Gives the surroundings made-up events of the pointer.
 * @returns {Promise<boolean>} Whether all have had them, and the document is as it was.
 */
async function poke() {
  const types = new OwnSet([...listeners.values(), assignedTypes].flatMap((own) => [...own]).filter((type) => POINTING.test(type)));
  const [elements, before] = [[...surroundings.values()], changes.total];
  if (elements.length > MAX_POKED || !elements.every((element) => element.isConnected)) return false;
  /** @param {Event} event */
  const stayHere = (event) => event.preventDefault();
  invoke(listen, realm, ["click", stayHere]);
  await asTask(() => elements.forEach((element) => types.add("click").forEach((type) => element.dispatchEvent(eventOf(type, element)))));
  await advance(1000);
  return changes.total === before;
}

/** A hash of the frame's text, size and number of elements. It is far cheaper than a snapshot. */
function outward() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? {};
  return hashOf(`${scrollWidth} ${scrollHeight} ${document.getElementsByTagName("*").length} ${shownText()}`);
}
