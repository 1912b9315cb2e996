let batch = 0;
document.querySelector(".more").addEventListener("click", async ({ target }) => {
  const response = await fetch("/batch", { method: "POST", body: new URLSearchParams({ number: ++batch }) });
  document.querySelector("ul").innerHTML += `<li>${await response.text()}`;
  if (batch === 15) target.remove();
});
document.querySelector("#toggle").addEventListener("click", ({ target }) => {
  target.textContent = target.textContent === "Toggle" ? "Toggle back" : "Toggle";
});

// Nothing in the page leads to the functions below, and only a behavior calls the first.
window["open" + "Vault"] = async function () {
  const secret = await (await fetch("vault.json")).json(); // KEEP
  document.querySelector("#vault").textContent = secret;
};
window["never" + "Called"] = function () {
  return "CUT PADDING";
};
