// Each of these runs only after its own kind of real input.
var needs = {
  accept() { show("KEEP one of two buttons that remove each other"); },
  decline() { show("KEEP the other of two buttons that remove each other"); },
  hover() { show("KEEP what resting the mouse on an element runs"); },
  secondClick() { show("KEEP what the second click of a toggle runs"); },
  submenu() { show("KEEP an item in a submenu of a menu, two deep"); },
  escape() { show("KEEP what Escape runs while the menu is open"); },
  arrow() { show("KEEP what an arrow key on the toggle runs"); },
  enter() { show("KEEP what typing some text and then Enter runs"); },
  choose() { show("KEEP what choosing another option of a list runs"); },
  drag() { show("KEEP what moving the mouse with its button down runs"); },
  delegated() { show("KEEP what a listener on the document does for one kind"); },
  shadow() { show("KEEP what a button in a closed shadow root runs"); },
  frame() { show("KEEP what a button in a frame calls in its parent"); },
  pane() { show("KEEP what scrolling a pane to its end runs"); },
  transition() { show("KEEP what the end of a long transition runs"); },
  back() { show("KEEP what going back within the page runs"); },
  timer() { show("KEEP what a timer of half a minute runs"); },
  phoneWidth() { show("KEEP a button that only a narrow window shows"); },
  touch() { show("KEEP what a finger on the screen runs"); },
  breakpoint() { show("KEEP what one narrow range of window widths runs"); },
  failure() { show("KEEP what a request that fails at replay runs"); },
  returning() { show("KEEP what a reader who comes back runs at load"); },
  leaving() { show("KEEP what following a link runs before the page goes"); },
  empty() { show("KEEP what submitting a form with nothing filled in runs"); },
  module: (function () { show("KEEP a module in parentheses, which V8 compiles long before it runs"); }),
  never() { show("CUT a function that no input of any kind reaches"); },
};

function show(text) {
  document.querySelector("output").title = text;
}
function on(target, type, handle) {
  const element = typeof target === "string" ? document.getElementById(target) : target;
  element.addEventListener(type, (event) => event.isTrusted && handle(event));
}
function button(parent, name, clicked) {
  on(parent.appendChild(Object.assign(document.createElement("button"), { className: name, textContent: name })), "click", clicked);
}

for (const name of ["accept", "decline"]) {
  on(name, "click", () => {
    document.getElementById("consent").remove();
    localStorage.answered = "yes";
    needs[name]();
  });
}
if (localStorage.answered) needs.returning();
setTimeout(() => needs.module(), 20_000);
on("hover", "mouseenter", ({ target }) => setTimeout(() => target.matches(":hover") && needs.hover(), 400));
on("toggle", "click", ({ target }) => target.classList.toggle("on") || needs.secondClick());
on("toggle", "keydown", ({ key }) => key === "ArrowDown" && needs.arrow());
const slot = document.getElementById("slot");
on("menu", "click", () => {
  slot.replaceChildren();
  button(slot, "more", () => button(slot, "deepest", () => needs.submenu()));
});
on(document, "keydown", ({ key }) => {
  if (key !== "Escape" || !slot.firstChild) return;
  slot.replaceChildren();
  needs.escape();
});
on("field", "keydown", ({ key, target }) => key === "Enter" && target.value && needs.enter());
on("choice", "change", () => needs.choose());
on("handle", "mousemove", ({ buttons }) => buttons && needs.drag());
on(document, "click", ({ target }) => target.matches(".delegated") && needs.delegated());
button(document.getElementById("host").attachShadow({ mode: "closed" }), "shadow", () => needs.shadow());
on("pane", "scroll", ({ target }) => target.scrollTop > 300 && needs.pane());
on("fader", "click", ({ target }) => (target.style.opacity = 0.5));
on("fader", "transitionend", () => needs.transition());
on("route", "click", () => history.pushState(1, "", "?routed"));
on(window, "popstate", () => needs.back());
on("small", "click", () => needs.phoneWidth());
on("toggle", "touchstart", () => needs.touch());
on(window, "resize", () => innerWidth > 1500 && innerWidth < 1600 && needs.breakpoint());
on("lazy", "click", async () => show((await import("./more.js")).used()));
on("vote", "click", () => fetch("vote", { method: "POST", body: "yes" }) && navigator.sendBeacon("vote"));
on("checked", "submit", ({ target }) => target[0].dataset.touched || needs.empty());
on("checked", "focusin", ({ target }) => (target.dataset.touched = "yes"));
const warn = () => needs.leaving();
addEventListener("beforeunload", warn);
document.body.addEventListener("destroy", () => removeEventListener("beforeunload", warn));
setTimeout(() => needs.timer(), 30000);
fetch("data.json").then((response) => response.json()).catch(() => needs.failure());

function template() { return "READ a function whose source the page reads"; }
show(`${template}`);
new EventTarget().addEventListener("unheard", function () { show("WAITS a handler that no event can reach"); });
