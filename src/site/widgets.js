// A widget library, of which the site uses the first five.
var Widgets = {
  /** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
  make(tag, ...children) {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  },

  /** @type {(button: HTMLElement) => void} */
  disclosure(button) {
    const panel = document.getElementById(`${button.getAttribute("aria-controls")}`);
    /** @param {boolean} open */
    const show = (open) => {
      button.ariaExpanded = `${open}`;
      panel?.toggleAttribute("hidden", !open);
    };
    button.addEventListener("click", () => show(button.ariaExpanded !== "true"));
    document.addEventListener("keydown", (event) => event.key === "Escape" && show(false));
  },

  /** @type {(list: HTMLElement, chosen: (tab: HTMLElement) => void) => void} */
  tabs(list, chosen) {
    list.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      for (const tab of list.children) tab.ariaSelected = `${tab === target}`;
      chosen(target);
    });
  },

  /** @type {(table: HTMLElement, sort: (key: string, direction: number) => void) => void} */
  sorter(table, sort) {
    let direction = -1;
    for (const button of table.querySelectorAll("button")) {
      button.addEventListener("click", () => sort(`${button.dataset.key}`, (direction = -direction)));
    }
  },

  /** @type {(box: HTMLElement, text: string) => void} */
  dialog(box, text) {
    if (!(box instanceof HTMLDialogElement)) return;
    box.children[0].textContent = text;
    box.children[1].addEventListener("click", () => box.close(), { once: true });
    box.showModal();
  },

  /** @type {(host: HTMLElement, month: Date, picked: (day: Date) => void) => void} */
  calendar(host, month, picked) {
    const first = new Date(month.getFullYear(), month.getMonth(), 1);
    const length = new Date(month.getFullYear(), month.getMonth() + 1, 0).getDate();
    const grid = Widgets.make("div", ...["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].map((name) => Widgets.make("abbr", name)));
    grid.style.cssText = "display:grid;grid-template-columns:repeat(7,2.5em);gap:2px;text-align:center";
    for (let day = 1; day <= length; day++) {
      const cell = Widgets.make("button", `${day}`);
      if (day === 1) cell.style.gridColumnStart = `${((first.getDay() + 6) % 7) + 1}`;
      cell.onclick = () => picked(new Date(first.getFullYear(), first.getMonth(), day));
      grid.append(cell);
    }
    const turners = [-1, 1].map((step) => {
      const button = Widgets.make("button", step < 0 ? "Previous month" : "Next month");
      button.onclick = () => Widgets.calendar(host, new Date(first.getFullYear(), first.getMonth() + step), picked);
      return button;
    });
    host.replaceChildren(turners[0], first.toLocaleDateString("en", { month: "long", year: "numeric" }), turners[1], grid);
  },

  /** @type {(track: HTMLElement, interval: number) => void} */
  carousel(track, interval) {
    let [shown, grabbedAt, paused] = [0, NaN, matchMedia("(prefers-reduced-motion: reduce)").matches];
    /** @param {number} step */
    const turn = (step) => {
      shown = (shown + step + track.childElementCount) % track.childElementCount;
      track.animate({ transform: `translateX(${-100 * shown}%)` }, { duration: 350, easing: "ease-out", fill: "forwards" });
      [...track.children].forEach((slide, index) => slide.toggleAttribute("inert", index !== shown));
    };
    track.onpointerdown = ({ clientX, pointerId }) => {
      track.setPointerCapture(pointerId);
      grabbedAt = clientX;
    };
    track.onpointerup = ({ clientX }) => Math.abs(clientX - grabbedAt) > 40 && turn(Math.sign(grabbedAt - clientX));
    track.onmouseenter = track.onmouseleave = ({ type }) => (paused = type === "mouseenter");
    setInterval(() => paused || document.hidden || turn(1), interval);
  },

  /** @type {(anchor: HTMLElement, text: string) => void} */
  tooltip(anchor, text) {
    const tip = Object.assign(Widgets.make("div", text), { role: "tooltip", id: `tip-${crypto.randomUUID()}` });
    tip.style.cssText = "position:absolute;max-width:18rem;padding:.25rem .5rem;border-radius:4px;color:white;background:#222;z-index:99";
    anchor.setAttribute("aria-describedby", tip.id);
    anchor.onfocus = anchor.onmouseover = () => {
      const { left, top, bottom, width } = anchor.getBoundingClientRect();
      document.body.appendChild(tip);
      const fitsAbove = top > tip.offsetHeight + 8;
      tip.style.top = `${scrollY + (fitsAbove ? top - tip.offsetHeight - 6 : bottom + 6)}px`;
      tip.style.left = `${scrollX + Math.max(4, Math.min(left + (width - tip.offsetWidth) / 2, innerWidth - tip.offsetWidth - 4))}px`;
    };
    anchor.onblur = anchor.onmouseout = () => tip.remove();
  },

  /** @type {(field: HTMLInputElement, endpoint: string) => void} */
  suggestions(field, endpoint) {
    const list = Object.assign(Widgets.make("ul"), { role: "listbox" });
    let [pending, highlighted] = [new AbortController(), -1];
    field.after(list);
    field.autocomplete = "off";
    field.oninput = async () => {
      pending.abort("superseded by a later keystroke");
      pending = new AbortController();
      const response = await fetch(`${endpoint}?${new URLSearchParams({ q: field.value, limit: "8" })}`, { signal: pending.signal });
      if (!response.ok) throw new Error(`Suggestions are unavailable: ${response.status} ${response.statusText}`);
      list.replaceChildren(...(await response.text()).split("\n").map((line) => Widgets.make("li", line)));
    };
    field.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !list.childElementCount) return;
      event.preventDefault();
      highlighted = Math.min(Math.max(highlighted + step, 0), list.childElementCount - 1);
      list.children[highlighted].scrollIntoView({ block: "nearest" });
      field.value = list.children[highlighted].textContent;
    };
  },

  /** @type {(canvas: HTMLCanvasElement, series: number[][]) => void} */
  lineChart(canvas, series) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new TypeError("This browser cannot draw charts.");
    const palette = ["#1b7f79", "#ff4858", "#72a3f2", "#f2b705", "#747f7f", "#8c3fbf"];
    const peak = Math.max(...series.flat());
    const tick = 10 ** Math.floor(Math.log10(peak));
    /** @param {number} value */
    const heightOf = (value) => canvas.height - 20 - (value / peak) * (canvas.height - 40);
    pen.clearRect(0, 0, canvas.width, canvas.height);
    Object.assign(pen, { font: "12px sans-serif", textBaseline: "middle", lineJoin: "round", lineWidth: 2 });
    for (let value = 0; value <= peak; value += tick) pen.fillText(value.toLocaleString(), 2, heightOf(value));
    series.forEach((values, index) => {
      pen.strokeStyle = palette[index % palette.length];
      pen.setLineDash(index < palette.length ? [] : [6, 3]);
      pen.beginPath();
      values.forEach((value, at) => pen.lineTo(48 + (at * (canvas.width - 60)) / (values.length - 1), heightOf(value)));
      pen.stroke();
    });
  },

  /** @type {(zone: HTMLElement, address: string, maxBytes: number) => void} */
  uploader(zone, address, maxBytes) {
    zone.ondragover = () => false;
    zone.ondrop = (event) => {
      event.preventDefault();
      for (const file of event.dataTransfer?.files ?? []) {
        const [meter, request, form] = [document.createElement("progress"), new XMLHttpRequest(), new FormData()];
        zone.insertAdjacentElement("afterend", Widgets.make("p", file.name, meter));
        if (file.size > maxBytes) return meter.replaceWith(" is too large; choose a smaller photograph.");
        request.upload.onprogress = ({ loaded, total }) => (meter.value = loaded / total);
        request.onerror = request.ontimeout = () => meter.replaceWith(" could not be sent. Check your connection and try again.");
        request.onload = () => meter.replaceWith(request.status === 201 ? " has arrived, thank you." : " was turned down by the server.");
        form.set("attachment", file);
        request.open("POST", address);
        request.send(form);
      }
    };
  },

  /** @type {(form: HTMLFormElement) => boolean} */
  validate(form) {
    const advice = {
      valueMissing: "Please fill this in.",
      typeMismatch: "That does not look like an address.",
      patternMismatch: "Follow the example shown beside the field.",
      rangeOverflow: "That is more than we can record.",
      rangeUnderflow: "A count cannot be negative.",
      tooShort: "Tell us a little more.",
    };
    form.querySelectorAll(".problem").forEach((message) => message.remove());
    const wrong = [...form.querySelectorAll("input")].filter((input) => !input.checkValidity());
    for (const input of wrong) {
      const [, text = input.validationMessage] = Object.entries(advice).find(([flaw]) => Reflect.get(input.validity, flaw)) ?? [];
      input.after(Object.assign(Widgets.make("small", text), { className: "problem", role: "alert" }));
    }
    wrong[0]?.focus({ preventScroll: false });
    return wrong.length === 0;
  },
};
