/* global registerPaint */
registerPaint("stripes", class {
  paint(context, size) { for (let x = 0; x < size.width; x += 8) context.fillRect(x, 0, 4, size.height); } // KEEP
});
export function spare() { return "CUT, since nothing in the paint worklet names it"; }
