// A background of map tiles. The page holds this script, but asks for tiles only if given an address.

const MOST_TILES_KEPT = 400;
const DEEPEST_ZOOM = 18;

class Tiles {
  #images = new Map();

  constructor(address, onChange) {
    Object.assign(this, { address, onChange });
  }

  /** Draw the tiles that have arrived. Those that have not are asked for only once the view has `settled`. */
  draw(pen, view, settled) {
    const zoom = clamp(Math.round(Math.log2((360 * view.scale) / 256)), 0, DEEPEST_ZOOM);
    // Coarser tiles that are already here fill in for the missing ones.
    for (let level = Math.max(0, zoom - 3); level <= zoom; level++) {
      this.#drawLevel(pen, view, level, settled && level === zoom);
    }
  }

  #drawLevel(pen, view, zoom, ask) {
    const count = 2 ** zoom;
    const size = 360 / count;
    const [left, bottom, right, top] = view.box;
    const rows = multiples(1, (180 - top) / size - 1, (180 - bottom) / size);
    for (const column of multiples(1, (left + 180) / size - 1, (right + 180) / size)) {
      for (const row of rows.filter((row) => row >= 0 && row < count)) {
        const image = this.#image({ z: zoom, x: ((column % count) + count) % count, y: row }, ask);
        const [x, y] = [view.screenX(column * size - 180), view.screenY(180 - row * size)];
        const side = Math.ceil(size * view.scale);
        if (image?.naturalWidth) pen.drawImage(image, Math.round(x), Math.round(y), side, side);
      }
    }
  }

  #image(tile, ask) {
    const address = this.address.replace(/\{([xyz])\}/g, (_, name) => tile[name]);
    if (ask && !this.#images.has(address)) {
      const onerror = () => (byId("tiles-failed").hidden = false);
      this.#images.set(address, Object.assign(new Image(), { onload: this.onChange, onerror, src: address }));
      if (this.#images.size > MOST_TILES_KEPT) this.#images.delete(this.#images.keys().next().value);
    }
    return this.#images.get(address);
  }
}
