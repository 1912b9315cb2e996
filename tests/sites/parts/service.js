function offline() { return new Response("KEEP what a service worker may need at any time"); }
self.addEventListener("activate", () => self.clients.claim());
self.addEventListener("fetch", (event) => event.respondWith(fetch(event.request).catch(offline)));
