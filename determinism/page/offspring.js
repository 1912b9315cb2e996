// Hands the pins on to frames that have no document of their own, and to workers.

/** A worker's script holds the pins but not the time, which comes in the fragment of its URL. */
const WORKER_EPOCH = /#leanwarc=(\d+)$/;

/**
 * @param {World} world
 * @param {(child: World) => void} adopt
 */
function watchFrames(world, adopt) {
  const frames = world.document.getElementsByTagName("iframe");
  const { prototype } = world.HTMLIFrameElement;
  const windowOf = Object.getOwnPropertyDescriptor(prototype, "contentWindow")?.get;
  /** @param {HTMLIFrameElement} frame */
  const visit = (frame) => {
    if (frame.localName !== "iframe" || (/^http/.test(frame.src) && !frame.srcdoc)) return;
    try {
      adopt(windowOf?.call(frame));
    } catch {
      // It is not in the document yet, or is closed to us.
    }
  };
  for (const name of ["contentWindow", "contentDocument"]) {
    replaceGetter(prototype, name, (value, frame) => (visit(frame), value));
  }
  // An empty frame loads while it is inserted. One with `srcdoc` keeps the window that it has before that.
  world.document.addEventListener("load", (/** @type {any} */ event) => visit(event.target), true);
  new MutationObserver(() => [...frames].forEach(visit)).observe(world.document, { subtree: true, childList: true });
}

/**
 * @param {World} world
 * @param {Capture} capture
 * @param {() => string} source The pins for this capture.
 */
function watchWorkers(world, capture, source) {
  const { createObjectURL } = world.URL;
  /** @type {Map<string, Blob>} */
  const blobs = new Map();
  replaceMethod(world.URL, "createObjectURL", (create, _, [blob]) => {
    const url = create(blob);
    blobs.set(url, blob);
    return url;
  });
  replaceMethod(world.URL, "revokeObjectURL", (revoke, _, [url]) => void (blobs.delete(url), revoke(url)));
  /** @type {(values: any[]) => unknown[]} */
  const pinned = ([url, options]) => {
    const blob = blobs.get(`${url}`);
    if (!blob) return [/^(blob|data):/.test(url) ? url : `${url}#leanwarc=${capture.epoch}`, options];
    // A classic script must start its own file, or it would lose its "use strict".
    const body = options?.type === "module" ? blob : `importScripts("${createObjectURL(new Blob([blob], { type: "text/javascript" }))}")`;
    return [createObjectURL(new Blob([source(), body], { type: "text/javascript" })), options];
  };
  for (const name of ["Worker", "SharedWorker"]) replaceArguments(world, name, pinned);
  for (const name of ["href", "hash"]) replaceGetter(world.WorkerLocation?.prototype, name, (text) => text.replace(WORKER_EPOCH, ""));
  replaceMethod(world.WorkerLocation?.prototype, "toString", (_, place) => place.href);
}
