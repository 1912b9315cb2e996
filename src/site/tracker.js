// Stands in for a tracker. It is served as matomo.js, which a built-in rule blocks.
navigator.sendBeacon("/visit", JSON.stringify({ page: location.pathname, at: Date.now() }));
