// The tracks' vertices on the map, and searches among them. A box is [left, bottom, right, top].

// A vertex's flags: a line begins there; it is no recorded point, but a bend in a long leg.
const START = 1;
const BEND = 2;

class Lines {
  constructor({ x, y, origin, step, flags, offsets }) {
    const decoded = (differences, start) => {
      const values = new Float64Array(differences.length);
      for (let i = 0, sum = 0; i < values.length; i++) values[i] = start + step * (sum += differences[i]);
      return values;
    };
    Object.assign(this, { x: decoded(x, origin[0]), y: decoded(y, origin[1]), flags, offsets });
    this.boxes = offsets.slice(1).map((stop, track) => this.#box(offsets[track], stop));
  }

  #box(start, stop) {
    let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = start; i < stop; i++) {
      left = Math.min(left, this.x[i]);
      right = Math.max(right, this.x[i]);
      bottom = Math.min(bottom, this.y[i]);
      top = Math.max(top, this.y[i]);
    }
    return [left, bottom, right, top];
  }

  size(track) {
    return this.offsets[track + 1] - this.offsets[track];
  }

  /** How far a track is from (x, y). */
  distance(track, x, y) {
    let best = Infinity;
    for (let i = this.offsets[track]; i < this.offsets[track + 1]; i++) {
      const from = this.flags[i] & START ? i : i - 1;
      const dx = this.x[i] - this.x[from];
      const dy = this.y[i] - this.y[from];
      const px = x - this.x[from];
      const py = y - this.y[from];
      const share = clamp((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0, 1);
      best = Math.min(best, (px - share * dx) ** 2 + (py - share * dy) ** 2);
    }
    return Math.sqrt(best);
  }

  /** Begin a path along a track, passing over vertices within a pixel of the last. */
  trace(pen, view, track) {
    let lastX, lastY;
    pen.beginPath();
    for (let i = this.offsets[track], stop = this.offsets[track + 1]; i < stop; i++) {
      const x = view.screenX(this.x[i]);
      const y = view.screenY(this.y[i]);
      if (this.flags[i] & START) pen.moveTo(x, y);
      else if (Math.abs(x - lastX) + Math.abs(y - lastY) > 1 || i === stop - 1) pen.lineTo(x, y);
      else continue;
      lastX = x;
      lastY = y;
    }
  }

  /** Fill a dot at each recorded point of a track. Small ones are squares, which are quicker. */
  dot(pen, view, track, radius) {
    let lastX, lastY;
    pen.beginPath();
    for (let i = this.offsets[track]; i < this.offsets[track + 1]; i++) {
      const x = view.screenX(this.x[i]);
      const y = view.screenY(this.y[i]);
      if (this.flags[i] & BEND || Math.abs(x - lastX) + Math.abs(y - lastY) < 1) continue;
      if (radius < 2) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else circle(pen, x, y, radius);
      lastX = x;
      lastY = y;
    }
    pen.fill();
  }
}

function circle(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

const span = (box) => Math.max(box[2] - box[0], box[3] - box[1]);

/** The box around these boxes, less a share `trim` of them on each side. */
function around(boxes, trim = 0) {
  const skipped = Math.floor(trim * boxes.length);
  return [0, 1, 2, 3].map((side) =>
    Float64Array.from(boxes, (box) => box[side]).sort().at(side < 2 ? skipped : -1 - skipped),
  );
}

/** As `around`, but without a few stray tracks that would shrink the rest to a speck. */
function aroundMost(boxes) {
  const core = span(around(boxes, 0.05));
  return [0, 0.01, 0.025, 0.05].map((trim) => around(boxes, trim)).find((box) => span(box) <= 2.5 * core);
}
