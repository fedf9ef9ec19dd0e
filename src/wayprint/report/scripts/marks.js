// What is drawn over the other tracks: the chosen one, those like it, and its evidence.

class Marks {
  constructor(pen, view, lines) {
    Object.assign(this, { pen, view, lines, halo: theme("map"), ink: theme("ink") });
    pen.lineJoin = pen.lineCap = "round";
  }

  #stroke(colour, width) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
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

  /** The grid's labels, each [text, left, top]. */
  labels(labels) {
    const { pen, halo } = this;
    pen.font = `11px ${theme("sans")}`;
    Object.assign(pen, { fillStyle: theme("soft"), strokeStyle: halo, lineWidth: 3 });
    for (const label of labels) {
      pen.strokeText(...label);
      pen.fillText(...label);
    }
  }

  line(track, colour, width) {
    this.lines.trace(this.pen, this.view, track);
    this.#stroke(colour, width);
  }

  /** A track with a halo, and a ring where it starts. */
  track(track, colour, width, dotted) {
    const { pen, view, lines } = this;
    this.line(track, this.halo, width + 3);
    this.#stroke(colour, dotted ? width / 2 : width);
    pen.fillStyle = colour;
    if (dotted) lines.dot(pen, view, track, width + 1);
    const first = lines.offsets[track];
    this.#disc(...this.#screen([lines.x[first], lines.y[first]]), width + 2, this.halo, colour);
  }

  /** Where a piece of evidence lies: a stretch of the track, a ring around a place, or both. */
  area({ path, ring }) {
    const { pen, view, ink } = this;
    if (path) {
      pen.beginPath();
      for (const point of path) pen.lineTo(...this.#screen(point));
      for (const point of path) circle(pen, ...this.#screen(point), 1);
      pen.globalAlpha = 0.22;
      this.#stroke(ink, 16);
    }
    // Rings are true to about 1%, so the edge of a huge one would mislead.
    if (ring && ring[2] * view.scale < 2 * view.width) {
      pen.beginPath();
      circle(pen, ...this.#screen(ring), ring[2] * view.scale);
      Object.assign(pen, { fillStyle: ink, globalAlpha: 0.04 }).fill();
      pen.globalAlpha = 0.55;
      this.#stroke(ink, 1.2);
    }
    pen.globalAlpha = 1;
  }

  /** The numbers of the evidence. One that is crowded out, or beyond the edge, points to its place. */
  badges(reasons) {
    const { pen, ink, halo } = this;
    const spots = [];
    for (const { place, path } of reasons) {
      const target = this.#screen(place ?? path[path.length >> 1]);
      const [x, y] = this.#freeSpot(this.#inside(target), spots);
      spots.push([x, y]);
      const share = Math.min(1, 48 / Math.hypot(target[0] - x, target[1] - y));
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(x + share * (target[0] - x), y + share * (target[1] - y));
      this.#stroke(ink, 1.2);
    }
    pen.font = `600 11px ${theme("sans")}`;
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    reasons.forEach(({ badge, weight }, k) => {
      const [inside, text] = weight < 0 ? [halo, ink] : [ink, halo];
      this.#disc(...spots[k], 9, inside, text);
      Object.assign(pen, { fillStyle: text }).fillText(badge, spots[k][0], spots[k][1] + 0.5);
    });
  }

  /** A pixel, drawn towards the middle until it is on the map. */
  #inside([x, y]) {
    const [across, down] = [this.view.width / 2, this.view.height / 2];
    const share = Math.min(1, (across - 28) / Math.abs(x - across), (down - 28) / Math.abs(y - down));
    return [across + share * (x - across), down + share * (y - down)];
  }

  #freeSpot([x, y], taken) {
    for (let turn = 0; ; turn++) {
      const reach = turn && 24 + turn;
      const spot = [x + reach * Math.cos(turn), y - reach * Math.sin(turn)];
      if (taken.every(([left, top]) => Math.hypot(left - spot[0], top - spot[1]) >= 20)) return spot;
    }
  }
}
