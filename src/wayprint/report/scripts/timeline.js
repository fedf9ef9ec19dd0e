// In place of a map: a lane for each track with a mark for each point, and the chosen track point by point.

const MOST_LANES = 100;

class Timeline {
  #scene = null;

  constructor(data) {
    this.settings = data.timeline;
    byId("aspect").onchange = () => this.show(this.#scene);
  }

  show(scene) {
    this.#scene = scene;
    const { chosen, shown, similar } = scene;
    const items = chosen ? [chosen, ...similar] : shown.slice(0, MOST_LANES);
    const { legend, colourAt } = this.#colouring(items);
    const cut = !chosen && shown.length > MOST_LANES;
    fill(
      byId("timeline"),
      this.#axis(),
      items.map((item) => this.#lane(item, colourAt)),
      chosen && this.#table(chosen),
      cut && element("p.empty", {}, `The first ${MOST_LANES} are drawn. Filter to see others.`),
    ).scrollTop = 0;
    showLegend(legend);
  }

  highlight(item) {
    for (const lane of byId("timeline").querySelectorAll("[data-case]")) {
      lane.classList.toggle("pointed", +lane.dataset.case === item?.number);
    }
  }

  /** Scroll to the first point that a piece of evidence cites. */
  reveal(reason) {
    const first = this.#points(this.#scene.chosen).findIndex((point) => this.#citing(point).includes(reason));
    byId("timeline").querySelectorAll("tbody tr")[first]?.scrollIntoView({ block: "nearest" });
  }

  #points({ track }) {
    return multiples(1, this.settings.offsets[track], this.settings.offsets[track + 1] - 1);
  }

  /** The evidence that cites a point of the chosen track. */
  #citing(point) {
    const number = this.settings.numbers[point];
    const { reasons } = this.#scene.chosen;
    return reasons.filter(({ points }) => points && points[0] <= number && number < points[1]);
  }

  /** By class, or by the commonest values of an aspect among these tracks. */
  #colouring(items) {
    const scene = this.#scene;
    const aspect = this.settings.aspects[byId("aspect").value];
    if (!aspect) return { legend: scene.legend, colourAt: scene.colourOf };
    const values = items.flatMap((item) => this.#points(item)).map((point) => aspect.values[point]);
    const { legend, colour } = palette(scene.data, byFrequency(values), aspect.words);
    return { legend, colourAt: (_, point) => colour(aspect.values[point]) };
  }

  #axis() {
    const { axis, ticks } = this.settings;
    const words = ticks.map(([at, text]) => element("span", { style: `left: ${100 * at}%` }, text));
    return element("div.lane.axis", {}, element("span.name", {}, axis), element("span.strip", {}, words));
  }

  #lane(item, colourAt) {
    const { ticks, positions } = this.settings;
    const current = item === this.#scene.chosen;
    const rules = ticks.map(([at]) => element("b", { style: `left: ${100 * at}%` }));
    const marks = this.#points(item).map((point) => {
      const style = `left: ${positions[point] / 10}%; background: ${colourAt(item, point)}`;
      return element(current && this.#citing(point).length ? "i.cited" : "i", { style });
    });
    return element(
      current ? "div.lane.current" : "div.lane",
      { "data-case": item.number },
      element("span.name", {}, typed(item.id), outcome(item, this.#scene)),
      element("span.strip", {}, rules, marks),
    );
  }

  #table(item) {
    const { aspects, numbers } = this.settings;
    const row = (point) =>
      element(
        this.#citing(point).length ? "tr.cited" : "tr",
        {},
        element("td", {}, numbers[point] + 1),
        aspects.map(({ words, values }) => element("td", {}, typed(words[values[point]]))),
        element("td", {}, this.#citing(point).map(badgeOf)),
      );
    const names = ["point", ...aspects.map(({ name }) => name), "evidence"];
    const head = element("thead", {}, element("tr", {}, names.map((name) => element("th", {}, typed(name)))));
    return element("table.points", {}, head, element("tbody", {}, this.#points(item).map(row)));
  }
}
