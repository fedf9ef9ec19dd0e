// What is drawn over the other tracks: the chosen one, those like it, and its evidence.

class Marks {
  constructor(pen, view, lines) {
    Object.assign(this, { pen, view, lines, halo: themeColour("map"), ink: themeColour("ink") });
    pen.lineJoin = pen.lineCap = "round";
  }

  #stroke(colour, width, dashes = []) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.setLineDash(dashes);
    this.pen.stroke();
  }

  #screen([x, y]) {
    return [this.view.screenX(x), this.view.screenY(y)];
  }

  #disc(x, y, radius, inside, edge) {
    this.pen.beginPath();
    circle(this.pen, x, y, radius);
    this.pen.fillStyle = inside;
    this.pen.fill();
    this.#stroke(edge, 2);
  }

  /** A track with a halo, and a ring where it starts. */
  track(track, colour, width, dotted) {
    const { pen, view, lines } = this;
    lines.trace(pen, view, track);
    this.#stroke(this.halo, width + 3);
    this.#stroke(colour, dotted ? width / 2 : width);
    pen.fillStyle = colour;
    if (dotted) lines.dot(pen, view, track, width + 1);
    const first = lines.offsets[track];
    this.#disc(...this.#screen([lines.x[first], lines.y[first]]), width + 2, this.halo, colour);
  }

  /** Where a piece of evidence lies: a circle around a place, or a stretch of the track. */
  area({ place, path }, colour) {
    const { pen } = this;
    pen.beginPath();
    if (path) {
      for (const point of path) pen.lineTo(...this.#screen(point));
      for (const point of path) circle(pen, ...this.#screen(point), 1);
      pen.globalAlpha = 0.3;
      this.#stroke(colour, 16);
    } else {
      circle(pen, ...this.#screen(place), place[2] * this.view.scale);
      pen.globalAlpha = place[2] * this.view.scale < 150 ? 0.08 : 0;
      pen.fillStyle = colour;
      pen.fill();
      pen.globalAlpha = 0.7;
      this.#stroke(colour, 1.2);
    }
    pen.globalAlpha = 1;
  }

  /** The numbers of the evidence, as in the list beside the map. Each steps aside from those before it. */
  badges(reasons) {
    const { pen } = this;
    const taken = [];
    Object.assign(pen, { font: `600 11px ${themeColour("sans")}`, textAlign: "center", textBaseline: "middle" });
    for (const { place, path, badge, weight } of reasons) {
      let [x, y] = this.#screen(place ?? path[path.length >> 1]);
      while (taken.some(([left, top]) => Math.hypot(left - x, top - y) < 18)) x += 5;
      taken.push([x, y]);
      const [inside, text] = weight < 0 ? [this.halo, this.ink] : [this.ink, this.halo];
      this.#disc(x, y, 9, inside, text);
      pen.fillStyle = text;
      pen.fillText(badge, x, y + 0.5);
    }
  }
}
