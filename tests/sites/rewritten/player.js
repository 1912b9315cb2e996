function say(text) { document.body.appendChild(document.createElement("p")).textContent = text; }
function viaEval() { return eval("1 + 1"); }
function framed() { say("KEEP what runs only under wombat, after pywb has added functions"); Player.fall(); }
class Player {
  static fall() { say("KEEP a static method that only a removed function calls"); curried(1)(2); }
  static never() { say("CUT what runs in no replay tool either, though it lies beside it"); }
}
const curried = (a) => (b) => say("KEEP the inner arrow of a chain, which shares its end " + a + b);
viaEval();
if (window._wb_wombat) framed();
