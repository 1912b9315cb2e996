// Keeps the page where it is.

/** @type {{ isUsed: boolean, leadsTo: string | null }} Where the page wanted to go by itself. */
const stay = { isUsed: false, leadsTo: null };

if (realm.top === realm && realm.navigation) {
  /** @param {any} event */
  const hold = (event) => {
    if (event.destination.sameDocument || !event.cancelable) return;
    if (!stay.isUsed && !event.formData) stay.leadsTo ??= event.destination.url;
    event.preventDefault();
  };
  invoke(listen, realm.navigation, ["navigate", hold]);
}

/**
 * A new window would be closed at once, but it costs a process.
 * @param {Event} event
 */
function keepWindowsShut(event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link && (link.target === "_blank" || !/^(https?:|javascript:|$)/.test(link.protocol))) event.preventDefault();
}
// Added during the event, it runs after the page's own listeners.
const armLast = () => {
  realm.removeEventListener("click", keepWindowsShut);
  invoke(listen, realm, ["click", keepWindowsShut]);
};
invoke(listen, realm, ["click", armLast, true]);

for (const name of ["print", "close"]) intercept(realm, name, () => {});
