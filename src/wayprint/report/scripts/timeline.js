// In place of a map: a row for each track with a mark for each point, and the chosen track point by point.

const MOST_ROWS = 200;

class Timeline {
  #scene = null;

  constructor(data) {
    Object.assign(this, { settings: data.timeline, colours: data.colours, others: data.others });
    byId("aspect").onchange = () => this.show(this.#scene);
  }

  show(scene) {
    this.#scene = scene;
    const { chosen, shown, similar } = scene;
    const aspect = this.settings.aspects[byId("aspect").value];
    const { legend, colourAt } = aspect ? this.#colouring(aspect, chosen ? [chosen] : shown) : { legend: scene.legend };
    const items = chosen ? [chosen, ...similar] : shown.slice(0, MOST_ROWS);
    const ticks = this.settings.ticks.map(([at, text]) => element("span", { style: `left: ${100 * at}%` }, text));
    const rules = () => this.settings.ticks.map(([at]) => element("b", { style: `left: ${100 * at}%` }));
    const row = (item) =>
      element(
        item === chosen ? "div.lane.current" : "div.lane",
        { "data-case": item.number },
        element("span.name", {}, typed(item.id), outcome(item, scene)),
        element("span.strip", {}, rules(), this.#marks(item, item === chosen, colourAt ?? (() => scene.colourOf(item)))),
      );
    fill(
      byId("timeline"),
      element("div.lane.axis", {}, element("span.name", {}, this.settings.axis), element("span.strip", {}, ticks)),
      items.map(row),
      chosen && this.#table(chosen),
      !chosen && shown.length > MOST_ROWS && element("p.empty", {}, `The first ${MOST_ROWS} are drawn. Filter to see others.`),
    ).scrollTop = 0;
    showLegend(legend);
  }

  highlight(item) {
    for (const lane of byId("timeline").children) lane.classList.toggle("pointed", lane.dataset.case === `${item?.number}`);
  }

  /** Scroll to the first point that a piece of evidence cites. */
  reveal(reason) {
    const { chosen } = this.#scene;
    const first = this.#points(chosen).findIndex((point) => this.#citing(chosen, point).includes(reason));
    byId("timeline").querySelectorAll("tbody tr")[first]?.scrollIntoView({ block: "nearest" });
  }

  #points({ track }) {
    return multiples(1, this.settings.offsets[track], this.settings.offsets[track + 1] - 1);
  }

  /** The evidence that cites a point. */
  #citing(item, point) {
    const number = this.settings.numbers[point];
    return item.reasons.filter(({ points }) => points && points[0] <= number && number < points[1]);
  }

  #marks(item, current, colourAt) {
    return this.#points(item).map((point) => {
      const style = `left: ${this.settings.positions[point] / 10}%; background: ${colourAt(point)}`;
      return element(current && this.#citing(item, point).length ? "i.cited" : "i", { style });
    });
  }

  /** Colours for the commonest values of an aspect among these tracks. */
  #colouring({ words, values }, items) {
    const counts = new Map();
    for (const item of items) {
      for (const point of this.#points(item)) counts.set(values[point], (counts.get(values[point]) ?? 0) + 1);
    }
    const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, this.colours.length);
    const legend = commonest.map((value, k) => ({ name: words[value], colour: this.colours[k] }));
    if (counts.size > legend.length) legend.push({ name: counted(counts.size - legend.length, "other"), colour: this.others });
    return { legend, colourAt: (point) => this.colours[commonest.indexOf(values[point])] ?? this.others };
  }

  #table(item) {
    const { aspects, numbers } = this.settings;
    const row = (point) => {
      const citing = this.#citing(item, point);
      return element(
        citing.length ? "tr.cited" : "tr",
        {},
        element("td", {}, numbers[point] + 1),
        aspects.map(({ words, values }) => element("td", {}, typed(words[values[point]]))),
        element("td", {}, citing.map(badgeOf)),
      );
    };
    const head = element("tr", {}, ["point", ...aspects.map(({ name }) => name), "evidence"].map((name) => element("th", {}, typed(name))));
    return element("table.points", {}, element("thead", {}, head), element("tbody", {}, this.#points(item).map(row)));
  }
}
