// Notes which keys of a login's local storage a page reads, since only those go into the archive.

/** The storage itself, so that our own reading of it does not count. */
let ownStorage = () => realm.localStorage;

function watchStorage() {
  const property = Object.getOwnPropertyDescriptor(realm, "localStorage");
  /** @type {Storage} */
  let storage;
  try {
    storage = realm.localStorage;
  } catch {
    // A sandboxed frame has none.
    return;
  }
  /** @param {unknown} key */
  const noteKey = (key) => {
    const text = `storage ${realm.origin} ${String(key)}`;
    if (!notesSent.has(text)) sendNote(text);
    notesSent.add(text);
  };
  /** @type {(key: string | symbol) => boolean} */
  const isItem = (key) => !(key in Storage.prototype) && typeof key === "string";
  const watched = new Proxy(storage, {
    get: (target, key) => (isItem(key) && noteKey(key), Reflect.get(target, key)),
    has: (target, key) => (isItem(key) && noteKey(key), key in target),
    set: (target, key, value) => Reflect.set(target, key, value),
  });
  for (const name of ["getItem", "setItem", "removeItem", "key", "clear"]) {
    intercept(Storage.prototype, name, (method, receiver, values) => {
      if (name === "getItem" && receiver === watched) noteKey(values[0]);
      return invoke(method, receiver === watched ? storage : receiver, values);
    });
  }
  ownStorage = () => storage;
  Object.defineProperty(realm, "localStorage", { ...property, get: () => watched });
}
