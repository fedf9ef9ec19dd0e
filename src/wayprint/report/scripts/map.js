// The map: it keeps the view, and puts the background, the tracks and the marks together.

const SETTLING_MILLISECONDS = 120;

class TrackMap {
  #canvas = byId("map");
  #view = new View({ x: 0, y: 0, scale: 1, width: 0, height: 0 });
  #scene = null;
  #strokes = [];
  #hovered = null;
  #stale = true;
  #frame = 0;
  #settling = 0;

  constructor(data, onChoose) {
    this.settings = data.map;
    this.lines = new Lines(data.map);
    this.layer = new Layer(this.lines, data.map.dotted);
    this.tiles = data.map.tiles && new Tiles(data.map.tiles, () => this.#request());
    this.whole = around(this.lines.boxes);
    this.#measure();

    const zoom = (...how) => this.#move(this.#view.zoomed(...how));
    const fit = () => this.#fit(this.whole);
    const tap = (at, touch) => {
      const item = this.#pick(at, touch ? 20 : 8);
      if (item) onChoose(item);
    };
    const pan = (right, down) => this.#move(this.#view.panned(right, down));
    listenForGestures(this.#canvas, { pan, zoom, fit, tap, hover: (at) => this.#hover(at) });
    byId("zoom-in").onclick = () => zoom(2);
    byId("zoom-out").onclick = () => zoom(0.5);
    byId("zoom-fit").onclick = fit;
    new ResizeObserver(() => this.#measure()).observe(this.#canvas);
  }

  /** Draw a scene. The view goes to its subject unless told to `stay`. */
  show(scene, stay = false) {
    this.#scene = scene;
    this.#hovered = null;
    const { stressed, strokes } = strokesOf(scene, this.lines, this.settings.dotted);
    this.#strokes = strokes;
    const started = scene.chosen && scene.data.subject !== "model";
    showLegend(scene.legend, started ? "the small ring is the start" : stressed && "bold lines are mistakes");
    if (!stay) this.#fit(frameOf(scene, this.lines) ?? this.whole);
    this.#repaint();
  }

  /** Go to a piece of the chosen track's evidence. */
  reveal(reason) {
    const [own, box] = [this.lines.boxes[this.#scene.chosen.track], boxOf(reason)];
    this.#fit(overlap(own, box) ? box : around([own, box]));
  }

  #fit(box) {
    this.#view = this.#view.fitting(box, this.settings.closest);
    this.#repaint();
  }

  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const old = this.#view;
    if (!width || (width === old.width && height === old.height)) return;
    const factor = old.width ? Math.min(width, height) / Math.min(old.width, old.height) : 1;
    this.#view = old.with({ width, height, scale: old.scale * factor });
    if (this.#scene) this.#repaint();
  }

  #move(view) {
    const farthest = view.fitting(this.whole, this.settings.closest).scale / (this.tiles ? 4096 : 8);
    const least = this.settings.kind === "plane" ? farthest : Math.max(farthest, 0.5);
    const most = 20 / this.settings.step;
    const now = this.#view.scale;
    if (view.scale < Math.min(least, now) || view.scale > Math.max(most, now)) return;
    // Past the poles there is no map.
    this.#view = this.settings.kind === "mercator" ? view.with({ y: clamp(view.y, -180, 180) }) : view;
    this.#hover(null);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#repaint(), SETTLING_MILLISECONDS);
    this.#request();
  }

  #repaint() {
    clearTimeout(this.#settling);
    this.#settling = 0;
    this.#stale = true;
    this.#request();
  }

  #request() {
    this.#canvas.setAttribute("aria-busy", true);
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const view = this.#view;
    this.#frame = 0;
    if (this.#stale) this.layer.begin(view, this.#strokes);
    this.#stale = false;
    if (!this.#settling && this.layer.advance()) this.#request();
    else this.#canvas.setAttribute("aria-busy", Boolean(this.#settling));

    const pen = sizedPen(this.#canvas, view);
    pen.globalAlpha = 0.55;
    this.tiles?.draw(pen, view, !this.#settling);
    pen.globalAlpha = 1;
    pen.strokeStyle = theme("grid");
    const labels = drawGrid(pen, view, this.settings);
    this.layer.drawOn(pen, view);
    const marks = new Marks(pen, view, this.lines);
    marks.labels(labels);
    this.#drawMarks(marks);

    const { pixels, text } = scaleBar(view, this.settings.kind);
    fill(byId("scale"), text).style.width = `${pixels}px`;
    const visible = view.box;
    const beyond = this.#scene.shown.filter((item) => !overlap(this.lines.boxes[item.track], visible)).length;
    fill(byId("beyond"), beyond > 0 && !this.#scene.chosen && `${grouped(beyond)} out of view`);
  }

  #drawMarks(marks) {
    const { chosen, similar, colourOf } = this.#scene;
    const { dotted } = this.settings;
    for (const item of similar) marks.line(item.track, colourOf(item), dotted ? 1 : 1.8);
    if (this.#hovered) marks.track(this.#hovered.track, colourOf(this.#hovered), 2.5, dotted);
    if (!chosen) return;
    for (const reason of placed(chosen)) marks.area(reason);
    marks.track(chosen.track, colourOf(chosen), 4, dotted);
    marks.badges(placed(chosen));
  }

  #pick(at, pixels) {
    const [x, y] = this.#view.place(...at);
    let reach = pixels / this.#view.scale;
    let found = null;
    for (const item of [...this.#scene.coloured, ...this.#scene.similar]) {
      if (!overlap(this.lines.boxes[item.track], [x - reach, y - reach, x + reach, y + reach])) continue;
      const distance = this.lines.distance(item.track, x, y);
      if (distance < reach) [found, reach] = [item, distance];
    }
    return found;
  }

  #hover(at) {
    const item = at && this.#pick(at, 8);
    const tip = byId("tip");
    tip.hidden = !item;
    this.#canvas.classList.toggle("pointing", Boolean(item));
    if (item) {
      fill(tip, typed(item.id), outcome(item, this.#scene));
      tip.style.left = `${Math.max(0, Math.min(at[0] + 14, this.#view.width - tip.offsetWidth - 4))}px`;
      tip.style.top = `${Math.max(0, at[1] - tip.offsetHeight - 10)}px`;
    }
    this.highlight(item);
  }

  highlight(item) {
    if (item === this.#hovered) return;
    this.#hovered = item;
    this.#request();
  }
}
