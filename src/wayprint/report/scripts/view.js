// Which part of the map is on screen: (x, y) is in the middle, and a map unit is `scale` pixels long.

const MARGIN = 44;

class View {
  constructor(fields) {
    Object.assign(this, fields);
  }

  with(changes) {
    return new View({ ...this, ...changes });
  }

  screenX(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  screenY(y) {
    return this.height / 2 - (y - this.y) * this.scale;
  }

  place(left, top) {
    return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
  }

  get box() {
    return [...this.place(0, this.height), ...this.place(this.width, 0)];
  }

  /** The view of a box with a margin, no closer than to show `least` units. */
  fitting([left, bottom, right, top], least) {
    const across = (this.width - 2 * MARGIN) / Math.max(right - left, least);
    const down = (this.height - 2 * MARGIN) / Math.max(top - bottom, least);
    return this.with({ x: (left + right) / 2, y: (bottom + top) / 2, scale: Math.min(across, down) });
  }

  panned(right, down) {
    return this.with({ x: this.x - right / this.scale, y: this.y + down / this.scale });
  }

  /** Zoomed so that the place under a pixel stays there. */
  zoomed(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.place(left, top);
    const centred = this.with({ x, y, scale: this.scale * factor });
    return centred.panned(left - this.width / 2, top - this.height / 2);
  }
}
