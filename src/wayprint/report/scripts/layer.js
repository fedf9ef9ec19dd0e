// The picture of all tracks. It is painted in slices, and moved as a whole while the reader drags,
// so that half a million points never hold up the page.

const POINTS_A_SLICE = 60_000;

class Layer {
  #canvas = document.createElement("canvas");
  #slices = null;
  #view = null;

  constructor(lines, dotted) {
    Object.assign(this, { lines, dotted });
  }

  /** Start afresh. Each stroke is {track, colour, width, alpha, dots}. */
  begin(view, strokes) {
    this.#view = view;
    this.#slices = this.#paint(sizedPen(this.#canvas, view), view, strokes);
  }

  /** Paint one more slice, and say whether any is left. */
  advance() {
    return !this.#slices.next().done;
  }

  *#paint(pen, view, strokes) {
    const visible = view.box;
    let painted = 0;
    pen.lineJoin = "bevel";
    for (const { track, colour, width, alpha, dots } of strokes) {
      const box = this.lines.boxes[track];
      if (!overlap(box, visible)) continue;
      pen.strokeStyle = pen.fillStyle = colour;
      pen.lineWidth = width;
      pen.globalAlpha = this.dotted ? alpha * 0.45 : alpha;
      if (width) {
        this.lines.trace(pen, view, track);
        pen.stroke();
      }
      pen.globalAlpha = alpha;
      // A track too small to have a line still gets a dot.
      if (this.dotted || span(box) * view.scale < 3) this.lines.dot(pen, view, track, dots);
      if ((painted += this.lines.size(track)) > POINTS_A_SLICE) {
        painted = 0;
        yield;
      }
    }
  }

  drawOn(pen, view) {
    const [left, , , top] = this.#view.box;
    const factor = view.scale / this.#view.scale;
    const size = [this.#view.width * factor, this.#view.height * factor];
    pen.drawImage(this.#canvas, view.screenX(left), view.screenY(top), ...size);
  }
}

const pixelRatio = () => Math.min(devicePixelRatio, 2);

/** Clear a canvas, give it the view's size, and return its pen, which counts in the page's pixels. */
function sizedPen(canvas, view) {
  canvas.width = Math.round(view.width * pixelRatio());
  canvas.height = Math.round(view.height * pixelRatio());
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / view.width, canvas.height / view.height);
  return pen;
}
