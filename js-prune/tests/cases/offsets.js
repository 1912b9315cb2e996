// V8 counts UTF-16 units: é, 漢字 and 😀😀😀 come before the functions.
const text = `${"😀".repeat(2)} ${(() => "KEEP an arrow inside a template literal, called")()}`;
function idle() { return /[}"']/.test("CUT 😀 a body with braces in a pattern and more"); }
function outer() {
  function inner() { return "CUT an inner function of one that did run"; }
  return "KEEP 漢字 a function with an idle one inside it";
}
const noSemicolon = () => "CUT an arrow that only a line break ends, unused"
log(text, outer(), typeof idle, typeof noSemicolon);
