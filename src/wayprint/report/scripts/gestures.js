// Moving the map by mouse, touch and keyboard.

function listenForGestures(canvas, { pan, zoom, fit, tap, hover }) {
  const pointers = new Map();
  let travelled = 0;
  let lastWheel = -Infinity;

  const position = (event) => [event.offsetX, event.offsetY];

  /** The middle of the fingers on the map, and how far apart they are. */
  function grip() {
    const [a, b = a] = pointers.values();
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, gap: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, position(event));
    canvas.setPointerCapture(event.pointerId);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return hover(position(event));
    const before = grip();
    pointers.set(event.pointerId, position(event));
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    pan(after.x - before.x, after.y - before.y);
    if (before.gap && after.gap) zoom(after.gap / before.gap, after.x, after.y);
  });

  canvas.addEventListener("pointerup", (event) => {
    const touch = event.pointerType === "touch";
    if (pointers.delete(event.pointerId) && travelled < 6) tap(position(event), touch);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));

  addEventListener("wheel", (event) => event.defaultPrevented || (lastWheel = event.timeStamp));
  canvas.addEventListener("wheel", (event) => {
    // A reader who is scrolling down the page passes over the map without being caught by it.
    if (event.timeStamp - lastWheel < 400) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    zoom(2 ** clamp(-pixels / 250, -1, 1), ...position(event));
  });

  const keys = {
    ArrowLeft: () => pan(80, 0),
    ArrowRight: () => pan(-80, 0),
    ArrowUp: () => pan(0, 80),
    ArrowDown: () => pan(0, -80),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    0: fit,
  };
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
