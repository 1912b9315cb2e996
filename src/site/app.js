/** @typedef {{ name: string, count: number }} Bird */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

async function showCounts() {
  /** @type {Record<string, Bird[]>} */
  const seasons = await (await fetch("birds.json")).json();
  let birds = seasons.winter;
  const draw = () => {
    const rows = birds.map((bird) => {
      const row = Widgets.make("tr", Widgets.make("td", bird.name), Widgets.make("td", Formats.number(bird.count)));
      row.onclick = () => Widgets.dialog(byId("details"), `${bird.name}: ${Formats.share(bird.count, birds.map(({ count }) => count))}`);
      return row;
    });
    byId("counts").querySelector("tbody")?.replaceChildren(...rows);
  };
  Widgets.tabs(byId("seasons"), (tab) => {
    birds = seasons[`${tab.dataset.season}`];
    draw();
  });
  Widgets.sorter(byId("counts"), (key, direction) => {
    birds.sort((a, b) => direction * (key === "name" ? a.name.localeCompare(b.name) : a.count - b.count));
    draw();
  });
  draw();
}

function showLog() {
  byId("today").textContent = Formats.date(new Date());
  const field = /** @type {HTMLInputElement} */ (byId("sighting"));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !field.value.trim()) return;
    const remove = Widgets.make("button", "Remove");
    const item = Widgets.make("li", field.value, remove);
    remove.onclick = () => item.remove();
    byId("sightings").append(item);
    field.value = "";
  });
}

Widgets.disclosure(byId("menu"));
if (byId("counts")) showCounts();
else showLog();
