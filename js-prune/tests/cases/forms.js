// Every form of function. What kept code can see of a cut one does not change.
log(hoisted.name, hoisted.length);
function hoisted(a, b = () => "CUT a default that is never needed at all", ...rest) { return "CUT a declaration that is used before its place"; }
const expression = function named(x) { return "CUT a named function expression, never called"; };
const arrow = (a, { b }) => { return "CUT an arrow with a block for its body, unused"; };
const concise = (a) => ({ text: "CUT an arrow whose body is an object in brackets" });
const chain = (a) => (b) => "CUT the inner arrow of a chain that ends with it";
async function later() { await "CUT an async function that nothing waits for"; }
function* steps() { yield "CUT a generator that nothing ever steps through"; }
async function* stream() { yield await "CUT an async generator with no reader at all"; }
function strict() { "use strict"; return "CUT a strict function, which must stay strict"; }
const object = {
  method(a) { return "CUT a method of an object literal, never called"; },
  get value() { return "CUT a getter that nothing ever gets a value from"; },
  set value(to) { log("CUT a setter that nothing ever gives a value to"); },
  async *["comp" + "uted"]() { yield "CUT a computed async generator method, unused"; },
  used: () => "KEEP an arrow that is called through its property",
};
for (const each of [expression, arrow, concise, chain(1), later, steps, stream, strict, object.method, object.computed]) {
  log(each.name, each.length, each.constructor.name, Object.getOwnPropertyNames(each));
}
log(object.used(), Object.keys(Object.getOwnPropertyDescriptor(object, "value")));
