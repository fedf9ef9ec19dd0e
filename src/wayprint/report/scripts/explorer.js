// The reader's side: filters, the chosen track, and the buttons anywhere on the page that set them.

class Explorer {
  #form = byId("filters");
  #scene = null;
  #length = PAGE;

  constructor(data) {
    this.data = data;
    this.picture = data.map ? new TrackMap(data, (item) => this.#show(item, true)) : new Timeline(data);
    this.#form.oninput = () => this.#filter();
    this.#form.onsubmit = (event) => event.preventDefault();
    document.addEventListener("click", ({ target }) => this.#click(target));
    byId("explorer").addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.#scene.chosen) this.#back();
    });
    for (const type of ["pointerover", "focusin", "pointerleave"]) {
      byId("panel").addEventListener(type, ({ target }) => {
        this.picture.highlight(data.cases[target.closest("[data-case]")?.dataset.case] ?? null);
      });
    }
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.picture.show(this.#scene, true);
    this.#filter();
  }

  #click(target) {
    const button = target.closest("button, [data-case]");
    if (!button) return;
    const elsewhere = !byId("explorer").contains(button);
    if ("case" in button.dataset) {
      if (elsewhere) this.#setFilters(button.dataset);
      this.#show(this.data.cases[button.dataset.case]);
    } else if ("filter" in button.dataset) this.#setFilters(button.dataset);
    else if ("reason" in button.dataset) {
      this.picture.reveal(this.#scene.chosen.reasons[button.dataset.reason]);
      byId("picture").scrollIntoView({ block: "nearest" });
    } else if (button.id === "back") this.#back();
    else if (button.id === "more") this.#more();
    else if ("step" in button.dataset) this.#step(+button.dataset.step);

    if ("case" in button.dataset || (elsewhere && "filter" in button.dataset)) {
      byId(this.#scene.chosen ? "chosen" : "summary").focus({ preventScroll: true });
      byId(elsewhere ? "explorer" : "picture").scrollIntoView({ block: elsewhere ? "start" : "nearest" });
    }
  }

  #setFilters({ label = "", predicted = "", result = "all" }) {
    for (const [name, value] of Object.entries({ label, predicted, result, search: "" })) {
      if (this.#form.elements[name]) this.#form.elements[name].value = value;
    }
    this.#filter();
  }

  #filter() {
    const form = new FormData(this.#form);
    const code = (name) => (form.get(name) ? +form.get(name) : null);
    const { result = "all", search } = Object.fromEntries(form);
    this.filters = { label: code("label"), predicted: code("predicted"), result, search };
    this.#length = PAGE;
    const shown = filtered(this.data.cases, this.filters);
    this.#show(shown.length === 1 ? shown[0] : null);
  }

  #show(chosen, stay = false) {
    const scene = (this.#scene = makeScene(this.data, this.filters, chosen));
    const position = scene.shown.indexOf(chosen);
    fill(byId("summary"), summaryOf(scene)).hidden = Boolean(chosen);
    byId("steps").hidden = !chosen;
    fill(byId("position"), position >= 0 && `${grouped(position + 1)} of ${grouped(scene.shown.length)}`);
    fill(byId("panel"), chosen ? detailOf(scene) : listOf(scene, this.#length)).scrollTop = 0;
    this.picture.show(scene, stay);
  }

  #step(by) {
    const { shown, chosen } = this.#scene;
    if (shown.length) this.#show(shown.at((shown.indexOf(chosen) + by) % shown.length));
  }

  /** Return to the list, at the track that was chosen. */
  #back() {
    const position = this.#scene.shown.indexOf(this.#scene.chosen);
    const near = position >= 0 && position < this.#length + 10 * PAGE;
    if (near) this.#length = Math.max(this.#length, position + 1);
    this.#show(null);
    (near ? byId("panel").querySelectorAll("button")[position] : byId("summary")).focus();
  }

  #more() {
    const first = this.#length;
    this.#length += PAGE;
    fill(byId("panel"), listOf(this.#scene, this.#length)).querySelectorAll("button")[first].focus();
  }
}
