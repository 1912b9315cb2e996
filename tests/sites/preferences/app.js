const ways = {
  still() { return "for a reader who wants no motion, whatever the colours"; }, // KEEP
  dark() { return "for a reader with dark colours who does not mind motion"; }, // KEEP
  faint() { return "for a reader who wants less contrast than is usual"; }, // KEEP
  solid() { return "for a reader whose preference only the styles tell of"; }, // KEEP
  changed() { return "for a reader who switches to dark with the page open"; }, // KEEP
  wide() { return "CUT, since the pins give every reader the same gamut"; },
};
const has = (query) => matchMedia(query).matches;
if (has("(prefers-reduced-motion)")) ways.still();
else if (has("(prefers-color-scheme: dark)")) ways.dark();
if (has("(prefers-contrast: less)")) ways.faint();
if (has("(color-gamut: p3)")) ways.wide();
ways[getComputedStyle(document.body).getPropertyValue("--look")]?.();
window.scheme = matchMedia("(prefers-color-scheme: dark)");
window.scheme.onchange = (event) => event.isTrusted && event.matches && ways.changed();
